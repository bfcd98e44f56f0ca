import type { ClusterReader } from '../cluster/cluster-source.js'
import type { FollowedView } from '../cluster/view-follower.js'
import type { ClusterView } from '../kube/cluster-view.js'
import type { PolicySet } from '../policy/policy-set.js'
import { dependentKinds, listingAlso } from './change-scope.js'
import { Dependents } from './dependents.js'

/** A policy set, the view that serves its needs, and the objects that depend on the view. */
export interface WatchedCluster {
  readonly policies: PolicySet
  readonly view: ClusterView
  readonly dependents: Dependents
}

const dependentsByView = new WeakMap<ClusterView, Dependents>()

/** Asks for a view that also keeps track of its dependents. */
export function readerWithDependents(policies: PolicySet): ClusterReader {
  const kinds = dependentKinds(policies)
  const start = (followed: FollowedView): Dependents => {
    const dependents = new Dependents(policies, kinds, followed)
    dependentsByView.set(followed.view, dependents)
    return dependents
  }
  return { kinds: policies.kinds, needs: { ...listingAlso(kinds, policies.needs), follower: { kinds, start } } }
}

/** `view` was made for `readerWithDependents`, of these policies or of others that need the same. */
export function watchedCluster(policies: PolicySet, view: ClusterView): WatchedCluster {
  const dependents = dependentsByView.get(view)
  if (dependents === undefined) throw new Error('the view keeps no dependents')
  return { policies, view, dependents }
}
