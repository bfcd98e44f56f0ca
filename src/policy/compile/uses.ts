import type { IndexDefinition } from '../../kube/cluster-view.js'
import type { Kind } from '../../kube/kinds.js'
import type { Constant, LibraryFunction, Loop, RootName, Step } from './scope.js'

/** What an expression reads, directly or through the steps and functions it names. */
export class Uses {
  readonly roots = new Set<RootName>()
  readonly loops = new Set<Loop>()
  readonly definitions = new Set<Step | LibraryFunction>()
  /** Where its definitions and tables are written. */
  readonly files = new Set<string>()
  /** The tables that an author wrote or added to. */
  readonly ownTables = new Set<Constant>()
  readonly wholeKinds = new Set<Kind>()
  readonly indexes = new Set<IndexDefinition>()
  /** Whether its text, or a table or param that it reads, names a Pod's list of ephemeral containers. */
  ephemeralContainers = false

  include(other: Uses): void {
    for (const root of other.roots) this.roots.add(root)
    for (const loop of other.loops) this.loops.add(loop)
    for (const definition of other.definitions) this.definitions.add(definition)
    for (const file of other.files) this.files.add(file)
    for (const table of other.ownTables) this.ownTables.add(table)
    for (const kind of other.wholeKinds) this.wholeKinds.add(kind)
    for (const index of other.indexes) this.indexes.add(index)
    this.ephemeralContainers ||= other.ephemeralContainers
  }

  clusterKinds(): Kind[] {
    const indexed = [...this.indexes].flatMap(({ kinds }) => kinds)
    const byId = new Map([...this.wholeKinds, ...indexed].map((kind) => [kind.id, kind]))
    return [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1))
  }
}
