import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { buildWebhook } from '../webhook/app.js'
import { drain, listen } from '../webhook/lifecycle.js'
import { createLogger, LogBuffer } from '../webhook/log.js'
import { Metrics } from '../webhook/metrics.js'
import { buildProbes, type Readiness } from '../webhook/probes.js'
import type { Telemetry } from '../webhook/telemetry.js'
import { ServerTls } from '../webhook/tls.js'
import { ExitCode } from './exit-code.js'
import { keepPoliciesInForce, type ServePolicyOptions } from './serve-policies.js'
import { checkTlsOptions, keepTlsCurrent, type CertificateSource, type ServeTlsOptions } from './serve-tls.js'

// A large cluster is listed in a few seconds. Waiting longer would let an unreachable API server or a missing
// permission keep every replica unready, and with failurePolicy: Fail that blocks the very write that would mend it.
const MAX_SYNC_WAIT_SECONDS = 15

// Left alone, V8 lets the heap grow to four times what is alive before it collects, and a changing cluster fills that
// with garbage. This takes over 60 MB off the resident size with 25,000 objects.
const HEAP_GROWING_PERCENT = 15

export interface ServeOptions extends ServePolicyOptions, ServeTlsOptions {
  readonly host?: string
  readonly port: number
  readonly metricsPort: number
  readonly logLevel: string
  readonly drainSeconds: number
}

export async function serve(options: ServeOptions, version: string): Promise<never> {
  checkTlsOptions(options)
  setFlagsFromString(`--heap-growing-percent=${HEAP_GROWING_PERCENT}`)
  const metrics = new Metrics()
  metrics.describeProcess(version)
  const logBuffer = new LogBuffer(process.stdout, (lines) => metrics.countDroppedLines(lines))
  process.on('exit', () => logBuffer.flush())
  try {
    await runUntilSignal(options, version, { log: createLogger(options.logLevel, logBuffer), metrics })
  } finally {
    await logBuffer.end()
  }
  // A blocked log pipe or an unused connection would keep the process alive.
  process.exit(ExitCode.ok)
}

async function runUntilSignal(options: ServeOptions, version: string, telemetry: Telemetry): Promise<void> {
  const { log, metrics } = telemetry
  const signal = nextSignal()
  const hosts = hostsFor(options)
  let readiness: Readiness = 'starting'
  const probes = buildProbes(() => readiness, metrics.registry)
  const { inForce, cluster, prepared } = await keepPoliciesInForce(options, telemetry)
  const webhook = buildWebhook(inForce, telemetry, { requestCert: options.clientCa !== undefined })
  let certificate: CertificateSource | undefined
  try {
    certificate = await keepTlsCurrent(new ServerTls(webhook.app.server, telemetry), options, cluster.client, telemetry)
    const { port: metricsPort } = await listen(probes, hosts, options.metricsPort, '--metrics-port')
    if (await Promise.race([signal, certificate.loaded])) return

    const { address: host, port } = await listen(webhook.app, hosts, options.port, '--port')
    // At any --log-level: with port 0, nothing else tells the ports.
    log.child({}, { level: 'info' }).info({ host, port, metricsPort, version }, 'listening')
    void waitForView(prepared, telemetry).then(() => {
      if (readiness === 'starting') readiness = 'ready'
    })

    // Nothing routes to a server that is stopped from a terminal.
    const seconds = (await signal) === 'SIGINT' ? 0 : options.drainSeconds
    readiness = 'draining'
    log.info({ seconds }, 'draining')
    await Promise.race([drain(webhook, seconds), nextSignal()])
    log.info('stopped')
  } finally {
    certificate?.stop()
    cluster.stop()
    await probes.close()
  }
}

function hostsFor({ host }: ServeOptions): string[] {
  if (host !== undefined) return [host]
  // `::` takes IPv4 as well, but does not exist on a node without IPv6.
  return process.env.KUBERNETES_SERVICE_HOST === undefined ? ['127.0.0.1'] : ['::', '0.0.0.0']
}

async function waitForView(synced: Promise<unknown>, { log }: Telemetry): Promise<void> {
  const late = sleep(MAX_SYNC_WAIT_SECONDS * 1000, 'late', { ref: false })
  if ((await Promise.race([synced, late])) !== 'late') log.info('ready')
  else log.warn('ready before the whole cluster was read and judged; faults that need the rest are missed meanwhile')
}

function nextSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve))
}
