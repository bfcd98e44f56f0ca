import type { Clock } from '../cel/meter.js'
import type { AdmissionRequest } from '../kube/admission-request.js'
import type { ClusterView } from '../kube/cluster-view.js'
import type { KubeObject } from '../kube/object.js'
import type { PolicySet, Rule } from '../policy/policy-set.js'
import { attribution, isAddition } from './additions.js'
import type { Verdict } from './finding.js'
import { judge } from './judge.js'
import { mutate, type Mutated } from './mutate.js'
import { OldFaults } from './old-faults.js'
import { Evaluation, type Fate } from './evaluation.js'
import { Prospect } from './prospect.js'

export interface EvaluationOptions {
  /** The webhook being called. `both` is one after the other, as the API server calls them. */
  readonly stage: 'mutate' | 'validate' | 'both'
  /** Milliseconds since the epoch, for exemptions that expire and a new object's `creationTimestamp`. */
  readonly now: number
  /** Without one, only the budget of steps bounds the work. */
  readonly clock?: Clock | undefined
}

type Applied = Pick<Mutated, 'mutations'> & { readonly object: KubeObject | null }

/** The one judgement behind `serve`, `check`, `scan` and `test`. Pure, and it never throws for a broken rule. */
export function evaluate(
  request: AdmissionRequest,
  policies: PolicySet,
  view: ClusterView,
  { stage, now, clock }: EvaluationOptions,
): Verdict {
  const evaluation = new Evaluation(request, policies, view, now, clock)
  const { groups, mutating } = evaluation.selection
  const isEnforced = (rule: Rule): boolean => !evaluation.isDryRun(rule)
  const broken: Rule[] = []

  const applyMutations = (chosen: readonly Rule[], original: KubeObject | null): Applied => {
    if (original === null || chosen.length === 0) return { object: original, mutations: [] }
    const mutated = mutate(evaluation, chosen, original)
    for (const [rule, reason] of mutated.broken) {
      broken.push(rule)
      evaluation.addError(rule, reason)
    }
    const additions = mutated.mutations.filter(isAddition)
    for (const { rule, hit, operation } of mutated.mutations) {
      const fate: Fate = isEnforced(rule)
        ? { outcome: 'patched', patch: operation }
        : { outcome: 'warned', wouldBe: 'patched' }
      evaluation.addFinding(rule, hit, Object.assign(fate, attribution(additions, original, hit.path)))
    }
    return mutated
  }

  const { object, mutations } = applyMutations(stage === 'validate' ? [] : mutating.filter(isEnforced), request.object)

  if (stage !== 'mutate' && groups.length > 0) {
    // Dry-run rules judge what enforcing would have made. Enforced rules must see the real object.
    const imagined = applyMutations(
      mutating.filter((rule) => !isEnforced(rule)),
      object,
    )
    let real: Prospect | undefined
    let ifEnforced: Prospect | undefined
    const prospectFor = (rule: Rule): Prospect =>
      isEnforced(rule)
        ? (real ??= new Prospect(evaluation, object, mutations, isEnforced))
        : (ifEnforced ??= new Prospect(evaluation, imagined.object, [...mutations, ...imagined.mutations], () => true))
    const oldFaults = new OldFaults(evaluation, prospectFor)
    for (const { guard, rules } of groups) {
      const prospect = prospectFor(rules[0])
      if (!evaluation.mayFire(guard, prospect.subjectFor(rules[0]))) continue
      for (const rule of rules) if (!broken.includes(rule)) judge(evaluation, rule, prospect, oldFaults)
    }
  }
  return { findings: evaluation.findings, skipped: evaluation.skipped, errors: evaluation.errors, object }
}
