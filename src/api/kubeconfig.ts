import { readFileSync } from 'node:fs'
import type { RequestOptions } from 'node:https'
import { dirname, resolve } from 'node:path'
import { KubeConfig, type Cluster, type User } from '@kubernetes/client-node'
import { parse } from 'yaml'
import { child, isJsonObject, listAt, objectAt, stringAt, type Json, type JsonObject } from '../kube/object.js'
import { InputError } from '../manifests/input-error.js'
import { runCredentialPlugin } from './credential-plugin.js'
import type { Credentials, KubeconfigChoice } from './credentials.js'

interface KubeconfigFile {
  readonly file: string
  readonly config: KubeConfig
  readonly document: Json
}

/** Picks the context as kubectl would, and runs its credential plugin if it has one. There is no default server. */
export async function readKubeconfig({ files, context: wanted }: KubeconfigChoice): Promise<Credentials> {
  const loaded = files.flatMap((file) => load(file) ?? [])
  const position = { file: files.join(', ') }
  const name = wanted ?? loaded.map(({ config }) => config.currentContext).find(Boolean)
  const contexts = loaded.flatMap(({ config }) => config.contexts)
  const context = contexts.find((each) => each.name === name)
  if (context === undefined) {
    const fault = name === undefined ? 'no current context is set' : `there is no context ${name}`
    const names = contexts.map((each) => each.name).join(', ')
    throw new InputError(
      names === '' ? `${fault}, and none is defined` : `${fault}; --context takes ${names}`,
      position,
    )
  }

  const cluster = loaded.map(({ config }) => config.getCluster(context.cluster)).find(Boolean)
  if (!cluster) throw new InputError(`context ${context.name} names the undefined cluster ${context.cluster}`, position)
  if (!/^https?:\/\//.test(cluster.server) || !URL.canParse(cluster.server)) {
    throw new InputError(`the server of cluster ${cluster.name} is not an https:// or http:// URL`, position)
  }
  const place = {
    server: cluster.server,
    namespace: context.namespace,
    context: context.name,
    proxyUrl: cluster.proxyUrl,
  }
  // Like kubectl, send no credentials in the clear. Such a server is a `kubectl proxy`, which adds its own.
  if (cluster.server.startsWith('http:')) return { ...place, tls: {}, headers: {} }

  const home = loaded.find(({ config }) => config.getUser(context.user))
  const user = home?.config.getUser(context.user) ?? { name: 'anonymous' }
  try {
    const tokenFile = home && tokenFileOf(home, user.name)
    const { tls, headers } = await authenticate(cluster, { ...user, exec: undefined })
    // As for kubectl, a credential that is written down wins over a plugin.
    if (!user.exec || (tokenFile ?? headers.Authorization ?? tls.cert)) return { ...place, tls, headers, tokenFile }
    const { token, cert, key } = runCredentialPlugin(user.exec as JsonObject, clusterInfo(loaded, cluster, tls.ca))
    return {
      ...place,
      tls: { ...tls, ...(cert && { cert, key }) },
      headers: { ...headers, ...(token && { Authorization: `Bearer ${token}` }) },
    }
  } catch (thrown) {
    throw new InputError(`no credentials for context ${context.name}: ${(thrown as Error).message.trim()}`, position)
  }
}

function load(file: string): KubeconfigFile | undefined {
  try {
    const text = readFileSync(file, 'utf8')
    // Without prettyErrors, which would quote lines that may hold a token.
    const document = parse(text, { prettyErrors: false, logLevel: 'error', merge: true }) as Json
    if (document === null) return undefined
    if (!isJsonObject(document)) throw new Error('it is not a mapping')
    const config = new KubeConfig()
    config.loadFromString(JSON.stringify(document), { onInvalidEntry: 'filter' })
    config.makePathsAbsolute(dirname(file))
    for (const user of config.users) {
      const exec = user.exec as { command?: string } | null | undefined
      if (exec?.command?.includes('/')) exec.command = resolve(dirname(file), exec.command)
    }
    return { file, config, document }
  } catch (thrown) {
    throw new InputError(`cannot be read as a kubeconfig: ${(thrown as Error).message}`, { file })
  }
}

function entryNamed(name: string, entries: readonly Json[]): Json | undefined {
  return entries.find((each) => stringAt(each, 'name') === name)
}

/** The `spec.cluster` of an ExecCredential. The library drops the extension that holds a plugin's own settings. */
function clusterInfo(loaded: readonly KubeconfigFile[], cluster: Cluster, ca: string | undefined): object {
  const clusters = loaded.flatMap(({ document }) => listAt(document, 'clusters'))
  const written = objectAt(entryNamed(cluster.name, clusters), 'cluster')
  const extension = entryNamed('client.authentication.k8s.io/exec', listAt(written, 'extensions'))
  return {
    server: written.server,
    'tls-server-name': cluster.tlsServerName,
    'insecure-skip-tls-verify': cluster.skipTLSVerify || undefined,
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
    'proxy-url': cluster.proxyUrl,
    'disable-compression': written['disable-compression'],
    config: child(extension, 'extension') ?? null,
  }
}

// The library looks for `token-file`, but kubectl's key is `tokenFile`.
function tokenFileOf({ file, document }: KubeconfigFile, user: string): string | undefined {
  const tokenFile = stringAt(entryNamed(user, listAt(document, 'users')), 'user', 'tokenFile')
  return tokenFile === '' ? undefined : resolve(dirname(file), tokenFile)
}

async function authenticate(cluster: Cluster, user: User): Promise<Pick<Credentials, 'tls' | 'headers'>> {
  const config = new KubeConfig()
  config.loadFromClusterAndUser(cluster, user)
  const options: RequestOptions = {}
  await config.applyToHTTPSOptions(options)
  const pem = (value: unknown): string | undefined => (value as Buffer | string | undefined)?.toString()
  const { ca, cert, key, servername, rejectUnauthorized, auth } = options
  const basic = auth ? { Authorization: `Basic ${Buffer.from(auth).toString('base64')}` } : undefined
  return {
    tls: { ca: pem(ca), cert: pem(cert), key: pem(key), servername, rejectUnauthorized },
    headers: { ...basic, ...(options.headers as Record<string, string> | undefined) },
  }
}
