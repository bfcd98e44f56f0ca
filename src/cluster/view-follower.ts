import type { ClusterNeeds, ClusterView } from '../kube/cluster-view.js'
import type { Identity } from '../kube/identity.js'
import type { Kind } from '../kube/kinds.js'
import type { LookUp } from '../kube/look-ups.js'
import type { KubeObject } from '../kube/object.js'

/** Is told of every change to a view. */
export interface ViewFollower {
  /** An object is new or has changed. True asks to be told of its removal, also where the view keeps nothing of it. */
  stored(identity: Identity, object: KubeObject): boolean
  removed(identity: Identity): void
  /** The answers to these look-ups have changed. */
  outdated(lookUps: readonly LookUp[]): void
  /** A kind has become unknown for this reason, or else known. */
  kindChanged(kind: Kind, reason: string | undefined): void
}

export interface FollowedView {
  readonly view: ClusterView
  /** Logs and counts an object that the follower had to leave out. */
  onFailure(identity: Identity, thrown: unknown): void
}

/** What a store is to hold, and who is to follow it. */
export interface StoreNeeds extends ClusterNeeds {
  /** Its `kinds` are among those of the needs. */
  readonly follower?: { readonly kinds: readonly Kind[]; start(followed: FollowedView): ViewFollower }
}
