import t from 'tap'
import { binding, load, policy, resourceRule } from './documents.js'

const validating = (expression, more) => policy('p', { validations: [{ expression }], ...more })
const valid = validating('true')

t.test('a faulty document stops the load, with its line and cause', async (t) => {
  for (const [documents, excerpt, reason] of [
    [
      [validating("authorizer.group('').resource('pods').check('get').allowed()")],
      'authorizer',
      '"authorizer" is not supported',
    ],
    [[validating('params.x == 1')], 'params.x', 'no "params" without spec.paramKind'],
    [[validating("request.operaton == 'CREATE'")], 'operaton', 'Did you mean "operation"?'],
    [[validating('object.data.size()')], 'size()', 'must give bool, but gives int'],
    [[validating('object.kind ==')], '==', 'the expression ends'],
    [
      [
        validating('true', {
          variables: [
            { name: 'a', expression: 'variables.b' },
            { name: 'b', expression: '1' },
          ],
        }),
      ],
      'variables.b',
      'no field "b"',
    ],
    [[validating('true', { failurPolicy: 'Fail' })], 'failurPolicy', 'Did you mean "failurePolicy"?'],
    [
      [validating('true', { paramKind: { apiVersion: 'v1', kind: 'Configmap' } })],
      'Configmap',
      'Did you mean "ConfigMap"?',
    ],

    [[policy('p', {})], 'spec', 'needs validations or auditAnnotations'],
    [[valid, valid], 'name: p', 'The name "p" is taken'],
    [[valid, binding('p', { validationActions: ['Deny', 'Warn'] })], 'validationActions', 'both Deny and Warn'],
    [[valid, binding('p', { paramRef: { name: 'a', selector: {} } })], 'paramRef', 'either a name or a selector'],
  ]) {
    const { errors } = t.throws(() => load(documents), reason)
    t.match(errors, [{ reason, position: { line: Number, excerpt } }])
    t.equal(errors.length, 1)
  }
})

t.test('a Secret cannot be a parameter', async (t) => {
  const documents = [validating('true', { paramKind: { apiVersion: 'v1', kind: 'Secret' } })]
  t.throws(() => load(documents), /policies.yaml:\d+:\d+: A Secret as paramKind is not supported/)
})

t.test('what the API server accepts is not refused', async (t) => {
  const old = {
    ...validating("has({'a': 1}.b) || object.anything.at.all == 1"),
    apiVersion: 'admissionregistration.k8s.io/v1alpha1',
  }
  const { policies } = load([
    { ...old, status: {} },
    binding('p', { paramRef: { name: 'unused' }, matchResources: null }),
  ])
  t.match(policies, [{ name: 'p', rules: [{ name: 'p', action: 'deny' }] }])
  t.same(policies[0].rules[0].clusterKinds(), [])
})

t.test('a variable has no narrower type than the API server gives it', async (t) => {
  for (const [value, expression] of [
    ['object.?data', 'variables.v != null'],
    ['[request.userInfo]', 'has(variables.v[0].name)'],
    ["{'a': quantity('1')}", 'variables.v.a == 1'],
  ]) {
    t.doesNotThrow(() => load([validating(expression, { variables: [{ name: 'v', expression: value }] })]), value)
  }
})

t.test('a policy or a binding that does nothing is reported', async (t) => {
  t.match(load([policy('replicas', valid.spec), binding('replica')]).notices, [
    { message: '"replicas" has no binding', position: { line: 4 } },
    { message: 'no ValidatingAdmissionPolicy "replica". Did you mean "replicas"?' },
  ])
})

t.test('only what a binding reads is watched', async (t) => {
  const watched = (expression, namespaceSelector) => {
    const matchConstraints = { resourceRules: [resourceRule('pods')], namespaceSelector }
    return load([validating(expression, { matchConstraints }), binding('p')]).needs.kinds.map(({ id }) => id)
  }
  t.strictSame(watched('true', { matchLabels: { 'kubernetes.io/metadata.name': 'shop' } }), [])
  t.strictSame(watched('true', { matchLabels: { tier: 'gold' } }), ['Namespace'])
  t.strictSame(watched('namespaceObject != null'), ['Namespace'])
})
