import type { AdmissionRequest } from '../kube/admission-request.js'
import type { ClusterView } from '../kube/cluster-view.js'
import type { KubeObject } from '../kube/object.js'
import type { PolicySet, Rule } from '../policy/policy-set.js'
import type { Verdict } from './finding.js'
import { judge } from './judge.js'
import { mutate } from './mutate.js'
import { OldFaults } from './old-faults.js'
import { Evaluation } from './evaluation.js'
import { kindOf, selectRules } from './rule-selection.js'

export interface EvaluationOptions {
  /** The webhook being called. `both` is one after the other, as the API server calls them. */
  readonly stage: 'mutate' | 'validate' | 'both'
  /** Milliseconds since the epoch, for exemptions that expire and a new object's `creationTimestamp`. */
  readonly now: number
}

/** The one judgement behind `serve`, `check`, `scan` and `test`. Pure, and it never throws for a broken rule. */
export function evaluate(
  request: AdmissionRequest,
  policies: PolicySet,
  view: ClusterView,
  { stage, now }: EvaluationOptions,
): Verdict {
  const { groups, mutating } = selectRules(request, policies, now)
  const evaluation = new Evaluation(request, kindOf(request, policies), policies, view, now)
  const broken: Rule[] = []

  const applyMutations = (chosen: readonly Rule[], original: KubeObject | null): KubeObject | null => {
    if (original === null || chosen.length === 0) return original
    const mutated = mutate(evaluation, chosen, original)
    for (const [rule, reason] of mutated.broken) {
      broken.push(rule)
      evaluation.addError(rule, reason)
    }
    for (const { rule, hit, operation } of mutated.mutations) {
      if (evaluation.isDryRun(rule)) evaluation.addFinding(rule, hit, { outcome: 'warned', wouldBe: 'patched' })
      else evaluation.addFinding(rule, hit, { outcome: 'patched', patch: operation })
    }
    return mutated.object
  }

  const enforced = stage === 'validate' ? [] : mutating.filter((rule) => !evaluation.isDryRun(rule))
  const object = applyMutations(enforced, request.object)

  if (stage !== 'mutate') {
    // Dry-run rules judge the object that enforcing would have made. Enforced rules must see the real one.
    const imagined = applyMutations(
      mutating.filter((rule) => evaluation.isDryRun(rule)),
      object,
    )
    const oldFaults = new OldFaults(evaluation, groups)
    for (const { guard, rules } of groups) {
      if (imagined === object && !evaluation.mayFire(guard, object)) continue
      for (const rule of rules)
        if (!broken.includes(rule)) judge(evaluation, rule, evaluation.isDryRun(rule) ? imagined : object, oldFaults)
    }
  }
  return { findings: evaluation.findings, skipped: evaluation.skipped, errors: evaluation.errors, object }
}
