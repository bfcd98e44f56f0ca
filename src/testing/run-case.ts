import { withBreakage } from '../audit/change-review.js'
import { dependentKinds } from '../audit/change-scope.js'
import { Dependents } from '../audit/dependents.js'
import { admitOffline } from '../audit/offline-admission.js'
import { trim } from '../cluster/trim.js'
import { evaluate } from '../engine/evaluate.js'
import type { Verdict } from '../engine/finding.js'
import { selectRules } from '../engine/rule-selection.js'
import { asDeletion, type AdmissionRequest } from '../kube/admission-request.js'
import { identityKey, identityOf, type Identity } from '../kube/identity.js'
import { Replacement, ViewWithReplacements } from '../kube/view-with-replacements.js'
import { rulesOf, type PolicySet, type Rule } from '../policy/policy-set.js'
import type { Case } from './case.js'
import { compare, type Difference } from './compare.js'
import type { Situation } from './format.js'
import { sceneOf, type Scene } from './scene.js'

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
  const scene = sceneOf(testCase, policies)
  const { kinds, view, indexErrors } = scene
  const { operation, object, oldObject, origin, userInfo: user } = scene.request
  const request = operation === 'DELETE' ? asDeletion(scene.request) : scene.request
  const set = { ...policies, kinds }
  const own =
    operation === 'DELETE'
      ? evaluate(request, set, view, { stage: 'validate', now })
      : admitOffline(object, set, view, { now, oldObject: oldObject ?? undefined, user, origin })
  const admitted = { ...request, object: own.object }
  const verdict = testCase.spec.breaks === undefined ? own : withWhatBreaks(own, admitted, scene, set, now)
  const failures = verdict.errors.filter(({ ignored }) => !ignored)
  const errors = [...indexErrors, ...failures.map(({ rule, message }) => `${rule} failed to run: ${message}`)]

  const tried = selectRules(request, set, now).rules
  const rules = rulesOf(policies)
  const ruleNames = rules.map(({ name }) => name)
  return {
    case: testCase,
    differences: compare(testCase, verdict, ruleNames),
    errors,
    ignored: verdict.errors.filter(({ ignored }) => ignored).map(({ rule, message }) => `${rule}: ${message}`),
    fired: rules.filter((rule) => mentions(verdict.findings, rule)),
    quiet: tried.filter((rule) => ![own.findings, verdict.skipped, failures].some((list) => mentions(list, rule))),
  }
}

function withWhatBreaks(
  verdict: Verdict,
  request: AdmissionRequest,
  scene: Scene,
  policies: PolicySet,
  now: number,
): Verdict {
  const kind = policies.kinds.of(scene.request.object)
  const old = request.oldObject === null ? undefined : trim(kind, request.oldObject)
  const own = identityOf({ kind, object: scene.request.object })
  // The case says what is stored of its own object, whatever the state has.
  const view = new ViewWithReplacements(scene.view, [new Replacement(own, old)])
  const onFailure = (_identity: Identity, thrown: unknown): never => {
    throw thrown
  }
  const dependents = new Dependents(policies, dependentKinds(policies), { view, onFailure })
  for (const object of scene.state) {
    const identity = identityOf({ kind: policies.kinds.of(object), object })
    if (identityKey(identity) !== identityKey(own)) dependents.stored(identity, trim(identity.kind, object))
  }
  dependents.catchUp()
  return withBreakage(verdict, request, { policies, view, dependents }, { now })
}

function mentions(encounters: Verdict['findings' | 'skipped' | 'errors'], { policy, name }: Rule): boolean {
  return encounters.some((encounter) => encounter.policy === policy && encounter.rule === name)
}
