// A clock that is told when to end, so that nothing here depends on the machine's speed.
import t from 'tap'
import { Clock } from '#dist/cel/meter.js'
import { evaluate } from '#dist/engine/evaluate.js'
import { OUT_OF_TIME } from '#dist/engine/finding.js'
import { creationOf } from '#dist/kube/admission-request.js'
import { warningsOf } from '#dist/webhook/warnings.js'
import { boundByLabel, configMap } from '../native/documents.js'
import { brokenBy, watching } from '../support/changes.js'
import { ingress, ingressClass, service } from '../support/cluster-objects.js'
import { load, pod, policy } from '../support/inline-policies.js'
import { times } from '../support/times.js'

const PAIRS = 'podSpec.containers.all(a, podSpec.containers.all(b, true))'
const podOf = (count, metadata) => pod({ containers: times(count, (n) => ({ name: `c${n}`, image: 'a' })) }, metadata)
const ended = () => new Clock(() => false)

function reviewOf(policies, object, clock, oldObject = null) {
  const request = {
    ...creationOf(object, policies.kinds.of(object)),
    ...(oldObject && { operation: 'UPDATE', oldObject }),
  }
  return evaluate(request, policies, {}, { stage: 'validate', now: 0, clock })
}

const costly = { action: 'deny', when: PAIRS }
const policies = load(policy('p', { kinds: ['Pod'] }, costly, costly, { name: 'cheap', action: 'deny' }))

t.test('an ordinary object is judged whole, however late the machine is', async (t) => {
  t.match(reviewOf(policies, podOf(20), ended()), { findings: { length: 3 }, errors: { length: 0 } })
})

t.test('a costly object is judged whole while there is time', async (t) => {
  t.match(reviewOf(policies, podOf(400), new Clock(() => true)), { findings: { length: 3 }, errors: { length: 0 } })
})

t.test('once the time is gone only cheap rules finish, and one warning names the rest', async (t) => {
  const verdict = reviewOf(policies, podOf(400), ended())
  t.match(verdict.findings, { length: 1, 0: { rule: 'cheap', outcome: 'denied' } })
  t.same(
    verdict.errors.map(({ message }) => message),
    [OUT_OF_TIME, OUT_OF_TIME],
  )
  t.match(warningsOf(verdict, 'validate'), {
    length: 1,
    0: /too costly to judge in full, so 2 rules did not finish: p \(2\)$/,
  })
})

t.test('an old fault is not denied for want of time to find it in the old object', async (t) => {
  let readings = 0
  const one = load(policy('p', { kinds: ['Pod'] }, costly))
  reviewOf(one, podOf(400), new Clock(() => ++readings > 0))
  const verdict = reviewOf(one, podOf(400, { labels: { a: 'b' } }), new Clock(() => readings-- > 0), podOf(400))
  t.match(verdict.findings, [{ outcome: 'warned', softened: 'maybe-existing' }])
})

t.test('a change is never blamed for what there was no time to compare', async (t) => {
  const web = service('shop', 'web', 80)
  const wide = ingress('shop', 'wide', { backend: 'web', className: 'nginx' })
  const { http } = wide.spec.rules[0]
  http.paths = times(300, (n) => ({ ...http.paths[0], path: `/${n}/*` }))
  const { review } = watching(load([], { bundled: true }), [ingressClass('nginx'), web, wide])

  let readings = 0
  const whole = brokenBy(review(web, null, { clock: new Clock(() => ++readings > 0) }))
  t.same([...new Set(whole)], ['Ingress shop/wide ingress-backend/missing-service'])
  for (const allowed of [0, 1, readings >> 1, readings - 1]) {
    let left = allowed
    const cut = review(web, null, { clock: new Clock(() => left-- > 0) })
    t.same([brokenBy(cut), cut.dependents], [[], { total: 1, unjudged: 1 }], `after ${allowed} readings`)
  }
  const another = review(null, { ...wide, metadata: { ...wide.metadata, name: 'other' } }, { clock: ended() })
  t.match(warningsOf(another, 'validate').at(-1), 'no time was left to judge what this change breaks')
})

t.test('a native policy that runs out of time says so, and fails as its failurePolicy has it', async (t) => {
  const costly = { validations: [{ expression: 'lists.range(400).all(a, lists.range(400).all(b, true))' }] }
  const native = load(boundByLabel('costly', costly))
  t.match(reviewOf(native, configMap({ case: 'costly' }), ended()), {
    findings: [{ outcome: 'denied', message: OUT_OF_TIME, fix: 'Make the object smaller.' }],
    errors: [{ message: OUT_OF_TIME }],
  })
})
