import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { isIPv6 } from 'node:net'
import { fileURLToPath } from 'node:url'
import { InputError, type SourcePosition } from '../manifests/input-error.js'

/** Where an API server is and how to be let in. Plain data, so that it can come from another process. */
export interface Credentials {
  readonly server: string
  /** The context's or the pod's, if it has one. */
  readonly namespace?: string | undefined
  readonly context?: string
  readonly proxyUrl?: string | undefined
  readonly tls: {
    readonly ca?: string | undefined
    readonly cert?: string | undefined
    readonly key?: string | undefined
    readonly servername?: string | undefined
    readonly rejectUnauthorized?: boolean | undefined
  }
  readonly headers: Readonly<Record<string, string>>
  /** Holds a bearer token that its owner replaces from time to time. */
  readonly tokenFile?: string | undefined
}

/** Called at the start, and again whenever the server stops accepting the last answer. */
export type CredentialSource = () => Promise<Credentials>

export interface KubeconfigChoice {
  /** Of two entries with one name, the one in the earlier file counts, as for kubectl. */
  readonly files: readonly string[]
  readonly context: string | undefined
}

export type KubeconfigAnswer =
  { readonly credentials: Credentials } | { readonly reason: string; readonly position: SourcePosition | undefined }

const SERVICE_ACCOUNT_DIRECTORY = '/var/run/secrets/kubernetes.io/serviceaccount'

/** Long enough to log in through the browser window that a credential plugin opens. */
export const PLUGIN_TIMEOUT_MS = 120_000

// Later, so that a plugin is ended by the process that started it, and is not left holding the terminal.
const KUBECONFIG_TIMEOUT_MS = PLUGIN_TIMEOUT_MS + 30_000

/** The service account of the pod that this process runs in, if it runs in one. */
export function podCredentials(
  environment: NodeJS.ProcessEnv = process.env,
  directory = SERVICE_ACCOUNT_DIRECTORY,
): CredentialSource | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = environment
  const tokenFile = `${directory}/token`
  if (!host || !port || !existsSync(tokenFile)) return undefined
  return async () => ({
    server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    namespace: (await readFile(`${directory}/namespace`, 'utf8')).trim(),
    tls: { ca: await readFile(`${directory}/ca.crt`, 'utf8') },
    headers: {},
    tokenFile,
  })
}

export function kubeconfigCredentials({ files, context }: KubeconfigChoice): CredentialSource {
  let chosen = context
  return async () => {
    const credentials = await readInChildProcess({ files, context: chosen })
    // A later `kubectl config use-context` must not move a running process to another cluster.
    chosen = credentials.context
    return credentials
  }
}

// Importing @kubernetes/client-node takes 75 MB for good. Even a worker thread leaves up to 50 MB of that behind.
async function readInChildProcess(choice: KubeconfigChoice): Promise<Credentials> {
  const { spawn } = await import('node:child_process')
  const { text } = await import('node:stream/consumers')
  const args = [fileURLToPath(new URL('kubeconfig-process.js', import.meta.url)), JSON.stringify(choice)]
  // A credential plugin prompts on standard error, and may read the terminal.
  const child = spawn(process.execPath, args, { stdio: ['inherit', 'pipe', 'inherit'], timeout: KUBECONFIG_TIMEOUT_MS })
  const [stdout] = await Promise.all([text(child.stdout), once(child, 'close')])
  if (child.exitCode !== 0) {
    const cause = child.killed ? `no answer within ${KUBECONFIG_TIMEOUT_MS / 1000} s` : 'reading the kubeconfig failed'
    throw new InputError(`no credentials could be had: ${cause}`, { file: choice.files.join(', ') })
  }
  const answer = JSON.parse(stdout) as KubeconfigAnswer
  if ('credentials' in answer) return answer.credentials
  throw new InputError(answer.reason, answer.position)
}
