import { isDeepStrictEqual } from 'node:util'
import type { Clock } from '../cel/meter.js'
import { trim } from '../cluster/trim.js'
import type { IndexDefinition } from '../kube/cluster-view.js'
import type { FieldPath } from '../kube/field-path.js'
import type { Identity } from '../kube/identity.js'
import { hasKind, type Kind } from '../kube/kinds.js'
import { outdatedByEntry, outdatedByObject, type LookUp } from '../kube/look-ups.js'
import { child, isJsonList, isJsonObject, valueAt, type Json, type KubeObject } from '../kube/object.js'
import { Replacement } from '../kube/view-with-replacements.js'
import { perObject } from '../kube/remembered.js'

const indexesOver = perObject((indexes: readonly IndexDefinition[]) =>
  perObject((kind: Kind) => indexes.filter(({ kinds }) => hasKind(kinds, kind))),
)

/** One object before and after a request, as the cluster view would show it. */
export class Change {
  readonly before: Replacement
  readonly after: Replacement

  constructor(
    readonly identity: Identity,
    before: KubeObject | null | undefined,
    after: KubeObject | null | undefined,
    clock?: Clock,
  ) {
    this.before = new Replacement(identity, before ? trim(identity.kind, before) : undefined, clock)
    this.after = new Replacement(identity, after ? trim(identity.kind, after) : undefined, clock)
  }

  /** The look-ups that it gives another answer. */
  outdates(indexes: readonly IndexDefinition[]): LookUp[] {
    const { identity, before, after } = this
    const lookUps = outdatedByObject(identity, before.object, after.object)
    if (lookUps.length === 0) return lookUps
    // One object's entries after the other's, since the entries of an object share what they compute.
    const own = indexesOver(indexes)(identity.kind)
    const earlier = own.map((index) => before.filingIn(index))
    return lookUps.concat(
      ...own.map((index, position) => outdatedByEntry(index, earlier[position], after.filingIn(index))),
    )
  }

  /** The smallest part of an object that holds what an update changes in its content, or else in its labels. */
  get path(): FieldPath {
    const [before, after] = [this.before.object, this.after.object]
    if (before === undefined || after === undefined) return []
    const content = differingSteps(before, after).filter((step) => step !== 'metadata' && step !== 'status')
    if (content.length > 1) return []
    const start = content.length === 1 ? content : ['metadata', 'labels']
    const [old, changed] = [valueAt(before, start), valueAt(after, start)]
    return isDeepStrictEqual(old, changed) ? [] : [...start, ...pathOfDifference(old, changed)]
  }
}

function pathOfDifference(before: Json | undefined, after: Json | undefined): FieldPath {
  const [step, ...others] = differingSteps(before, after)
  if (step === undefined || others.length > 0) return []
  return [step, ...pathOfDifference(child(before, step), child(after, step))]
}

function differingSteps(before: Json | undefined, after: Json | undefined): FieldPath {
  const steps = new Set<string | number>()
  if (isJsonObject(before) && isJsonObject(after))
    for (const key of Object.keys({ ...before, ...after })) steps.add(key)
  if (isJsonList(before) && isJsonList(after) && before.length === after.length)
    before.forEach((_, at) => steps.add(at))
  return [...steps].filter((step) => !isDeepStrictEqual(child(before, step), child(after, step)))
}
