import { isDeepStrictEqual } from 'node:util'
import { trim } from '../cluster/trim.js'
import type { IndexDefinition } from '../kube/cluster-view.js'
import type { FieldPath } from '../kube/field-path.js'
import type { Identity } from '../kube/identity.js'
import { outdatedByEntry, outdatedByObject, type LookUp } from '../kube/look-ups.js'
import { child, isJsonList, isJsonObject, valueAt, type Json, type KubeObject } from '../kube/object.js'
import { Replacement } from '../kube/view-with-replacements.js'

/** One object before and after a request, as the cluster view would show it. */
export class Change {
  readonly before: Replacement
  readonly after: Replacement

  constructor(
    readonly identity: Identity,
    before: KubeObject | null | undefined,
    after: KubeObject | null | undefined,
  ) {
    this.before = new Replacement(identity, before ? trim(identity.kind, before) : undefined)
    this.after = new Replacement(identity, after ? trim(identity.kind, after) : undefined)
  }

  /** The look-ups that it gives another answer. */
  outdates(indexes: readonly IndexDefinition[]): LookUp[] {
    const { identity, before, after } = this
    const lookUps = outdatedByObject(identity, before.object, after.object)
    if (lookUps.length === 0) return lookUps
    for (const index of indexes) lookUps.push(...outdatedByEntry(index, before.filingIn(index), after.filingIn(index)))
    return lookUps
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
