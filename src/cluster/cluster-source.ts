import type { ClusterNeeds, ClusterView } from '../kube/cluster-view.js'
import type { KindRegistry } from '../kube/kinds.js'
import type { ApiClient } from '../api/api-client.js'
import type { StoreNeeds } from './view-follower.js'

/** The part of a policy set that decides what is kept of the cluster. */
export interface ClusterReader {
  readonly needs: StoreNeeds
  /** The indexes of `needs` and maybe more, where those are quicker to tell. */
  readonly possibleIndexes?: ClusterNeeds['indexes']
  readonly kinds: KindRegistry
}

export interface KindStatus {
  /** `Deployment.apps`. */
  readonly kind: string
  /** False while the kind is unknown. */
  readonly synced: boolean
  readonly objects: number
}

export type ClusterLog = Record<'info' | 'warn' | 'error', (fields: object, message: string) => void>

/** The cluster of a running server. */
export interface ClusterSource {
  readonly view: ClusterView
  /** Only for a live cluster. */
  readonly client?: ApiClient
  /** Resolves when every kind has been read, or has failed to be. */
  readonly synced: Promise<void>
  status(): KindStatus[]
  /** How often each index has failed on an object, since the start. */
  indexFailures(): ReadonlyMap<string, number>
  /** Resolves with a view for other policies. If it is a new one, the old is kept current only until then. */
  reconfigure(policies: ClusterReader): Promise<ClusterView>
  stop(): void
}
