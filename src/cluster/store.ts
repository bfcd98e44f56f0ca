import { Unknown } from '../cel/values.js'
import type { ClusterNeeds, ClusterView, IndexDefinition, IndexEntry } from '../kube/cluster-view.js'
import { identityKey, identityOf } from '../kube/identity.js'
import { hasKind, type Kind } from '../kube/kinds.js'
import { VERSION_LOOK_UP } from '../kube/look-ups.js'
import type { KubeObject } from '../kube/object.js'
import { plainVersion } from '../kube/version.js'
import { entriesIn, IndexTable } from './index-table.js'
import { failureOf, FOLLOWER_NAME, KindTable, type IndexFailure } from './kind-table.js'
import type { StoreNeeds, ViewFollower } from './view-follower.js'

/** The cluster view in memory. Every kind is unknown until whoever fills its table marks it complete. */
export class ClusterStore implements ClusterView {
  private readonly tables = new Map<string, KindTable>()
  private readonly indexes: ReadonlyMap<string, IndexTable>
  private readonly follower: ViewFollower | undefined
  private readonly fromFiles = new Set<string>()
  private knownVersion: string | Unknown = new Unknown('the Kubernetes version is unknown')

  constructor(
    private readonly needs: StoreNeeds,
    private readonly onIndexFailure: (failure: IndexFailure) => void = () => undefined,
  ) {
    this.indexes = new Map(needs.indexes.map((definition) => [definition.name, new IndexTable(definition)]))
    this.follower = needs.follower?.start({
      view: this,
      onFailure: (identity, thrown) => onIndexFailure(failureOf(FOLLOWER_NAME, identity, thrown)),
    })
  }

  /** Where the objects of a kind are written. */
  table(kind: Kind): KindTable {
    let table = this.tables.get(kind.id)
    if (table === undefined) this.tables.set(kind.id, (table = this.createTable(kind)))
    return table
  }

  /** Lays an object of the files being checked over what is stored. */
  putFromFile(kind: Kind, object: KubeObject): void {
    this.table(kind).put(object)
    this.fromFiles.add(identityKey(identityOf({ kind, object })))
  }

  isFromFile(kind: Kind, namespace: string, name: string): boolean {
    return this.fromFiles.has(identityKey({ kind, namespace, name }))
  }

  setVersion(text: string): void {
    const version = plainVersion(text)
    if (version === undefined || version === this.knownVersion) return
    this.knownVersion = version
    this.follower?.outdated([VERSION_LOOK_UP])
  }

  version(): string | Unknown {
    return this.knownVersion
  }

  lacks(kind: Kind): boolean {
    return this.table(kind).isAbsent
  }

  get(kind: Kind, namespace: string, name: string): KubeObject | undefined | Unknown {
    return this.table(kind).get(namespace, name)
  }

  list(kind: Kind, namespace?: string): readonly KubeObject[] | Unknown {
    return this.table(kind).list(namespace)
  }

  find(index: IndexDefinition, key: string, namespace?: string): readonly IndexEntry[] | Unknown {
    for (const kind of index.kinds) {
      const gap = this.table(kind).gapIn(namespace)
      if (gap !== undefined) return gap
    }
    const entries = this.indexes.get(index.name)?.entriesAt(key)
    if (entries === undefined) return new Unknown(`the index ${index.name} has not been built`)
    return namespace === undefined ? entries : entriesIn(namespace, entries)
  }

  seen(index: IndexDefinition, key: string): readonly IndexEntry[] {
    return this.indexes.get(index.name)?.entriesAt(key) ?? []
  }

  protected keepsWhole(kind: Kind): boolean {
    return hasKind(this.needs.wholeKinds, kind)
  }

  protected createTable(kind: Kind): KindTable {
    const indexes = [...this.indexes.values()].filter(({ definition }) => hasKind(definition.kinds, kind))
    const { onIndexFailure, follower } = this
    return new KindTable(kind, { whole: this.keepsWhole(kind), indexes, onIndexFailure, follower })
  }
}

/** What the operator says of a cluster, in place of asking it. */
export interface ReadLimits {
  readonly version?: string | undefined
  readonly withoutSecrets?: boolean | undefined
}

export const WITHHELD = '--without-secrets is set'

export function isWithheld(kind: Kind, { withoutSecrets }: ReadLimits): boolean {
  return withoutSecrets === true && kind.id === 'Secret'
}

/** The needed kinds that may be listed. The others are marked unknown in the store. */
export function readableKinds(store: ClusterStore, needs: ClusterNeeds, limits: ReadLimits): Kind[] {
  for (const kind of needs.kinds) if (isWithheld(kind, limits)) store.table(kind).markIncomplete(WITHHELD)
  return needs.kinds.filter((kind) => !isWithheld(kind, limits))
}
