import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { connect } from 'node:tls'
import t from 'tap'
import { eventually } from '../support/eventually.js'
import { CHART_MEMORY_LIMIT_BYTES, CHART_NODE_ARGS, costlyObjects, largeBodies } from '../support/heavy-reviews.js'
import { KEY_POLICY_ARGS, reviewOfKeys } from '../support/key-policies.js'
import { reviewOf } from '../support/reviews.js'
import { startServer } from '../support/server.js'
import { times } from '../support/times.js'

const MIB = 1024 * 1024

const isAdmitted = async (server) => (await server.review('/validate', reviewOfKeys({}))).allowed

/** Sends the headers of a review and the start of its body, and leaves the rest to the test. */
async function beginReview(server, contentLength, start) {
  const socket = connect({ host: '127.0.0.1', port: server.port, ca: server.ca }).on('error', () => undefined)
  await once(socket, 'secureConnect')
  socket.write('POST /validate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n')
  socket.write(`Content-Length: ${contentLength}\r\n\r\n${start}`)
  return socket
}

t.test('a blocked log pipe costs lines, not reviews', async (t) => {
  const server = await startServer(t, { args: KEY_POLICY_ARGS })
  const wordy = reviewOfKeys(Object.fromEntries(times(25, (n) => [`warn-${n}`, 'x'.repeat(1000)])))
  const dropped = () => server.metric('portcullis_log_lines_dropped_total')
  const fillPipe = async () => {
    server.logReader.pause()
    const before = await dropped()
    while ((await dropped()) === before) await Promise.all(times(20, () => server.review('/validate', wordy)))
  }
  await fillPipe()
  t.ok(await isAdmitted(server))

  server.logReader.resume()
  await eventually('the log flows again', async () => {
    await server.review('/validate', reviewOfKeys({}, { uid: 'after' }))
    return server.logs.some(({ uid }) => uid === 'after')
  })
  await fillPipe()
  t.equal(await server.stop(), 0, 'it does not hold up the exit')
  server.process.stdout.destroy()
})

t.test('a closed log pipe does not end the server', async (t) => {
  const server = await startServer(t, { args: KEY_POLICY_ARGS })
  server.process.stdout.destroy()
  await eventually('lines are dropped', async () => {
    return (await isAdmitted(server)) && (await server.metric('portcullis_log_lines_dropped_total')) > 3
  })
  t.ok(await isAdmitted(server))
  t.equal(await server.stop(), 0)
})

t.test('SIGTERM under load loses no review and no log line', async (t) => {
  const server = await startServer(t, { args: [...KEY_POLICY_ARGS, '--drain-seconds', '3'] })
  const body = JSON.stringify(reviewOfKeys({}))
  const statuses = []
  // Like the API server, each caller keeps its connection until it is told to close it.
  const callers = times(8, async () => {
    for (let answer; answer?.headers.connection !== 'close'; statuses.push(answer.status)) {
      answer = await server.send('/validate', body)
    }
  })
  await eventually('there is load', () => statuses.length > 100)
  const unfinished = await beginReview(server, body.length, body.slice(0, 10))
  server.process.kill('SIGTERM')
  await Promise.all(callers)
  t.same(await server.get('/readyz'), { status: 503, body: 'draining\n' })
  t.ok(await isAdmitted(server), 'a new connection is still served')

  let sent = 10
  await eventually('the port is closed', async () => {
    unfinished.write(body[sent++])
    const probe = connect({ host: '127.0.0.1', port: server.port, ca: server.ca })
    return once(probe, 'secureConnect').then(
      () => void probe.destroy(),
      () => true,
    )
  })
  unfinished.write(body.slice(sent))
  t.match(await text(unfinished), /^HTTP\/1.1 200 .*"allowed":true/s, 'a review that had begun is finished')
  t.equal(await server.exited, 0)
  await server.waitForLog(({ msg }) => msg === 'stopped')
  t.same(new Set(statuses), new Set([200]))
  t.equal(server.logs.filter(({ msg }) => msg === 'review').length, statuses.length + 2)
})

t.test('slow and abandoned connections hold up nobody', async (t) => {
  const server = await startServer(t, { args: KEY_POLICY_ARGS })
  const large = reviewOfKeys({ text: 'x'.repeat(4 * MIB) })
  const stalled = await Promise.all(times(50, () => beginReview(server, 30 * MIB, '{')))
  const answers = Promise.all(stalled.map(text))
  t.ok(await isAdmitted(server))
  t.match(await server.review('/validate', large), { allowed: true }, 'announced bytes reserve nothing')

  // Each is larger than the bound on held bytes, so one that was not released would block the next.
  for (let round = 0; round < 3; round++) {
    const abandoned = await beginReview(server, 30 * MIB, '')
    await new Promise((resolve) => abandoned.write(Buffer.alloc(20 * MIB, ' '), resolve))
    abandoned.destroy()
  }
  const hoarder = await beginReview(server, 30 * MIB, '')
  await new Promise((resolve) => hoarder.write(Buffer.alloc(25 * MIB, ' '), resolve))
  t.ok(await isAdmitted(server), 'a small review does not wait for memory')
  t.match(
    await server.review('/validate', large),
    { allowed: true },
    'a large one waits only until the sender is dropped',
  )
  t.match(await text(hoarder), /^HTTP\/1.1 408 /)
  t.ok((await answers).every((answer) => /^HTTP\/1.1 408 .*stopped arriving/s.test(answer)))

  const body = JSON.stringify(reviewOfKeys({ warn: 'é'.repeat(400) }))
  const trickle = await beginReview(server, Buffer.byteLength(body), '')
  for (const byte of Buffer.from(body)) await new Promise((resolve) => trickle.write(Buffer.of(byte), resolve))
  t.match(String(await once(trickle, 'data')), `It holds ${'é'.repeat(400)}.`, 'a body may come byte by byte')

  const unused = connect({ host: '127.0.0.1', port: server.port, ca: server.ca }).on('error', () => undefined)
  await once(unused, 'secureConnect')
  t.equal(await server.stop(), 0, 'open connections do not hold up the exit')
})

t.test('many large reviews at once fit the memory limit', { skip: !existsSync('/proc/self/status') }, async (t) => {
  const server = await startServer(t, { args: KEY_POLICY_ARGS, nodeArgs: CHART_NODE_ARGS })
  const answers = await Promise.all(largeBodies().map((body) => server.send('/validate', body)))
  t.ok(answers.every(({ status, body }) => status === 200 && body.includes('It holds')))
  const peak = Number(/VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${server.process.pid}/status`, 'utf8'))[1]) * 1024
  t.ok(peak < CHART_MEMORY_LIMIT_BYTES, `the peak is ${Math.round(peak / MIB)} MiB`)
})

t.test('objects built to exhaust the budget are answered, and do not starve the others', async (t) => {
  const quadratic = `apiVersion: portcullis/v1
kind: Policy
metadata: { name: quadratic }
spec:
  summary: Compares every container with every other.
  kinds: [Pod]
  rules:
    - name: pairs
      action: deny
      when: podSpec.containers.exists(a, podSpec.containers.exists(b, a.name == b.image))
      message: Never shown.
`
  const server = await startServer(t, { args: ['--policies', t.testdir({ 'quadratic.yaml': quadratic })] })
  const [pod, ingress] = costlyObjects()

  let answered = 0
  const costly = times(8, (n) => server.review('/validate', reviewOf(n % 2 ? ingress : pod)).finally(() => answered++))
  await Promise.race(costly)
  t.ok(await isAdmitted(server))
  t.ok(answered < 6, `a small review overtakes the queue: ${answered} of 8 were answered before it`)
  const [podAnswer] = await Promise.all(costly)
  t.match(podAnswer.warnings.join(), /\[quadratic\]: Rule pairs failed to run: .*budget|too costly to judge in full/)
  const bucket = (le) => server.metric('portcullis_review_duration_seconds_bucket', { le })
  t.equal(await bucket('10'), await bucket('+Inf'), "each is within the API server's default timeout")
})
