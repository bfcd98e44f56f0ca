import { PassThrough } from 'node:stream'
import { pino } from 'pino'
import t from 'tap'
import { buildWebhook } from '#dist/webhook/app.js'
import { Metrics } from '#dist/webhook/metrics.js'
import { eventually } from '../support/eventually.js'
import { load, pod, policy } from '../support/inline-policies.js'
import { reviewOfKeys } from '../support/key-policies.js'
import { reviewOf } from '../support/reviews.js'

const MIB = 1024 * 1024
const CHUNK_BYTES = 64 * 1024
const JSON_TYPE = { 'content-type': 'application/json' }

/** Reviews an object with a policy set on which the engine itself throws. */
async function reviewWithCrash(t, mode) {
  const selectionFor = () => {
    throw new Error('a bug')
  }
  const policies = { ...load(policy('p', { kinds: ['Pod'] }, { action: 'deny' }), { mode }), selectionFor }
  const lines = []
  const log = pino({}, { write: (line) => lines.push(JSON.parse(line)) })
  const { app } = buildWebhook(() => ({ policies }), { log, metrics: new Metrics() }, {})
  t.teardown(() => app.close())
  const answer = await app.inject({ method: 'POST', url: '/validate', payload: reviewOfKeys({}, { uid: 'crash' }) })
  t.match(lines[0], { decision: 'error', errors: [{ message: 'a bug' }] })
  return answer
}

t.test('a fault of the engine leaves the decision to failurePolicy', async (t) => {
  t.equal((await reviewWithCrash(t, 'enforce')).statusCode, 500)
})

t.test('in dry-run, not even a fault of the engine stands in the way', async (t) => {
  t.match((await reviewWithCrash(t, 'dry-run')).json().response, { uid: 'crash', allowed: true, warnings: ['a bug'] })
})

/** An app whose one rule compares all containers pairwise. `logged` has the uids in the order of their answers. */
function appWithCostlyRule(t) {
  const when = 'podSpec.containers.all(a, podSpec.containers.all(b, a.name != b.image))'
  const policies = load(policy('pairs', { kinds: ['Pod'] }, { action: 'warn', when, message: 'All differ.' }))
  const logged = []
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line).uid) })
  const webhook = buildWebhook(() => ({ policies }), { log, metrics: new Metrics() }, {})
  t.teardown(() => webhook.app.close())
  const post = (payload, headers) =>
    webhook.app.inject({ method: 'POST', url: '/validate', payload, headers: { ...JSON_TYPE, ...headers } })
  return { ...webhook, logged, post }
}

function reviewOfPod(uid, containerCount, { username = 'dev', namespace = 'shop' } = {}) {
  const containers = Array.from({ length: containerCount }, (_, n) => ({ name: `c${n}`, image: 'a' }))
  return reviewOf(pod({ containers }, { namespace }), { uid, userInfo: { username } })
}

const crowds = {
  'of another user': [(n) => reviewOfPod('crowd', 300, { namespace: `n${n}` }), 300, { username: 'other' }],
  'in another namespace': [() => reviewOfPod('crowd', 300), 300, { namespace: 'blog' }],
  'of another size': [() => reviewOfPod('crowd', 300), 3, {}],
}
for (const [name, [costly, containerCount, sender]] of Object.entries(crowds)) {
  t.test(`a review ${name} overtakes a crowd of costly ones, which are all answered`, async (t) => {
    const { post, logged } = appWithCostlyRule(t)
    const reviews = [...[0, 1, 2, 3].map(costly), reviewOfPod('last', containerCount, sender)]
    const answers = await Promise.all(reviews.map((review) => post(review)))
    t.same(logged, ['crowd', 'last', 'crowd', 'crowd', 'crowd'])
    for (const answer of answers) t.match(answer.json().response.warnings, [/All differ/])
  })
}

t.test('past the memory bound one large body is read at a time, the shortest next', async (t) => {
  const { post, logged, isIdle } = appWithCostlyRule(t)
  const answers = []
  const send = (uid, length, sentLength = length) => {
    const body = Buffer.from(JSON.stringify(reviewOfPod(uid, 1)).padEnd(length))
    const stream = new PassThrough()
    answers.push(post(stream, { 'content-length': length }))
    for (let at = 0; at < sentLength; at += CHUNK_BYTES) stream.write(body.subarray(at, at + CHUNK_BYTES))
    if (sentLength === length) stream.end()
    return { stream, rest: body.subarray(sentLength) }
  }
  const first = send('first', 20 * MIB, 17 * MIB)
  await eventually('the first is past the bound', () => first.stream.writableLength === 0)
  send('giant', 20 * MIB)
  send('ordinary', MIB)
  send('small', 1000)
  await eventually('the small one is through', () => logged.length > 0)
  t.same(logged, ['small'])

  first.stream.end(first.rest)
  await Promise.all(answers)
  t.same(logged, ['small', 'first', 'ordinary', 'giant'])
  t.ok(await eventually('all is released', isIdle))
})
