// The fields, types and allowed values that the two report formats share. The API server drops any other field.
import { customResourceDefinition } from '../../support/cluster-objects.js'

const text = { type: 'string' }
const oneOf = (...values) => ({ ...text, enum: values })
const record = (properties, required) => ({ type: 'object', properties, required })
const allOf = (type, names) => record(Object.fromEntries(names.map((name) => [name, type])))

const RESULTS = ['pass', 'fail', 'warn', 'error', 'skip']
const result = record(
  {
    ...allOf(text, ['source', 'policy', 'rule', 'category', 'message']).properties,
    result: oneOf(...RESULTS),
    severity: oneOf('critical', 'high', 'medium', 'low', 'info'),
    properties: { type: 'object', additionalProperties: text },
  },
  ['policy'],
)
const openAPIV3Schema = record({
  scope: allOf(text, ['apiVersion', 'kind', 'namespace', 'name', 'uid']),
  summary: allOf({ type: 'integer' }, RESULTS),
  results: { type: 'array', items: result },
})

export const REPORT_TYPES = [
  { group: 'wgpolicyk8s.io', version: 'v1alpha2', kind: 'PolicyReport' },
  { group: 'openreports.io', version: 'v1alpha1', kind: 'Report' },
]
  .flatMap((type) => [
    { ...type, namespaced: true },
    { ...type, kind: `Cluster${type.kind}`, namespaced: false },
  ])
  .map((type) => ({ ...type, plural: `${type.kind.toLowerCase()}s` }))

export function definitionOf(type) {
  const definition = customResourceDefinition(type)
  definition.spec.versions[0].schema = { openAPIV3Schema }
  return definition
}
