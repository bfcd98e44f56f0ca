import { statSync } from 'node:fs'
import type { WatchedCluster } from '../audit/change-review.js'
import { readerWithDependents, watchedCluster } from '../audit/watched-cluster.js'
import type { ClusterSource } from '../cluster/cluster-source.js'
import { formatPosition, InputError } from '../manifests/input-error.js'
import { listPolicyFiles, type PolicySources } from '../policy/source/files.js'
import { loadPolicySet } from '../policy/load.js'
import type { Mode, PolicySet } from '../policy/policy-set.js'
import { attemptReload, FileChanges, repeat } from '../webhook/reload.js'
import type { Telemetry } from '../webhook/telemetry.js'
import { openCluster, type ClusterOptions } from './cluster-options.js'
import { policySources, type PolicyOptions } from './policy-options.js'

export interface ServePolicyOptions extends PolicyOptions, ClusterOptions {
  readonly mode?: Mode
  readonly reloadSeconds: number
}

interface KeptPolicies {
  /** Its parts are replaced together. */
  readonly inForce: () => WatchedCluster
  readonly cluster: ClusterSource
  /** Resolves when the cluster has been read, and it is known what depends on what. */
  readonly prepared: Promise<void>
}

/** Loads the policies, opens the view that they need, and replaces both when the files change. */
export async function keepPoliciesInForce(options: ServePolicyOptions, telemetry: Telemetry): Promise<KeptPolicies> {
  const { log, metrics } = telemetry
  const sources = { ...policySources(options), mode: options.mode }
  const changes = new FileChanges(() => listPolicyFiles(sources))
  const first = loadPolicySet(sources)
  const emptyAtStart = emptyFiles(sources)
  const cluster = await openCluster(options, readerWithDependents(first), log)
  let inForce = watchedCluster(first, cluster.view)
  const findDependents = (): Promise<void> => inForce.dependents.start(inForce.policies)
  announce(first, telemetry)
  if (cluster.client === undefined && options.state === undefined) {
    log.warn('there is no cluster to read, so rules that need one are skipped; give --kubeconfig or --state')
  }
  metrics.describeCluster(cluster, () => inForce.dependents.backlogSize)
  metrics.markCurrent('policies')

  repeat(options.reloadSeconds * 1000, async () => {
    if (!changes.hasSettledChange()) return
    await attemptReload('policies', telemetry, async () => {
      const policies = changes.readUnchanged(() => {
        refuseEmptiedFiles(sources, emptyAtStart)
        return loadPolicySet(sources)
      })
      inForce = watchedCluster(policies, await cluster.reconfigure(readerWithDependents(policies)))
      void findDependents()
      announce(policies, telemetry)
    })
  })
  return { inForce: () => inForce, cluster, prepared: cluster.synced.then(findDependents) }
}

/** A writer that was stopped leaves an empty file, which would load and silently drop a policy or end dry-run. */
function refuseEmptiedFiles(sources: PolicySources, alwaysEmpty: readonly string[]): void {
  const file = emptyFiles(sources).find((each) => !alwaysEmpty.includes(each))
  if (file !== undefined) throw new InputError('the file is empty; if that is meant, leave a comment in it', { file })
}

function emptyFiles(sources: PolicySources): string[] {
  return listPolicyFiles(sources).filter((file) => statSync(file, { throwIfNoEntry: false })?.size === 0)
}

function announce(set: PolicySet, { log, metrics }: Telemetry): void {
  metrics.setPolicies(set)
  log.info({ policies: set.policies.length, mode: set.mode, exemptions: set.exemptions.length }, 'policies loaded')
  if (set.policies.length === 0) log.warn('no policy is in force, so everything is admitted')
  for (const { message, position } of set.notices) log.warn({ at: formatPosition(position) }, message)
}
