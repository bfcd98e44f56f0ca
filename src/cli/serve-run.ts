import { setTimeout as sleep } from 'node:timers/promises'
import { readerWithDependents, watchedCluster } from '../audit/watched-cluster.js'
import { buildWebhook } from '../webhook/app.js'
import { drain, listen } from '../webhook/lifecycle.js'
import { Metrics } from '../webhook/metrics.js'
import { buildProbes, type Readiness } from '../webhook/probes.js'
import type { Telemetry } from '../webhook/telemetry.js'
import { ServerTls } from '../webhook/tls.js'
import { hostsFor, nextSignal, runDaemon } from './daemon.js'
import { keepPoliciesInForce, type DaemonPolicyOptions } from './daemon-policies.js'
import { keepNewObjectsYoung } from './optimiser.js'
import { checkTlsOptions, keepTlsCurrent, type CertificateSource, type ServeTlsOptions } from './serve-tls.js'

// A large cluster is listed in a few seconds. Waiting longer would let an unreachable API server or a missing
// permission keep every replica unready, and with failurePolicy: Fail that blocks the very write that would mend it.
const MAX_SYNC_WAIT_SECONDS = 15

export interface ServeOptions extends DaemonPolicyOptions, ServeTlsOptions {
  readonly host?: string
  readonly port: number
  readonly metricsPort: number
  readonly logLevel: string
  readonly drainSeconds: number
}

export async function serve(options: ServeOptions, version: string): Promise<never> {
  checkTlsOptions(options)
  keepNewObjectsYoung()
  return runDaemon({ ...options, version }, new Metrics(), (telemetry) => runUntilSignal(options, version, telemetry))
}

async function runUntilSignal(options: ServeOptions, version: string, telemetry: Telemetry): Promise<void> {
  const { log, metrics } = telemetry
  const signal = nextSignal()
  const hosts = hostsFor(options.host)
  let readiness: Readiness = 'starting'
  const probes = buildProbes(() => readiness, metrics.registry)
  const { inForce, cluster, prepared } = await keepPoliciesInForce(options, telemetry, {
    readerFor: readerWithDependents,
    over: watchedCluster,
    start: ({ dependents, policies }) => dependents.start(policies),
    backlogOf: ({ dependents }) => dependents.backlogSize,
  })
  if (cluster.client === undefined && options.state === undefined) {
    log.warn('there is no cluster to read, so rules that need one are skipped; give --kubeconfig or --state')
  }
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

async function waitForView(synced: Promise<unknown>, { log }: Telemetry): Promise<void> {
  const late = sleep(MAX_SYNC_WAIT_SECONDS * 1000, 'late', { ref: false })
  if ((await Promise.race([synced, late])) !== 'late') log.info('ready')
  else log.warn('ready before the whole cluster was read and judged; faults that need the rest are missed meanwhile')
}
