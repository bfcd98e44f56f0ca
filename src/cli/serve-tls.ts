import type { ApiClient } from '../api/api-client.js'
import { InputError } from '../manifests/input-error.js'
import type { ReloadSource } from '../webhook/process-metrics.js'
import { attemptReload, FileChanges, repeat } from '../webhook/reload.js'
import type { Telemetry } from '../webhook/telemetry.js'
import { readPem, type ServerTls } from '../webhook/tls.js'

// Nothing renews a throwaway certificate, so it should outlast any trial.
const THROWAWAY_LIFETIME_MS = 365 * 24 * 3600 * 1000

export interface ServeTlsOptions {
  readonly tlsCert?: string
  readonly tlsKey?: string
  readonly clientCa?: string
  readonly tlsSecret?: string
  readonly namespace?: string
  readonly service?: string
  readonly webhookConfiguration?: string
  readonly tlsLifetimeSeconds: number
  readonly reloadSeconds: number
}

export interface CertificateSource {
  /** Resolves when the server has its first certificate. */
  readonly loaded: Promise<void>
  stop(): void
}

export function checkTlsOptions(options: ServeTlsOptions): void {
  requireTogether({ '--tls-cert': options.tlsCert, '--tls-key': options.tlsKey })
  requireTogether({
    '--tls-secret': options.tlsSecret,
    '--namespace': options.namespace,
    '--service': options.service,
    '--webhook-configuration': options.webhookConfiguration,
  })
}

function requireTogether(values: Record<string, string | undefined>): void {
  const missing = Object.keys(values).filter((flag) => values[flag] === undefined)
  const given = Object.keys(values).find((flag) => values[flag] !== undefined)
  if (given !== undefined && missing.length > 0) throw new InputError(`${given} also needs ${missing.join(', ')}`)
}

/** Gives the server its certificate and client CA, now and whenever they change. */
export async function keepTlsCurrent(
  tls: ServerTls,
  options: ServeTlsOptions,
  api: ApiClient | undefined,
  telemetry: Telemetry,
): Promise<CertificateSource> {
  const { tlsCert: certFile, tlsKey: keyFile, clientCa } = options
  const follow = (source: ReloadSource, files: string[], load: () => void): void => {
    const changes = new FileChanges(() => files)
    load()
    telemetry.metrics.markCurrent(source)
    repeat(options.reloadSeconds * 1000, async () => {
      if (changes.hasSettledChange()) await attemptReload(source, telemetry, load)
    })
  }

  if (clientCa !== undefined) follow('client_ca', [clientCa], () => tls.useClientCa(readPem(clientCa), clientCa))
  if (options.tlsSecret !== undefined) return selfManage(tls, options, api, telemetry)
  if (certFile !== undefined && keyFile !== undefined) {
    follow('certificate', [certFile, keyFile], () =>
      tls.usePair({ cert: readPem(certFile), key: readPem(keyFile) }, { certFile, keyFile }),
    )
  } else {
    await useThrowaway(tls, telemetry)
  }
  return { loaded: Promise.resolve(), stop: () => undefined }
}

async function selfManage(
  tls: ServerTls,
  options: ServeTlsOptions,
  api: ApiClient | undefined,
  { log, metrics }: Telemetry,
): Promise<CertificateSource> {
  if (api === undefined) throw new InputError('--tls-secret needs a live cluster: run in a pod, or give --kubeconfig')
  const { tlsSecret: secret = '', namespace = '', service = '', webhookConfiguration = '' } = options
  const origin = { certFile: `Secret ${namespace}/${secret}`, keyFile: `Secret ${namespace}/${secret}` }
  const { SelfManagedCertificate } = await import('../certificates/self-managed.js')
  const source = new SelfManagedCertificate({
    api,
    namespace,
    secret,
    service,
    webhookConfiguration,
    lifetimeMs: options.tlsLifetimeSeconds * 1000,
    log,
    onSync: (error) =>
      error === undefined ? metrics.markCurrent('certificate') : metrics.countReload('certificate', 'failure'),
  })
  metrics.markCurrent('certificate')
  const loaded = new Promise<void>((resolve) => {
    source.start((pair) => {
      tls.usePair(pair, origin)
      resolve()
    })
  })
  return { loaded, stop: () => source.stop() }
}

async function useThrowaway(tls: ServerTls, { log }: Telemetry): Promise<void> {
  const { issueServingCertificate } = await import('../certificates/issue.js')
  const names = ['localhost', '127.0.0.1', '::1']
  const pair = await issueServingCertificate({ names, now: Date.now(), lifetimeMs: THROWAWAY_LIFETIME_MS })
  tls.usePair(pair, { certFile: 'throwaway certificate', keyFile: 'throwaway key' })
  log.warn('using a throwaway self-signed certificate, which no API server trusts; give --tls-cert or --tls-secret')
}
