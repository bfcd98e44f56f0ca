import { statSync } from 'node:fs'
import type { ClusterReader, ClusterSource } from '../cluster/cluster-source.js'
import type { ClusterView } from '../kube/cluster-view.js'
import { formatPosition, InputError } from '../manifests/input-error.js'
import { listPolicyFiles, type PolicySources } from '../policy/source/files.js'
import { loadInTurns, loadPolicySet } from '../policy/load.js'
import type { Mode, PolicySet } from '../policy/policy-set.js'
import type { ProcessMetrics } from '../webhook/process-metrics.js'
import { attemptReload, FileChanges, repeat } from '../webhook/reload.js'
import type { Telemetry } from '../webhook/telemetry.js'
import { openCluster, type ClusterOptions } from './cluster-options.js'
import { policySources, type PolicyOptions } from './policy-options.js'

export interface DaemonPolicyOptions extends PolicyOptions, ClusterOptions {
  readonly mode?: Mode
  readonly reloadSeconds: number
}

/** What a command makes of a policy set and its view. */
export interface Work<InForce> {
  readerFor(policies: PolicySet): ClusterReader
  over(policies: PolicySet, view: ClusterView): InForce
  /** Is called once the view is read, and resolves when every stored object has been judged. */
  start(inForce: InForce): Promise<void>
  backlogOf(inForce: InForce): number
}

interface KeptPolicies<InForce> {
  readonly inForce: () => InForce
  readonly cluster: ClusterSource
  /** The files hold an edit that is not in force. */
  readonly hasFailedReload: () => boolean
  /** Resolves when the cluster has been read, and its objects judged. */
  readonly prepared: Promise<void>
}

/** Loads the policies, opens the view that they need, and replaces both when the files change. */
export async function keepPoliciesInForce<InForce>(
  options: DaemonPolicyOptions,
  telemetry: Telemetry<ProcessMetrics>,
  work: Work<InForce>,
): Promise<KeptPolicies<InForce>> {
  const { log, metrics } = telemetry
  const sources = { ...policySources(options), mode: options.mode }
  const changes = new FileChanges(() => listPolicyFiles(sources))
  const first = loadPolicySet(sources)
  const emptyAtStart = emptyFiles(sources)
  const cluster = await openCluster(options, work.readerFor(first), log)
  let inForce = work.over(first, cluster.view)
  announce(first, telemetry)
  metrics.describeCluster(cluster, () => work.backlogOf(inForce))
  metrics.markCurrent('policies')

  let lastResult = 'success'
  repeat(options.reloadSeconds * 1000, async () => {
    if (!changes.hasSettledChange()) return
    const result = await attemptReload('policies', telemetry, async () => {
      const policies = await changes.readUnchanged(() => {
        refuseEmptiedFiles(sources, emptyAtStart)
        return loadInTurns(sources)
      })
      inForce = work.over(policies, await cluster.reconfigure(work.readerFor(policies)))
      void work.start(inForce)
      announce(policies, telemetry)
    })
    lastResult = result ?? lastResult
  })
  return {
    inForce: () => inForce,
    cluster,
    hasFailedReload: () => lastResult === 'failure',
    prepared: cluster.synced.then(() => work.start(inForce)),
  }
}

/** A writer that was stopped leaves an empty file, which would load and silently drop a policy or end dry-run. */
function refuseEmptiedFiles(sources: PolicySources, alwaysEmpty: readonly string[]): void {
  const file = emptyFiles(sources).find((each) => !alwaysEmpty.includes(each))
  if (file !== undefined) throw new InputError('the file is empty; if that is meant, leave a comment in it', { file })
}

function emptyFiles(sources: PolicySources): string[] {
  return listPolicyFiles(sources).filter((file) => statSync(file, { throwIfNoEntry: false })?.size === 0)
}

function announce(set: PolicySet, { log, metrics }: Telemetry<ProcessMetrics>): void {
  metrics.setPolicies(set)
  log.info({ policies: set.policies.length, mode: set.mode, exemptions: set.exemptions.length }, 'policies loaded')
  if (set.policies.length === 0) log.warn('no policy is in force, so everything is admitted')
  for (const { message, position } of set.notices) log.warn({ at: formatPosition(position) }, message)
}
