import type { Filing, IndexDefinition } from '../kube/cluster-view.js'
import { hasKind, type Kind } from '../kube/kinds.js'
import type { KubeObject } from '../kube/object.js'
import { groupBy } from '../kube/group-by.js'
import { holdsVariable } from '../manifests/variables.js'
import { trim } from '../cluster/trim.js'
import type { Definition } from './variants.js'

interface Filed {
  readonly key: string
  readonly definition: Definition
}

/** The definitions that have variants or variables, or that no file shows, and where an index would file them. */
export class Doubts {
  private readonly filings = new Map<IndexDefinition, Map<KubeObject, Filing | undefined>>()
  private readonly keys = new Map<IndexDefinition, { exact: Map<string, Filed[]>; templates: string[] }>()

  constructor(readonly definitions: readonly Definition[]) {}

  filing(index: IndexDefinition, kind: Kind, object: KubeObject): Filing | undefined {
    const known = this.filings.get(index) ?? new Map<KubeObject, Filing | undefined>()
    this.filings.set(index, known)
    try {
      if (!known.has(object)) known.set(object, index.entryFor(kind, trim(kind, object)))
    } catch {
      // The store has reported this failure, unless a stand-in caused it.
      known.set(object, undefined)
    }
    return known.get(object)
  }

  keysIn(index: IndexDefinition): { exact: ReadonlyMap<string, Filed[]>; templates: readonly string[] } {
    let keys = this.keys.get(index)
    if (keys === undefined) {
      const filed = this.definitions
        .filter(({ kind }) => hasKind(index.kinds, kind))
        .flatMap(
          (definition) =>
            this.filing(index, definition.kind, definition.object)?.keys.map((key) => ({ key, definition })) ?? [],
        )
      const exact = groupBy(filed, ({ key }) => key)
      this.keys.set(index, (keys = { exact, templates: [...exact.keys()].filter(holdsVariable) }))
    }
    return keys
  }
}
