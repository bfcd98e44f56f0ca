import { fastify } from 'fastify'
import type { ApiClient } from '../api/api-client.js'
import { readerForAudit } from '../audit/audit-reader.js'
import { Publisher } from '../audit/publisher.js'
import type { StandingAudit } from '../audit/standing-audit.js'
import { InputError } from '../manifests/input-error.js'
import { eventPublication } from '../report/events.js'
import { REPORT_KINDS, reportPublication } from '../report/policy-reports.js'
import { selectorOfInstance } from '../report/published.js'
import { listen } from '../webhook/lifecycle.js'
import { buildProbes } from '../webhook/probes.js'
import type { Telemetry } from '../webhook/telemetry.js'
import { AuditMetrics } from './audit-metrics.js'
import { addPage } from './audit-page.js'
import { keepPoliciesInForce, type DaemonPolicyOptions } from './daemon-policies.js'
import { hostsFor, nextSignal, runDaemon } from './daemon.js'
import type { OwnerOptions } from './owner-options.js'

// Changes within this time are published together, so that a fault that one `kubectl apply` makes and mends is rarely seen.
const REFRESH_MS = 1000

export interface AuditCommandOptions extends DaemonPolicyOptions, OwnerOptions {
  readonly host?: string
  readonly metricsPort: number
  readonly reportPort?: number
  readonly logLevel: string
  readonly events: boolean
  readonly policyReports: boolean
  readonly instance: string
}

export function audit(options: AuditCommandOptions, version: string): Promise<never> {
  return runDaemon({ ...options, version }, new AuditMetrics(), (telemetry) =>
    runUntilSignal(options, version, telemetry),
  )
}

async function runUntilSignal(
  options: AuditCommandOptions,
  version: string,
  telemetry: Telemetry<AuditMetrics>,
): Promise<void> {
  const { log, metrics } = telemetry
  const signal = nextSignal()
  const auditOptions = {
    ...options,
    ownerLabels: options.ownerLabel ?? [],
    unguardedNamespaces: options.unguardedNamespace ?? [],
  }
  let newest: StandingAudit | undefined
  /** After a reload, the last one stays on show until the next has judged everything. */
  let shown: StandingAudit | undefined
  let publishers: Publisher[] = []
  const show = (current: StandingAudit): void => {
    const objects = current.results()
    metrics.setFindings(objects)
    for (const publisher of publishers) publisher.publish({ objects, unread: current.unread })
  }

  const { cluster, hasFailedReload } = await keepPoliciesInForce(options, telemetry, {
    readerFor: (policies) => readerForAudit(policies, auditOptions, (started) => (newest = started)),
    over: () => newest as StandingAudit,
    backlogOf: ({ backlogSize }) => backlogSize,
    async start(started) {
      await started.start()
      if (started !== newest) return
      started.refresh(Date.now())
      show((shown = started))
      log.info({ objects: started.objectCount }, 'ready')
    },
  })
  const { client } = cluster
  const probes = buildProbes(() => (shown === undefined ? 'starting' : 'ready'), metrics.registry)
  const page = options.reportPort === undefined ? probes : fastify({ forceCloseConnections: true })
  const timer = setInterval(() => shown?.refresh(Date.now()) && show(shown), REFRESH_MS)
  try {
    if (client === undefined && options.state === undefined) {
      throw new InputError('there is no cluster to audit; give --kubeconfig or --state, or run it in a pod')
    }
    const target = client?.context ?? client?.server ?? options.state?.join(', ') ?? ''
    addPage(page, () => shown, { ...options, target, productVersion: version, hasFailedReload })
    const { address: host, port: metricsPort } = await listen(
      probes,
      hostsFor(options.host),
      options.metricsPort,
      '--metrics-port',
    )
    const reportPort =
      options.reportPort === undefined
        ? metricsPort
        : (await listen(page, ['127.0.0.1'], options.reportPort, '--report-port')).port
    // At any --log-level: with port 0, nothing else tells the ports.
    log.child({}, { level: 'info' }).info({ host, metricsPort, reportPort, version }, 'listening')
    if (client !== undefined) publishers = startPublishers(client, options, telemetry)
    if (shown !== undefined) show(shown)
    await signal
    log.info('stopped')
  } finally {
    clearInterval(timer)
    for (const publisher of publishers) publisher.stop()
    cluster.stop()
    await Promise.all([probes.close(), page.close()])
  }
}

function startPublishers(
  client: ApiClient,
  options: AuditCommandOptions,
  { log, metrics }: Telemetry<AuditMetrics>,
): Publisher[] {
  const { instance, events, policyReports } = options
  const reportKinds = policyReports ? Object.values(REPORT_KINDS).flat() : []
  const publications = [
    ...(events ? [eventPublication(instance)] : []),
    ...reportKinds.map((kind) => reportPublication(kind, instance)),
  ]
  return publications.map((publication) => {
    metrics.expectWrites(publication.kind)
    return new Publisher(publication, {
      client,
      labelSelector: selectorOfInstance(instance),
      log,
      onWrite: (kind, result) => metrics.countWrite(kind, result),
    })
  })
}
