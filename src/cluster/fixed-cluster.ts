import type { ClusterView } from '../kube/cluster-view.js'
import { kindsWith } from '../kube/kinds.js'
import type { KubeObject } from '../kube/object.js'
import { allWithDefaults } from '../kube/defaults.js'
import type { ClusterLog, ClusterReader, ClusterSource, KindStatus } from './cluster-source.js'
import { IndexFailureLog } from './index-failure-log.js'
import { offlineView } from './offline-view.js'
import type { ReadLimits } from './store.js'

/** A server's cluster that never changes: the objects of state files, or, without any, nothing but unknowns. */
export class FixedCluster implements ClusterSource {
  readonly synced = Promise.resolve()
  view: ClusterView
  private readonly failures: IndexFailureLog
  private kindStatus: KindStatus[] = []

  constructor(
    private readonly state: readonly KubeObject[] | undefined,
    policies: ClusterReader,
    private readonly options: ReadLimits & { readonly log: ClusterLog },
  ) {
    this.failures = new IndexFailureLog(options.log)
    this.view = this.build(policies)
  }

  status(): KindStatus[] {
    return this.kindStatus
  }

  indexFailures(): ReadonlyMap<string, number> {
    return this.failures.counts
  }

  reconfigure(policies: ClusterReader): Promise<ClusterView> {
    this.view = this.build(policies)
    return Promise.resolve(this.view)
  }

  stop(): void {
    // Nothing runs.
  }

  private build(policies: ClusterReader): ClusterView {
    const complete = this.state !== undefined
    const kinds = kindsWith(policies.kinds, this.state ?? [])
    const objects = allWithDefaults(this.state ?? [], kinds, 'default')
    const store = offlineView(policies.needs, kinds, objects, {
      ...this.options,
      complete,
      onIndexFailure: this.failures.record,
    })
    this.kindStatus = policies.needs.kinds.map((kind) => ({
      kind: kind.id,
      synced: complete,
      objects: store.table(kind).size,
    }))
    return store
  }
}
