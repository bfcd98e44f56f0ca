import { Unknown } from '../cel/values.js'
import type { Filing, IndexEntry } from '../kube/cluster-view.js'
import { compareText, type Identity } from '../kube/identity.js'
import type { Kind } from '../kube/kinds.js'
import { outdatedByEntry, outdatedByObject, type LookUp } from '../kube/look-ups.js'
import { nameOf, namespaceOf, type KubeObject } from '../kube/object.js'
import type { IndexTable } from './index-table.js'
import { trim, withIdentity } from './trim.js'
import type { ViewFollower } from './view-follower.js'

/** An index whose expressions failed on one object. That object is left out of that index, and nothing else is lost. */
export interface IndexFailure {
  readonly index: string
  readonly kind: string
  readonly namespace: string
  readonly name: string
  readonly message: string
}

/** What a failure of the follower is reported under, as if it were an index. */
export const FOLLOWER_NAME = 'stored-objects'

export function failureOf(index: string, { kind, namespace, name }: Identity, thrown: unknown): IndexFailure {
  return { index, kind: kind.kind, namespace, name, message: thrown instanceof Error ? thrown.message : String(thrown) }
}

export interface KindTableOptions {
  /** Keep objects, not only their index entries. */
  readonly whole: boolean
  readonly indexes: readonly IndexTable[]
  readonly onIndexFailure: (failure: IndexFailure) => void
  readonly follower: ViewFollower | undefined
}

/** An entry, with where it is filed. There are several for each object, so most do without a list of keys. */
interface Filed extends IndexEntry {
  readonly index: IndexTable
  readonly keys: string | readonly string[]
}

interface Row {
  readonly object: KubeObject | undefined
  readonly filings: readonly Filed[]
  readonly pass: number
}

interface NamespaceRows {
  readonly byName: Map<string, Row>
  sorted: readonly KubeObject[] | undefined
}

const NO_OBJECTS: readonly KubeObject[] = []

/** The objects of one kind. Whatever it holds exists; unless it is complete, others may exist too. */
export class KindTable {
  /** The cluster has no such kind. */
  isAbsent = false
  private readonly namespaces = new Map<string, NamespaceRows>()
  private readonly completeNamespaces = new Set<string>()
  private readonly notKept: Unknown | undefined
  private missing: Unknown | undefined
  private sorted: readonly KubeObject[] | undefined
  private pass = 0
  private rowCount = 0

  constructor(
    readonly kind: Kind,
    private readonly options: KindTableOptions,
  ) {
    this.notKept = options.whole ? undefined : new Unknown(`${kind.kind} objects are kept only in indexes`)
    this.missing = this.unknownFor('they have not been listed yet')
  }

  /** How many objects are held: whole, in an index or by the follower. */
  get size(): number {
    return this.rowCount
  }

  /** Why objects may be missing, in one namespace or else anywhere; undefined if none is. */
  gapIn(namespace: string | undefined): Unknown | undefined {
    return this.missing && namespace !== undefined && this.completeNamespaces.has(namespace) ? undefined : this.missing
  }

  /** For one namespace, or else for the whole cluster. */
  markComplete(namespace?: string): void {
    if (this.missing !== undefined && namespace === undefined) this.options.follower?.kindChanged(this.kind, undefined)
    if (namespace === undefined) this.missing = undefined
    else this.completeNamespaces.add(namespace)
  }

  markIncomplete(reason: string): void {
    const missing = this.unknownFor(reason)
    if (missing.message !== this.missing?.message) this.options.follower?.kindChanged(this.kind, reason)
    this.missing = missing
    this.completeNamespaces.clear()
  }

  get(namespace: string, name: string): KubeObject | undefined | Unknown {
    return this.namespaces.get(this.scope(namespace))?.byName.get(name)?.object ?? this.notKept ?? this.gapIn(namespace)
  }

  list(namespace?: string): readonly KubeObject[] | Unknown {
    const gap = this.notKept ?? this.gapIn(namespace)
    if (gap !== undefined) return gap
    if (namespace !== undefined) return this.sortedIn(this.scope(namespace))
    return (this.sorted ??= [...this.namespaces.keys()].sort(compareText).flatMap((each) => this.sortedIn(each)))
  }

  /** Adds or replaces. An object with only a `generateName` is passed over: nothing can refer to it. */
  put(original: KubeObject): void {
    const namespace = this.scope(namespaceOf(original))
    const name = nameOf(original)
    if (name === '') return
    const object = trim(this.kind, original)
    const filings = this.options.indexes.flatMap((index) => this.filingFor(index, object, namespace, name) ?? [])
    const identity = { kind: this.kind, namespace, name }
    const isFollowed = this.offerToFollower(identity, withIdentity(this.kind, object, original))
    if (!this.options.whole && filings.length === 0 && !isFollowed) {
      this.remove(namespace, name)
      return
    }

    const rows = this.namespaces.get(namespace) ?? { byName: new Map<string, Row>(), sorted: undefined }
    const previous = rows.byName.get(name)
    if (previous === undefined) this.rowCount++
    else unfile(previous)
    for (const filed of filings) for (const key of keysOf(filed)) filed.index.add(key, filed)
    // slice() drops the spare capacity of a grown array, which would cost more than the entries themselves.
    const row = { object: this.options.whole ? object : undefined, filings: filings.slice(), pass: this.pass }
    rows.byName.set(name, row)
    this.namespaces.set(namespace, rows)
    rows.sorted = this.sorted = undefined
    this.announce(identity, previous, row)
  }

  remove(namespace: string, name: string): void {
    const rows = this.namespaces.get(this.scope(namespace))
    const row = rows?.byName.get(name)
    if (rows === undefined || row === undefined) return
    unfile(row)
    rows.byName.delete(name)
    if (rows.byName.size === 0) this.namespaces.delete(this.scope(namespace))
    rows.sorted = this.sorted = undefined
    this.rowCount--
    const identity = { kind: this.kind, namespace: this.scope(namespace), name }
    this.options.follower?.removed(identity)
    this.announce(identity, row, undefined)
  }

  /** Begins a new listing, during which the objects of the last one still answer. */
  beginPass(): void {
    this.pass++
  }

  /** Removes what has not been put since `beginPass`. */
  sweep(): void {
    for (const [namespace, rows] of this.namespaces) {
      for (const [name, row] of rows.byName) if (row.pass !== this.pass) this.remove(namespace, name)
    }
  }

  clear(): void {
    this.beginPass()
    this.sweep()
  }

  private unknownFor(reason: string): Unknown {
    return new Unknown(`${this.kind.kind} objects are unknown: ${reason}`)
  }

  /** One object, such as one nested too deeply to be copied, must not cost the view its whole kind. */
  private offerToFollower(identity: Identity, object: KubeObject): boolean {
    try {
      return this.options.follower?.stored(identity, object) === true
    } catch (thrown) {
      this.options.onIndexFailure(failureOf(FOLLOWER_NAME, identity, thrown))
      return true
    }
  }

  private announce(identity: Identity, before: Row | undefined, after: Row | undefined): void {
    const { follower, indexes } = this.options
    if (follower === undefined) return
    const ofEntry = (index: IndexTable): LookUp[] =>
      outdatedByEntry(index.definition, filingIn(before, index), filingIn(after, index))
    follower.outdated([...outdatedByObject(identity, before?.object, after?.object), ...indexes.flatMap(ofEntry)])
  }

  private scope(namespace: string): string {
    return this.kind.namespaced ? namespace : ''
  }

  private sortedIn(namespace: string): readonly KubeObject[] {
    const rows = this.namespaces.get(namespace)
    if (rows === undefined) return NO_OBJECTS
    return (rows.sorted ??= [...rows.byName]
      .sort(([a], [b]) => compareText(a, b))
      .map(([, row]) => row.object as KubeObject))
  }

  private filingFor(index: IndexTable, object: KubeObject, namespace: string, name: string): Filed | undefined {
    try {
      const found = index.definition.entryFor(this.kind, object)
      if (found?.keys[0] === undefined) return undefined
      const distinct = new Set(found.keys)
      const keys = distinct.size === 1 ? found.keys[0] : [...distinct]
      return { kind: this.kind, namespace, name, value: found.value, index, keys }
    } catch (thrown) {
      this.options.onIndexFailure(failureOf(index.definition.name, { kind: this.kind, namespace, name }, thrown))
      return undefined
    }
  }
}

function filingIn(row: Row | undefined, index: IndexTable): Filing | undefined {
  const filed = row?.filings.find((one) => one.index === index)
  return filed && { keys: keysOf(filed), value: filed.value }
}

function keysOf({ keys }: Filed): readonly string[] {
  return typeof keys === 'string' ? [keys] : keys
}

function unfile(row: Row): void {
  for (const filed of row.filings) for (const key of keysOf(filed)) filed.index.remove(key, filed)
}
