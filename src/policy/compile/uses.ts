import type { IndexDefinition } from '../../kube/cluster-view.js'
import type { Kind } from '../../kube/kinds.js'
import type { Site } from '../source/code.js'
import type { Constant, LibraryFunction, Loop, RootName, Step } from './scope.js'

const NOTHING: ReadonlySet<never> = new Set()

/** What an expression reads, directly or through the steps and functions it names. Its sets are shared, never changed. */
export class Uses {
  roots: ReadonlySet<RootName> = NOTHING
  loops: ReadonlySet<Loop> = NOTHING
  wholeKinds: ReadonlySet<Kind> = NOTHING
  indexes: ReadonlySet<IndexDefinition> = NOTHING
  /** The tables that an author wrote or added to. */
  ownTables: ReadonlySet<Constant> = NOTHING
  /** Whether its text, or a table or param that it reads, names a Pod's list of ephemeral containers. */
  ephemeralContainers = false
  /** Whether its text names the user of the request. */
  userInfo = false
  /** Where it, and the tables and indexes that it names itself, are written. */
  readonly sites: Site[] = []
  readonly parts: Uses[] = []

  constructor(readonly definition?: Step | LibraryFunction) {}

  include(other: Uses): void {
    this.parts.push(other)
    this.roots = union(this.roots, other.roots)
    this.loops = union(this.loops, other.loops)
    this.wholeKinds = union(this.wholeKinds, other.wholeKinds)
    this.indexes = union(this.indexes, other.indexes)
    this.ownTables = union(this.ownTables, other.ownTables)
    this.ephemeralContainers ||= other.ephemeralContainers
    this.userInfo ||= other.userInfo
  }

  clusterKinds(): Kind[] {
    const indexed = [...this.indexes].flatMap(({ kinds }) => kinds)
    const byId = new Map([...this.wholeKinds, ...indexed].map((kind) => [kind.id, kind]))
    return [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1))
  }

  files(): string[] {
    return [...withAllParts([this])].flatMap(({ sites }) => sites.map(({ position }) => position.file))
  }
}

export function withAllParts(some: Iterable<Uses>): Set<Uses> {
  const all = new Set(some)
  for (const { parts } of all) for (const part of parts) all.add(part)
  return all
}

export function including<Item>(set: ReadonlySet<Item>, item: Item): ReadonlySet<Item> {
  return set.has(item) ? set : new Set(set).add(item)
}

function union<Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): ReadonlySet<Item> {
  if (a === b || b.size === 0) return a
  if (a.size < b.size) return union(b, a)
  for (const item of b) if (!a.has(item)) return new Set([...a, ...b])
  return a
}
