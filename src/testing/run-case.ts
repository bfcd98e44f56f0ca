import { admitOffline } from '../audit/offline-admission.js'
import type { Verdict } from '../engine/finding.js'
import { selectRules } from '../engine/rule-selection.js'
import type { PolicySet, Rule } from '../policy/policy-set.js'
import type { Case } from './case.js'
import { compare, type Difference } from './compare.js'
import type { Situation } from './format.js'
import { sceneOf } from './scene.js'

export interface CaseResult {
  readonly case: Case<Situation>
  readonly differences: readonly Difference[]
  /** Rules and indexes that failed to run. */
  readonly errors: readonly string[]
  /** Errors that a `failurePolicy` admits. They fail no case. */
  readonly ignored: readonly string[]
  readonly fired: readonly Rule[]
  /** The rules that were tried and found nothing. */
  readonly quiet: readonly Rule[]
}

export function runCase(testCase: Case, policies: PolicySet, now: number): CaseResult {
  if (testCase.setting('object').value === undefined) {
    throw testCase.site.error('Give an "object", on this case or at the top of the file.')
  }
  const { request, kinds, view, indexErrors } = sceneOf(testCase, policies)
  const { object, oldObject, origin, userInfo: user } = request
  const set = { ...policies, kinds }
  const verdict = admitOffline(object, set, view, { now, oldObject: oldObject ?? undefined, user, origin })
  const failures = verdict.errors.filter(({ ignored }) => !ignored)
  const errors = [...indexErrors, ...failures.map(({ rule, message }) => `${rule} failed to run: ${message}`)]

  const tried = selectRules(request, set, now).rules
  const ruleNames = policies.policies.flatMap(({ rules }) => rules.map(({ name }) => name))
  return {
    case: testCase,
    differences: compare(testCase, verdict, ruleNames),
    errors,
    ignored: verdict.errors.filter(({ ignored }) => ignored).map(({ rule, message }) => `${rule}: ${message}`),
    fired: tried.filter((rule) => mentions(verdict.findings, rule)),
    quiet: tried.filter((rule) => ![verdict.findings, verdict.skipped, failures].some((list) => mentions(list, rule))),
  }
}

function mentions(encounters: Verdict['findings' | 'skipped' | 'errors'], { policy, name }: Rule): boolean {
  return encounters.some((encounter) => encounter.policy === policy && encounter.rule === name)
}
