import type { KubeObject } from '../kube/object.js'
import type { Rule } from '../policy/policy-set.js'
import { holds, reasonNotToPatch } from './mutate.js'
import type { OldFaults } from './old-faults.js'
import type { Evaluation } from './evaluation.js'

/** Runs a rule on the object that would be stored, and records what admission does with the result. */
export function judge(evaluation: Evaluation, rule: Rule, object: KubeObject | null, oldFaults: OldFaults): void {
  const result = evaluation.run(rule, object)
  if (result === undefined) return
  if (result.error !== undefined) evaluation.addError(rule, result.error)
  if (result.unknown !== undefined) evaluation.skipped.push({ ...evaluation.encounter(rule), reason: result.unknown })

  for (const hit of result.hits) {
    const action = hit.action ?? rule.action
    if (action === 'warn') evaluation.addFinding(rule, hit, { outcome: 'warned' })
    if (action === 'note') evaluation.addFinding(rule, hit, { outcome: 'noted' })
    if (action === 'mutate' && !holds(object, hit)) {
      evaluation.addFinding(rule, hit, {
        outcome: 'warned',
        softened: reasonNotToPatch(evaluation, hit) ?? 'not-patched',
      })
    }
  }

  const denials = result.denials(rule)
  if (denials.length === 0) return
  const reasonToSpare = oldFaults.sparing(rule, object)
  for (const hit of denials) {
    const softened = reasonToSpare(hit)
    if (softened !== undefined) evaluation.addFinding(rule, hit, { outcome: 'warned', softened })
    else if (evaluation.isDryRun(rule)) evaluation.addFinding(rule, hit, { outcome: 'warned', wouldBe: 'denied' })
    else evaluation.addFinding(rule, hit, { outcome: 'denied' })
  }
}
