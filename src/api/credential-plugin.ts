// The `exec` entry of a kubeconfig, run as client-go runs it. The Kubernetes library gives a plugin no
// KUBERNETES_EXEC_INFO and no terminal.
import { spawnSync } from 'node:child_process'
import { isatty } from 'node:tty'
import { listAt, stringAt, type JsonObject } from '../kube/object.js'
import { parseObject } from './api-client.js'
import { PLUGIN_TIMEOUT_MS } from './credentials.js'

export interface PluginCredential {
  readonly token: string
  readonly cert: string
  readonly key: string
}

/** `cluster` is what a plugin with `provideClusterInfo` is told. What it prints on standard error reaches the user. */
export function runCredentialPlugin(exec: JsonObject, cluster: object): PluginCredential {
  const command = stringAt(exec, 'command')
  const apiVersion = stringAt(exec, 'apiVersion') || 'client.authentication.k8s.io/v1beta1'
  const interactive = isInteractive(exec)
  const spec = { interactive, ...(exec.provideClusterInfo === true && { cluster }) }
  const own = listAt(exec, 'env').map((entry) => [stringAt(entry, 'name'), stringAt(entry, 'value')] as const)
  const KUBERNETES_EXEC_INFO = JSON.stringify({ kind: 'ExecCredential', apiVersion, spec })
  const { error, status, signal, stdout } = spawnSync(command, listAt(exec, 'args').map(String), {
    env: { ...process.env, ...Object.fromEntries(own), KUBERNETES_EXEC_INFO },
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
    timeout: PLUGIN_TIMEOUT_MS,
  })
  const { code } = (error ?? {}) as NodeJS.ErrnoException
  if (code === 'ENOENT') throw new Error(`the plugin ${command} was not found. ${stringAt(exec, 'installHint')}`)
  if (code === 'ETIMEDOUT') throw new Error(`${command} gave no answer within ${PLUGIN_TIMEOUT_MS / 1000} s`)
  if (error !== undefined) throw error
  if (status !== 0) throw new Error(`${command} ended with ${signal ?? `exit code ${status}`}`)
  return credentialIn(parseObject(stdout), apiVersion)
}

/** Manifests that are piped in make standard input no terminal, so a plugin never gets to read them. */
function isInteractive(exec: JsonObject): boolean {
  const mode = stringAt(exec, 'interactiveMode') || 'IfAvailable'
  if (!['Never', 'IfAvailable', 'Always'].includes(mode)) {
    throw new Error(`interactiveMode is ${mode}, not Never, IfAvailable or Always`)
  }
  if (mode === 'Always' && !isatty(0))
    throw new Error('interactiveMode is Always, but standard input is not a terminal')
  return mode !== 'Never' && isatty(0)
}

function credentialIn(answer: JsonObject, apiVersion: string): PluginCredential {
  const answered = stringAt(answer, 'apiVersion') || apiVersion
  if (answered !== apiVersion) throw new Error(`the plugin was asked for ${apiVersion}, and answered in ${answered}`)
  const token = stringAt(answer, 'status', 'token')
  const cert = stringAt(answer, 'status', 'clientCertificateData')
  const key = stringAt(answer, 'status', 'clientKeyData')
  if ((cert === '') !== (key === '')) throw new Error('the plugin gave only one of a certificate and its key')
  if (token === '' && cert === '') throw new Error('the plugin gave neither a token nor a certificate')
  return { token, cert, key }
}
