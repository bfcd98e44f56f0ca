import type { Hit, Rule } from '../policy/policy-set.js'
import { attribution } from './additions.js'
import { holds, reasonNotToPatch } from './mutate.js'
import type { OldFaults } from './old-faults.js'
import type { Evaluation, Fate } from './evaluation.js'
import type { Prospect } from './prospect.js'

/** Runs a rule on what will come of the request, and records what admission does with the result. */
export function judge(evaluation: Evaluation, rule: Rule, prospect: Prospect, oldFaults: OldFaults): void {
  const subject = prospect.subjectFor(rule)
  const result = evaluation.run(rule, subject)
  if (result === undefined) return
  if (result.error !== undefined) evaluation.addError(rule, result.error)
  if (result.unknown !== undefined) evaluation.skipped.push({ ...evaluation.encounter(rule), reason: result.unknown })
  const record = (hit: Hit, fate: Fate): void =>
    evaluation.addFinding(
      rule,
      hit,
      Object.assign(fate, attribution(prospect.additions, evaluation.request.object, hit.path)),
    )

  for (const hit of result.hits) {
    const action = hit.action ?? rule.action
    if (action === 'warn') record(hit, { outcome: 'warned' })
    if (action === 'note') record(hit, { outcome: 'noted' })
    if (action !== 'mutate' || holds(subject.object, evaluation.kind, hit)) continue
    const softened = reasonNotToPatch(evaluation, hit) ?? 'not-patched'
    const pods = !prospect.patchesPods(rule) ? 'unpatched' : evaluation.isDryRun(rule) ? 'would-be-patched' : 'patched'
    record(hit, { outcome: 'warned', softened, ...(softened === 'template' && { pods }) })
  }

  const denials = result.denials(rule)
  if (denials.length === 0) return
  const reasonToSpare = oldFaults.sparing(rule)
  for (const hit of denials) {
    const softened = reasonToSpare(hit)
    const sparedByDefault = softened === 'existing' && rule.sparesByDefault === true
    if (softened !== undefined)
      record(hit, { outcome: 'warned', softened, ...(sparedByDefault && { sparedByDefault }) })
    else if (evaluation.isDryRun(rule)) record(hit, { outcome: 'warned', wouldBe: 'denied' })
    else record(hit, { outcome: 'denied' })
  }
}
