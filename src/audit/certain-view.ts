import { isDeepStrictEqual } from 'node:util'
import { Unknown } from '../cel/values.js'
import type { ClusterView, IndexDefinition, IndexEntry } from '../kube/cluster-view.js'
import { identityKey, identityOf, type Identity } from '../kube/identity.js'
import type { Kind } from '../kube/kinds.js'
import { nameOf, namespaceOf, type KubeObject } from '../kube/object.js'
import { mayBecome } from '../manifests/variables.js'
import type { Doubts } from './doubts.js'
import type { Definition, Scope } from './variants.js'
import type { ClusterStore } from '../cluster/store.js'
import { trim } from '../cluster/trim.js'

const IN_DOUBT = new Unknown('a neighbour is in doubt')

export interface Stance {
  /** Which of their other readings whole neighbours get, so that a finding that rests on a variable comes out changed. */
  readonly reading?: number
  /** Whether an index entry is in doubt even for a variable that is only part of a text, such as a host. */
  readonly isStrict?: boolean
}

/** The store as one object can be sure of it: a neighbour that the files leave in doubt is unknown. */
export class CertainView implements ClusterView {
  /** Whether a rule has asked for such a neighbour. */
  metDoubt = false
  /** Whether a rule has been given a whole neighbour that has variables. */
  metVariable = false

  constructor(
    private readonly store: ClusterStore,
    private readonly doubts: Doubts,
    private readonly scope: Scope,
    private readonly subject: Definition,
    private readonly stance: Stance = {},
  ) {}

  version(): string | Unknown {
    return this.store.version()
  }

  lacks(kind: Kind): boolean {
    return this.store.lacks(kind)
  }

  isFromFile(kind: Kind, namespace: string, name: string): boolean {
    return this.store.isFromFile(kind, namespace, name)
  }

  get(kind: Kind, namespace: string, name: string): KubeObject | undefined | Unknown {
    const stored = this.store.get(kind, namespace, name)
    if (stored !== undefined) return stored instanceof Unknown ? stored : this.whole(kind, stored)
    const mayBeIt = ({ kind: { id }, object }: Definition): boolean =>
      id === kind.id &&
      mayBecome(nameOf(object), name) &&
      (!kind.namespaced || mayBecome(namespaceOf(object), namespace))
    return this.doubts.definitions.some(mayBeIt) ? this.doubt() : undefined
  }

  list(kind: Kind, namespace?: string): readonly KubeObject[] | Unknown {
    const stored = this.store.list(kind, namespace)
    if (stored instanceof Unknown) return stored
    const objects = stored.map((object) => this.whole(kind, object))
    return objects.every((object): object is KubeObject => object !== IN_DOUBT) ? objects : IN_DOUBT
  }

  find(index: IndexDefinition, key: string, namespace?: string): readonly IndexEntry[] | Unknown {
    const entries = this.store.find(index, key, namespace)
    if (entries instanceof Unknown) return entries
    const { exact, templates } = this.doubts.keysIn(index)
    const absentees = (exact.get(key) ?? []).map(({ definition }) => identityOf(definition))
    const mayBeNamed = entries.length === 0 && templates.some((template) => mayBecome(template, key))
    return mayBeNamed || ![...entries, ...absentees].every((one) => this.isSure(index, one)) ? this.doubt() : entries
  }

  seen(index: IndexDefinition, key: string): readonly IndexEntry[] {
    const entries = this.store.seen(index, key)
    const sure = entries.filter((entry) => this.isSure(index, entry))
    this.metDoubt ||= sure.length < entries.length
    return sure
  }

  private doubt(): Unknown {
    this.metDoubt = true
    return IN_DOUBT
  }

  private definitionsOf(identity: Identity): readonly Definition[] | undefined {
    return identityKey(identity) === identityKey(identityOf(this.subject)) ? [] : this.scope.definitionsOf(identity)
  }

  private whole(kind: Kind, stored: KubeObject): KubeObject | Unknown {
    const all = this.definitionsOf(identityOf({ kind, object: stored }))
    if (all === undefined || !areEqual(all.map(({ object }) => object))) return this.doubt()
    const others = all[0]?.others ?? []
    this.metVariable ||= others.length > 0
    const other = others[this.stance.reading ?? -1]
    return other === undefined ? stored : trim(kind, other)
  }

  /** Variants and variables do no harm where the index keeps nothing that they touch. */
  private isSure(index: IndexDefinition, identity: Identity): boolean {
    const readings = this.definitionsOf(identity)?.flatMap(({ object, others }) => [
      object,
      ...others.slice(this.stance.isStrict ? 0 : -1),
    ])
    return (
      readings !== undefined &&
      (readings.length < 2 || areEqual(readings.map((object) => this.doubts.filing(index, identity.kind, object))))
    )
  }
}

function areEqual(values: readonly unknown[]): boolean {
  return values.every((value) => isDeepStrictEqual(value, values[0]))
}
