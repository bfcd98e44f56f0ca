import { Unknown } from '../cel/values.js'
import type { ClusterView, Filing, IndexDefinition, IndexEntry } from './cluster-view.js'
import { compareIdentities, identityKey, identityOf, type Identity } from './identity.js'
import type { Kind } from './kinds.js'
import type { KubeObject } from './object.js'

/** An object that stands in for the stored one of its identity. Without an object, it says that there is none. */
export class Replacement {
  private readonly filings = new Map<IndexDefinition, Filing | undefined>()

  constructor(
    readonly identity: Identity,
    readonly object: KubeObject | undefined,
  ) {}

  filingIn(index: IndexDefinition): Filing | undefined {
    const { kind } = this.identity
    if (this.object === undefined || !index.kinds.some(({ id }) => id === kind.id)) return undefined
    try {
      if (!this.filings.has(index)) this.filings.set(index, index.entryFor(kind, this.object))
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
  /** Rules out nearly every entry of a long list, more cheaply than its identity would. */
  private readonly names: ReadonlySet<string>
  private readonly kindIds: ReadonlySet<string>
  private readonly addedByIndex = new Map<IndexDefinition, Map<string, IndexEntry[]>>()
  private readonly answers = new Map<string, readonly unknown[]>()

  /** Of several replacements for one object, the last counts. */
  constructor(
    private readonly view: ClusterView,
    replacements: readonly Replacement[],
  ) {
    this.byIdentity = new Map(replacements.map((one) => [identityKey(one.identity), one]))
    this.names = new Set(replacements.map(({ identity }) => identity.name))
    this.kindIds = new Set(replacements.map(({ identity }) => identity.kind.id))
  }

  version(): string | Unknown {
    return this.view.version()
  }

  lacks(kind: Kind): boolean {
    return !this.kindIds.has(kind.id) && (this.view.lacks?.(kind) ?? false)
  }

  get(kind: Kind, namespace: string, name: string): KubeObject | undefined | Unknown {
    const replacement = this.replacementOf({ kind, namespace, name })
    return replacement === undefined ? this.view.get(kind, namespace, name) : replacement.object
  }

  list(kind: Kind, namespace?: string): readonly KubeObject[] | Unknown {
    const stored = this.view.list(kind, namespace)
    if (stored instanceof Unknown || !this.kindIds.has(kind.id)) return stored
    const isListed = ({ identity }: Replacement): boolean =>
      identity.kind.id === kind.id && (!kind.namespaced || identity.namespace === (namespace ?? identity.namespace))
    const added = (): KubeObject[] =>
      [...this.byIdentity.values()].filter(isListed).flatMap(({ object }) => object ?? [])
    return this.merged(['list', kind.id, namespace], stored, added, (object) => identityOf({ kind, object }))
  }

  find(index: IndexDefinition, key: string, namespace?: string): readonly IndexEntry[] | Unknown {
    const stored = this.view.find(index, key, namespace)
    return stored instanceof Unknown ? stored : this.entries(stored, index, key, namespace)
  }

  seen(index: IndexDefinition, key: string): readonly IndexEntry[] {
    return this.entries(this.view.seen(index, key), index, key, undefined)
  }

  private replacementOf(identity: Identity): Replacement | undefined {
    return this.names.has(identity.name) ? this.byIdentity.get(identityKey(identity)) : undefined
  }

  private entries(
    stored: readonly IndexEntry[],
    index: IndexDefinition,
    key: string,
    namespace: string | undefined,
  ): readonly IndexEntry[] {
    if (!index.kinds.some(({ id }) => this.kindIds.has(id))) return stored
    const added = (): IndexEntry[] =>
      (this.addedTo(index).get(key) ?? []).filter((entry) => entry.namespace === (namespace ?? entry.namespace))
    return this.merged(['index', index.name, key, namespace], stored, added, (entry) => entry)
  }

  private addedTo(index: IndexDefinition): ReadonlyMap<string, readonly IndexEntry[]> {
    let byKey = this.addedByIndex.get(index)
    if (byKey !== undefined) return byKey
    this.addedByIndex.set(index, (byKey = new Map<string, IndexEntry[]>()))
    for (const replacement of this.byIdentity.values()) {
      const { keys = [], value = null } = replacement.filingIn(index) ?? {}
      const entry = { ...replacement.identity, value }
      for (const key of keys) if (byKey.get(key)?.push(entry) === undefined) byKey.set(key, [entry])
    }
    return byKey
  }

  /** One question gets one array, and the stored one if it still holds, since readers remember what they made of it. */
  private merged<Item>(
    question: readonly (string | undefined)[],
    stored: readonly Item[],
    added: () => readonly Item[],
    identify: (item: Item) => Identity,
  ): readonly Item[] {
    const asked = JSON.stringify(question)
    let answer = this.answers.get(asked) as readonly Item[] | undefined
    if (answer !== undefined) return answer
    const kept = stored.filter((item) => this.replacementOf(identify(item)) === undefined)
    const more = added()
    if (more.length > 0) answer = [...kept, ...more].sort((a, b) => compareIdentities(identify(a), identify(b)))
    else answer = kept.length === stored.length ? stored : kept
    this.answers.set(asked, answer)
    return answer
  }
}
