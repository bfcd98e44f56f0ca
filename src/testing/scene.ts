import { nearest } from '../cel/nearest.js'
import { offlineView } from '../cluster/offline-view.js'
import { creationOf, type AdmissionRequest, type Operation } from '../kube/admission-request.js'
import type { ClusterNeeds, ClusterView } from '../kube/cluster-view.js'
import type { FieldPath } from '../kube/field-path.js'
import { kindsWith, type KindRegistry } from '../kube/kinds.js'
import { nameOf, stringAt, valueAt, type KubeObject } from '../kube/object.js'
import { unknownKindFaults } from '../manifests/faults/identity.js'
import { misspeltCustomFields } from '../manifests/faults/misspelt-custom-fields.js'
import { compareWithSchema } from '../manifests/faults/schema-walk.js'
import type { Site } from '../policy/source/code.js'
import { describeMismatch } from '../policy/source/mismatch.js'
import type { Case } from './case.js'
import { withEdits } from './edits.js'
import type { Situation } from './format.js'
import { allWithDefaults } from '../kube/defaults.js'

/** The request and the cluster that a case describes. On DELETE, `object` is the object being deleted. */
export interface Scene {
  readonly request: AdmissionRequest & { readonly object: KubeObject }
  readonly kinds: KindRegistry
  readonly view: ClusterView
  /** The objects of the view, with their defaults. */
  readonly state: readonly KubeObject[]
  readonly indexErrors: readonly string[]
}

export function sceneOf(testCase: Case<Situation>, reader: { kinds: KindRegistry; needs: ClusterNeeds }): Scene {
  const { spec, site } = testCase
  const { value: base = {}, site: baseSite } = testCase.setting('object')
  const written = withEdits(base, spec.set ?? {}, site.at('set'))
  const operation = operationOf(testCase)
  const writtenOld = typeof spec.oldObject === 'object' ? spec.oldObject : operation === 'CREATE' ? undefined : written
  const state = testCase.state()
  const kinds = kindsWith(reader.kinds, state)
  requireSchema(written, kinds, (path) => (valueAt(base, path) === undefined ? site.at('set') : baseSite.at(...path)))
  if (typeof spec.oldObject === 'object') requireSchema(spec.oldObject, kinds, (path) => site.at('oldObject', ...path))
  for (const neighbour of state) requireSchema(neighbour, kinds, () => site, `${labelOf(neighbour)} of the state: `)
  const prepare = (...objects: KubeObject[]): KubeObject[] => allWithDefaults(objects, kinds, 'default')
  const [object = written, oldObject] = prepare(written, ...(writtenOld === undefined ? [] : [writtenOld]))

  const indexErrors: string[] = []
  const stored = prepare(...state)
  const store = offlineView(reader.needs, kinds, stored, {
    complete: true,
    version: testCase.kubeVersion(),
    onIndexFailure: ({ index, kind, name, message }) =>
      indexErrors.push(`index ${index} failed on ${kind} ${name}: ${message}`),
  })
  for (const unstored of prepare(...testCase.fromFiles(state))) store.putFromFile(kinds.of(unstored), unstored)
  const request = {
    ...creationOf(object, kinds.of(object), testCase.setting('origin').value ?? 'admission'),
    ...(oldObject && { operation, oldObject }),
    object,
    userInfo: userOf(testCase),
  }
  return { request, kinds, view: testCase.hideUnknown(store, kinds), state: stored, indexErrors }
}

function operationOf(testCase: Case<Situation>): Operation {
  const { value, site } = testCase.setting('operation')
  const hasOld = testCase.spec.oldObject !== undefined
  if (hasOld && value !== undefined && value !== 'UPDATE') {
    throw site.error(`A case with an "oldObject" is an UPDATE, so it cannot be a ${value}.`)
  }
  return value ?? (hasOld ? 'UPDATE' : 'CREATE')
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

function userOf(testCase: Case<Situation>): AdmissionRequest['userInfo'] {
  const user = testCase.setting('user').value ?? ''
  return typeof user === 'string' ? { username: user, groups: [] } : { groups: [], ...user }
}
