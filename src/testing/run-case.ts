import { nearest } from '../cel/nearest.js'
import { allWithDefaults, kindsWith } from '../cluster/fixed-cluster.js'
import { admitOffline } from '../audit/offline-admission.js'
import { offlineView } from '../cluster/offline-view.js'
import type { Verdict } from '../engine/finding.js'
import { selectRules } from '../engine/rule-selection.js'
import { creationOf, type AdmissionRequest } from '../kube/admission-request.js'
import type { FieldPath } from '../kube/field-path.js'
import type { KindRegistry } from '../kube/kinds.js'
import { nameOf, stringAt, valueAt, type KubeObject } from '../kube/object.js'
import { unknownKindFaults } from '../manifests/faults/identity.js'
import { misspeltCustomFields } from '../manifests/faults/misspelt-custom-fields.js'
import { compareWithSchema } from '../manifests/faults/schema-walk.js'
import type { Site } from '../policy/source/code.js'
import { describeMismatch } from '../policy/source/mismatch.js'
import type { PolicySet, Rule } from '../policy/policy-set.js'
import type { Case } from './case.js'
import { compare, type Difference } from './compare.js'
import { withEdits } from './edits.js'

export interface CaseResult {
  readonly case: Case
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
  const { spec, site } = testCase
  const { value: base, site: baseSite } = testCase.setting('object')
  if (base === undefined) throw site.error('Give an "object", on this case or at the top of the file.')
  const written = withEdits(base, spec.set ?? {}, site.at('set'))
  const writtenOld = spec.oldObject === 'unchanged' ? written : spec.oldObject
  const state = testCase.state()
  const kinds = kindsWith(policies.kinds, state)
  requireSchema(written, kinds, (path) => (valueAt(base, path) === undefined ? site.at('set') : baseSite.at(...path)))
  if (typeof spec.oldObject === 'object') requireSchema(spec.oldObject, kinds, (path) => site.at('oldObject', ...path))
  for (const neighbour of state) requireSchema(neighbour, kinds, () => site, `${labelOf(neighbour)} of the state: `)
  const prepare = (...objects: KubeObject[]): KubeObject[] => allWithDefaults(objects, kinds, 'default')
  const [object = written, oldObject] = prepare(written, ...(writtenOld === undefined ? [] : [writtenOld]))

  const errors: string[] = []
  const view = offlineView(policies.needs, kinds, prepare(...state), {
    complete: true,
    version: testCase.kubeVersion(),
    onIndexFailure: ({ index, kind, name, message }) =>
      errors.push(`index ${index} failed on ${kind} ${name}: ${message}`),
  })
  const user = userOf(testCase)
  const set = { ...policies, kinds }
  const verdict = admitOffline(object, set, testCase.hideUnknown(view, kinds), { now, oldObject, user })
  const failures = verdict.errors.filter(({ ignored }) => !ignored)
  errors.push(...failures.map(({ rule, message }) => `${rule} failed to run: ${message}`))

  const operation = oldObject === undefined ? 'CREATE' : 'UPDATE'
  const tried = selectRules({ ...creationOf(object, kinds.of(object)), operation, userInfo: user }, set, now).rules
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

/** A misspelt kind or field would leave a rule quiet for the wrong reason. */
function requireSchema(object: KubeObject, kinds: KindRegistry, siteOf: (path: FieldPath) => Site, about = ''): void {
  const [wrongKind] = unknownKindFaults(object)
  if (wrongKind !== undefined) throw siteOf(wrongKind.path).error(`${about}${wrongKind.message} ${wrongKind.fix}`)
  const { unknownFields, wrongTypes } = compareWithSchema(object, kinds.of(object))
  // One that resembles no field may be newer than the schema.
  const misspelt = unknownFields.filter(({ name, parent }) => nearest(name, parent.fieldNames()) !== undefined)
  misspelt.push(...misspeltCustomFields(object, kinds.of(object)))
  const mismatch = describeMismatch({ unknownFields: misspelt, wrongTypes })
  if (mismatch !== undefined) throw siteOf(mismatch.path).error(about + mismatch.reason, 'key')
}

function labelOf(object: KubeObject): string {
  return `${stringAt(object, 'kind')}/${nameOf(object)}`
}

function userOf(testCase: Case): AdmissionRequest['userInfo'] {
  const user = testCase.setting('user').value ?? ''
  return typeof user === 'string' ? { username: user, groups: [] } : { groups: [], ...user }
}

function mentions(encounters: Verdict['findings' | 'skipped' | 'errors'], { policy, name }: Rule): boolean {
  return encounters.some((encounter) => encounter.policy === policy && encounter.rule === name)
}
