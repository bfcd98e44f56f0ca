import type { Kind, KindRegistry } from '../kube/kinds.js'
import type { KubeObject } from '../kube/object.js'
import type { IndexFailure, KindTable } from './kind-table.js'
import { ClusterStore, isWithheld, WITHHELD, type ReadLimits } from './store.js'
import type { StoreNeeds } from './view-follower.js'

export interface OfflineViewOptions extends ReadLimits {
  /** The objects are the whole cluster. Otherwise, whether any other exists is unknown. */
  readonly complete: boolean
  readonly onIndexFailure?: (failure: IndexFailure) => void
}

class OfflineStore extends ClusterStore {
  constructor(
    needs: StoreNeeds,
    private readonly options: OfflineViewOptions,
  ) {
    super(needs, options.onIndexFailure)
  }

  protected override keepsWhole(): boolean {
    return true
  }

  protected override createTable(kind: Kind): KindTable {
    const table = super.createTable(kind)
    if (isWithheld(kind, this.options)) table.markIncomplete(WITHHELD)
    else if (this.options.complete) table.markComplete()
    else table.markIncomplete('no cluster state was given')
    return table
  }
}

/** A view of objects that already have their defaults. A later copy of an object replaces an earlier one. */
export function offlineView(
  needs: StoreNeeds,
  kinds: KindRegistry,
  objects: readonly KubeObject[],
  options: OfflineViewOptions,
): ClusterStore {
  const store = new OfflineStore(needs, options)
  if (options.version !== undefined) store.setVersion(options.version)
  for (const object of objects) store.table(kinds.of(object)).put(object)
  return store
}
