import t from 'tap'
import { watching } from '../support/changes.js'
import { ingress, service } from '../support/cluster-objects.js'
import { load, loadErrors, policy } from '../support/inline-policies.js'

const web = service('shop', 'web')
const outcomes = ({ findings, errors }) => [...findings.map(({ outcome }) => outcome), ...errors]
const inUse = (settings) =>
  policy(
    'in-use',
    { kinds: ['Service'], operations: ['DELETE'], ...settings },
    { action: 'deny', when: "cluster.list('Ingress', object.metadata.namespace).size() > 0" },
  )

t.test('a rule for DELETE sees the object and the cluster, and no other operation', async (t) => {
  const { review } = watching(load(inUse()), [web, ingress('shop', 'web')])
  t.same(outcomes(review(web, null)), ['denied'])
  t.equal(review(web, null).findings[0].consequence, 'may not be deleted')
  t.same(outcomes(review(null, web)), [])
  t.same(outcomes(review(web, web)), [])
  t.same(outcomes(watching(load(inUse()), [web]).review(web, null)), [])
})

t.test('a rule can tell a deletion from an update', async (t) => {
  const settings = { operations: ['UPDATE', 'DELETE'], when: "request.operation == 'DELETE'" }
  const { review } = watching(load(inUse(settings)), [web, ingress('shop', 'web')])
  t.same([review(web, null), review(web, web)].map(outcomes), [['denied'], []])
})

t.test('a rule without operations never sees a deletion', async (t) => {
  const { review } = watching(load(policy('all', { kinds: ['Service'] }, { action: 'deny' })), [web])
  t.same(outcomes(review(web, null)), [])
})

t.test('a deletion that has begun may end', async (t) => {
  const leaving = { ...web, metadata: { ...web.metadata, deletionTimestamp: '2030-01-01T00:00:00Z' } }
  t.same(outcomes(watching(load(inUse()), [ingress('shop', 'web')]).review(leaving, null)), ['warned'])
})

t.test('controllerMade chooses whether a namespace can be emptied', async (t) => {
  const username = 'system:serviceaccount:kube-system:namespace-controller'
  const emptying = (settings) =>
    outcomes(watching(load(inUse(settings)), [ingress('shop', 'web')]).review(web, null, { username }))
  t.same(emptying(), ['denied'])
  t.same(emptying({ controllerMade: 'spare' }), [])
})

t.test('a deletion cannot be patched', async (t) => {
  const rule = { action: 'mutate', field: 'object.spec.type', value: 'NodePort' }
  t.match(loadErrors(policy('p', { kinds: ['Service'], operations: ['DELETE'] }, rule)), [
    { message: /A deletion cannot be patched/, position: { line: Number } },
  ])
})
