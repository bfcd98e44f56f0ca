import t from 'tap'
import { warningsOf } from '#dist/webhook/warnings.js'
import { load, loadErrors, pod, policy, review, workload } from '../support/inline-policies.js'

const appending = (...rules) =>
  policy('p', { kinds: ['Workload'] }, ...rules.map((rule) => ({ action: 'mutate', ...rule })))
const patches = (verdict) => verdict.findings.flatMap(({ patch }) => patch ?? [])
const spot = { key: 'spot', operator: 'Exists' }
const tolerate = (append) => ({ field: 'podSpec.tolerations', append })
const withContainer = (fields) => pod({ containers: [{ name: 'app', image: 'app:1', ...fields }] })

t.test('several rules add to one list, which may be absent, and only once', async (t) => {
  const set = load(appending(tolerate(spot), tolerate({ key: 'gpu' }), tolerate(spot)))
  const verdict = review(set, pod())
  t.same(patches(verdict), [
    { op: 'add', path: '/spec/tolerations', value: [spot] },
    { op: 'add', path: '/spec/tolerations/1', value: { key: 'gpu' } },
  ])
  t.match(warningsOf(verdict, 'mutate'), ['spec.tolerations [p]: Patched to add {"key":"spot","operator":"Exists"}.'])
  t.same(review(set, verdict.object).findings, [])
})

const env = { for: { c: 'podSpec.containers' }, field: 'c.env', append: { name: 'TZ', value: 'UTC' } }
const port = { field: 'podSpec.containers[0].ports', append: { name: 'metrics', containerPort: 90 } }
const source = { field: 'podSpec.containers[0].envFrom', append: { prefix: '', configMapRef: { name: 'a' } } }
const sidecar = { field: 'podSpec.containers', append: { name: 'proxy', image: 'proxy:1' } }
const flag = { field: 'podSpec.containers[0].args', append: '-v' }
const cases = {
  "the owner's variable of that name": [env, withContainer({ env: [{ name: 'TZ', value: 'CET' }] }), 0],
  'another variable': [env, withContainer({ env: [{ name: 'LANG', value: 'UTC' }] }), 1],
  'a port of that number': [port, withContainer({ ports: [{ containerPort: 90 }] }), 0],
  'a port of that name': [port, withContainer({ ports: [{ name: 'metrics', containerPort: 91 }] }), 0],
  'that number in UDP': [port, withContainer({ ports: [{ containerPort: 90, protocol: 'UDP' }] }), 1],
  'an init container of that name': [sidecar, pod({ initContainers: [{ name: 'proxy', image: 'a' }] }), 0],
  'a narrower toleration': [tolerate(spot), pod({ tolerations: [{ ...spot, effect: 'NoExecute' }] }), 1],
  'an operator spelt out': [tolerate({ key: 'a' }), pod({ tolerations: [{ key: 'a', operator: 'Equal' }] }), 0],
  'the element without its empty field': [source, withContainer({ envFrom: [{ configMapRef: { name: 'a' } }] }), 0],
  'the same text': [flag, withContainer({ args: ['-v'] }), 0],
  'another text': [flag, withContainer({ args: ['-vv'] }), 1],
}
for (const [name, [rule, object, count]] of Object.entries(cases)) {
  t.test(`beside ${name}, it adds ${count}`, async (t) => {
    const verdict = review(load(appending(rule)), object)
    t.same([patches(verdict).length, verdict.findings.length, verdict.errors], [count, count, []])
  })
}

t.test('an update gets back only what the old object has', async (t) => {
  const set = load(appending(env))
  const after = (value) => review(set, pod(), { oldObject: withContainer({ env: [{ name: 'TZ', value }] }) })
  t.match(after('UTC').findings, [{ outcome: 'patched' }])
  t.match(after('CET').findings, [{ softened: 'not-patched' }])
})

t.test("a template's warning shows the element", async (t) => {
  const verdict = review(load(appending(sidecar)), workload('Deployment'))
  t.match(warningsOf(verdict, 'validate'), ['its Pods will be patched to add {"name":"proxy","image":"proxy:1"}'])
})

t.test('a rule that denies is quiet where the list has the element', async (t) => {
  const set = load(appending({ ...tolerate(spot), action: 'deny' }))
  t.match(review(set, pod()).findings, [{ outcome: 'denied', append: spot }])
  t.same(review(set, pod({ tolerations: [spot] })).findings, [])
})

t.test('a rule that finds a new element each time is an error', async (t) => {
  const verdict = review(load(appending(tolerate({ key: 'k${size(podSpec.?tolerations.orValue([]))}' }))), pod())
  t.match([patches(verdict).length, verdict.errors], [0, [{ message: /never settles/ }]])
})

t.test('the warning of a value that extends a long list shows the new part', async (t) => {
  const tolerations = Array.from({ length: 50 }, (_, n) => ({ key: `key-${n}` }))
  const rule = { when: 'size(podSpec.tolerations) == 50', value: "${podSpec.tolerations + [dyn({'key': 'new'})]}" }
  const verdict = review(load(appending({ field: 'podSpec.tolerations', ...rule })), pod({ tolerations }))
  t.match(warningsOf(verdict, 'mutate'), ['Patched to add [{"key":"new"}].'])
})

t.test('a wrong element or field does not load', async (t) => {
  const faults = [
    [tolerate({ kee: 'a' }), /Toleration has no field "kee"/],
    [tolerate([spot]), /must be one element of the list/],
    [tolerate('${1}'), /must be one element of the list/],
    [{ field: 'podSpec.hostname', append: 'a' }, /adds to a list, but this field holds string/],
    [{ ...tolerate(spot), value: [] }, /not both/],
    [{ action: 'warn', append: spot }, /needs a "field"/],
    [tolerate(null), /needs an element/],
  ]
  for (const [rule, reason] of faults) t.match(loadErrors(appending(rule)), [{ reason }])
})
