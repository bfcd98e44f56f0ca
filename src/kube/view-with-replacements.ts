import type { Clock } from '../cel/meter.js'
import { Unknown } from '../cel/values.js'
import type { ClusterView, Filing, IndexDefinition, IndexEntry } from './cluster-view.js'
import { findPosition, identityKey, identityOf, positionOf, type Identity } from './identity.js'
import { hasKind, type Kind } from './kinds.js'
import type { KubeObject } from './object.js'

/** An object that stands in for the stored one of its identity. Without an object, it says that there is none. */
export class Replacement {
  private readonly filings = new Map<IndexDefinition, Filing | undefined>()

  constructor(
    readonly identity: Identity,
    readonly object: KubeObject | undefined,
    private readonly clock?: Clock,
  ) {}

  filingIn(index: IndexDefinition): Filing | undefined {
    const { kind } = this.identity
    if (this.object === undefined || !hasKind(index.kinds, kind)) return undefined
    try {
      if (!this.filings.has(index)) this.filings.set(index, index.entryFor(kind, this.object, this.clock))
    } catch {
      // The store leaves such an object out of the index too, and reports the failure.
      this.filings.set(index, undefined)
    }
    return this.filings.get(index)
  }
}

/** The cluster as it would be with some objects replaced, added or gone. The view below must not change meanwhile. */
export class ViewWithReplacements implements ClusterView {
  private readonly byIdentity: ReadonlyMap<string, Replacement>
  private readonly kindIds: ReadonlySet<string>
  private readonly addedByIndex = new Map<IndexDefinition, Map<string, IndexEntry[]>>()
  private readonly answers = new Map<string, readonly unknown[]>()

  /** Of several replacements for one object, the last counts. */
  constructor(
    private readonly view: ClusterView,
    replacements: readonly Replacement[],
  ) {
    this.byIdentity = new Map(replacements.map((one) => [identityKey(one.identity), one]))
    this.kindIds = new Set(replacements.map(({ identity }) => identity.kind.id))
  }

  version(): string | Unknown {
    return this.view.version()
  }

  lacks(kind: Kind): boolean {
    return !this.kindIds.has(kind.id) && (this.view.lacks?.(kind) ?? false)
  }

  get(kind: Kind, namespace: string, name: string): KubeObject | undefined | Unknown {
    const replacement = this.byIdentity.get(identityKey({ kind, namespace, name }))
    return replacement === undefined ? this.view.get(kind, namespace, name) : replacement.object
  }

  list(kind: Kind, namespace?: string): readonly KubeObject[] | Unknown {
    const stored = this.view.list(kind, namespace)
    if (stored instanceof Unknown || !this.kindIds.has(kind.id)) return stored
    return this.once(['list', kind.id, namespace], () => {
      const added = [...this.byIdentity.values()].flatMap(({ identity, object }) =>
        object !== undefined && identity.kind.id === kind.id && isIn(namespace, identity)
          ? { ...identity, object }
          : [],
      )
      const listed = stored.map((object) => ({ ...identityOf({ kind, object }), object }))
      return this.merged(listed, added).map(({ object }) => object)
    })
  }

  find(index: IndexDefinition, key: string, namespace?: string): readonly IndexEntry[] | Unknown {
    const stored = this.view.find(index, key, namespace)
    return stored instanceof Unknown ? stored : this.entries(stored, index, key, namespace)
  }

  seen(index: IndexDefinition, key: string): readonly IndexEntry[] {
    return this.entries(this.view.seen(index, key), index, key, undefined)
  }

  private entries(
    stored: readonly IndexEntry[],
    index: IndexDefinition,
    key: string,
    namespace: string | undefined,
  ): readonly IndexEntry[] {
    if (!index.kinds.some(({ id }) => this.kindIds.has(id))) return stored
    return this.once(['index', index.name, key, namespace], () => {
      const added = this.addedTo(index).get(key) ?? []
      return this.merged(
        stored,
        added.filter((entry) => isIn(namespace, entry)),
      )
    })
  }

  private addedTo(index: IndexDefinition): ReadonlyMap<string, readonly IndexEntry[]> {
    let byKey = this.addedByIndex.get(index)
    if (byKey !== undefined) return byKey
    this.addedByIndex.set(index, (byKey = new Map<string, IndexEntry[]>()))
    for (const replacement of this.byIdentity.values()) {
      const { keys = [], value = null } = replacement.filingIn(index) ?? {}
      const entry = { value, ...replacement.identity }
      for (const key of keys) if (byKey.get(key)?.push(entry) === undefined) byKey.set(key, [entry])
    }
    return byKey
  }

  /** One question gets one array, since readers remember what they made of it. */
  private once<Item>(question: readonly (string | undefined)[], answer: () => readonly Item[]): readonly Item[] {
    const asked = JSON.stringify(question)
    if (!this.answers.has(asked)) this.answers.set(asked, answer())
    return this.answers.get(asked) as readonly Item[]
  }

  /** It walks the shorter of the list and the replacements, so that one change costs little in a long list. */
  private merged<Item extends Identity>(stored: readonly Item[], added: readonly Item[]): readonly Item[] {
    let items = stored
    if (stored.length <= this.byIdentity.size) items = items.filter((item) => !this.byIdentity.has(identityKey(item)))
    else {
      for (const { identity } of this.byIdentity.values()) {
        const position = findPosition(items, identity)
        if (position !== undefined) items = items.toSpliced(position, 1)
      }
    }
    for (const item of added) items = items.toSpliced(positionOf(items, item), 0, item)
    return items
  }
}

function isIn(namespace: string | undefined, identity: Identity): boolean {
  return namespace === undefined || !identity.kind.namespaced || identity.namespace === namespace
}
