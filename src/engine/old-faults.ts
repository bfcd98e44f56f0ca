// What runs keeps running: an UPDATE is denied only for faults that the stored object does not have.
import type { FieldPath } from '../kube/field-path.js'
import { child, isJsonList, isTerminating, valueAt, type Json, type KubeObject } from '../kube/object.js'
import { mayDeny, type Hit, type Rule } from '../policy/policy-set.js'
import type { Finding } from './finding.js'
import type { Evaluation, RuleResult } from './evaluation.js'
import type { Prospect } from './prospect.js'
import { takeOne, tally } from '../kube/group-by.js'

type Sparing = (hit: Hit) => Finding['softened']

export class OldFaults {
  private results: Map<Rule, RuleResult | undefined> | undefined

  constructor(
    private readonly evaluation: Evaluation,
    private readonly prospectFor: (rule: Rule) => Prospect,
  ) {}

  /** Tells why each of a rule's denials, asked in turn, is only a warning. Each old fault excuses one new one. */
  sparing(rule: Rule): Sparing {
    const { object, oldObject } = this.prospectFor(rule)
    if (rule.sparesTerminating === true && [object, oldObject].some(isTerminating)) return () => 'terminating'
    if (!rule.sparesExisting || object === null) return () => undefined
    const old = oldObject === null ? undefined : (this.results ??= this.judgeOldObject()).get(rule)
    if (old === undefined) return () => undefined

    const found = tally(old.denials(rule).map((hit) => faultKey(oldObject, hit)))
    const isPartial = old.error !== undefined || old.unknown !== undefined
    const unchanged = isPartial ? unchangedFields(oldObject, object) : () => false
    return (hit) => {
      // Asked first, since a field that excuses one fault must not excuse a second.
      const isUnchanged = unchanged(hit.path)
      if (takeOne(found, faultKey(object, hit))) return 'existing'
      return isUnchanged ? 'maybe-existing' : undefined
    }
  }

  /** With a budget of its own, spent in the same order, so that the same content runs out of it at the same point. */
  private judgeOldObject(): Map<Rule, RuleResult | undefined> {
    const evaluation = this.evaluation.of(this.evaluation.request)
    const results = new Map<Rule, RuleResult | undefined>()
    for (const { guard, rules } of evaluation.selection.groups) {
      const { unchanged } = this.prospectFor(rules[0])
      if (!rules.some(mayDeny) || !evaluation.mayFire(guard, unchanged)) continue
      for (const rule of rules.filter(mayDeny)) results.set(rule, evaluation.run(rule, unchanged))
    }
    return results
  }
}

/** Without list indices, so that reordering containers or paths makes no new fault. */
function faultKey(object: KubeObject | null, { path, append }: Hit): string {
  const value = valueAt(object, path)
  const field = path.filter((step) => typeof step === 'string')
  return JSON.stringify([field, typeof value === 'object' ? null : value, append])
}

/** Where a rule did not get through the old object, a fault is plainly new only if its field holds something new. */
function unchangedFields(oldObject: KubeObject | null, object: KubeObject | null): (path: FieldPath) => boolean {
  const outline = (value: Json | undefined): string =>
    value !== null && typeof value === 'object' ? 'a map or a list' : JSON.stringify(value ?? null)
  const oldValuesByField = new Map<string, Map<string, number>>()
  return (path) => {
    const field = JSON.stringify(path.map((step) => (typeof step === 'number' ? 0 : step)))
    const oldValues = oldValuesByField.get(field) ?? tally(valuesAtAnyIndex(oldObject, path).map(outline))
    oldValuesByField.set(field, oldValues)
    return takeOne(oldValues, outline(valueAt(object, path)))
  }
}

function valuesAtAnyIndex(parent: Json | undefined, [step, ...rest]: FieldPath): (Json | undefined)[] {
  if (step === undefined) return [parent]
  if (typeof step === 'string') return valuesAtAnyIndex(child(parent, step), rest)
  return isJsonList(parent) ? parent.flatMap((element) => valuesAtAnyIndex(element, rest)) : []
}
