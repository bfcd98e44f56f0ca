// Answers that a healthy API server does not give on demand.
import { once } from 'node:events'
import { createServer } from 'node:http'
import t from 'tap'
import { Unknown } from '#dist/cel/values.js'
import { ApiClient } from '#dist/api/api-client.js'
import { LiveCluster } from '#dist/cluster/live-cluster.js'
import { listedView } from '#dist/cluster/listed-view.js'
import { TIMING } from '#dist/cluster/watch-timing.js'
import { CONFIG_MAP, configMap, needsOf, recordingLog } from '../support/cluster-needs.js'
import { eventually } from '../support/eventually.js'

const needs = needsOf([CONFIG_MAP])
const listOf = (names, metadata) =>
  JSON.stringify({ metadata: { resourceVersion: '1', ...metadata }, items: names.map((name) => configMap('a', name)) })
const event = (type, object) => `${JSON.stringify({ type, object })}\n`
const namesIn = (view) => view.list(CONFIG_MAP).map(({ metadata }) => metadata.name)

/** `list` and `watch` are called with the response and the number of earlier calls. */
async function fakeServer(
  t,
  { list = (response) => response.end(listOf(['one'])), watch = (response) => response.flushHeaders() },
) {
  const calls = { list: [], watch: [] }
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1')
    if (pathname === '/version') return response.end('{"gitVersion": "v1.31.4-eks-2d5f260"}')
    const [answer, earlier] = searchParams.has('watch') ? [watch, calls.watch] : [list, calls.list]
    answer(response, earlier.push({ at: performance.now(), ...Object.fromEntries(searchParams) }) - 1)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  const credentials = { server: `http://127.0.0.1:${server.address().port}`, tls: {}, headers: {} }
  return { client: await ApiClient.open(async () => credentials), calls }
}

async function follow(t, behaviour, timing) {
  const { client, calls } = await fakeServer(t, behaviour)
  const log = recordingLog()
  const cluster = new LiveCluster(client, needs, { log, timing: { ...TIMING, firstRetryMs: 10, ...timing } })
  t.teardown(() => cluster.stop())
  await cluster.synced
  return { view: cluster.view, cluster, calls, log }
}

t.test('a watch resumes from its last bookmark', async (t) => {
  const bookmark = event('BOOKMARK', { metadata: { resourceVersion: '77' } })
  const { view, calls } = await follow(t, {
    watch: (response, n) => (n === 0 ? response.end(bookmark) : response.flushHeaders()),
  })
  await eventually('it watches again', () => calls.watch.length === 2)
  t.has(calls.watch, [{ resourceVersion: '1', allowWatchBookmarks: 'true' }, { resourceVersion: '77' }])
  t.strictSame([namesIn(view), view.version()], [['one'], '1.31.4'])
})

t.test('a server that ends every watch at once is asked ever less often, and is not believed', async (t) => {
  const { calls, log } = await follow(t, { watch: (response) => response.end() }, { graceMs: 300 })
  await eventually('seven watches were tried', () => calls.watch.length >= 7)
  t.ok(calls.watch[6].at - calls.watch[5].at > 200)
  t.has(
    log.lines.find(({ level }) => level === 'warn'),
    { reason: 'the watch keeps ending' },
  )
})

t.test('a broken line ends the watch, and the next one takes up before it', async (t) => {
  const added = (name, resourceVersion) => event('ADDED', { metadata: { name, namespace: 'a', resourceVersion } })
  const { view, calls } = await follow(t, {
    watch: (response, n) => response.write(n === 0 ? `${added('two', '2')}{"type": "ADD\n` : added('three', '3')),
  })
  await eventually('all are seen', () => namesIn(view).length === 3)
  t.equal(calls.watch[1].resourceVersion, '2')
})

t.test('a watch that outstays its timeout in silence is replaced', async (t) => {
  const { calls } = await follow(t, {}, { watchMs: 1000, heartbeatMs: 500 })
  await eventually('it watches again', () => calls.watch.length > 1)
  t.equal(calls.watch[0].timeoutSeconds, '1')
})

for (const [fault, status, body, reason] of [
  ['a 500', 500, '{"message": "etcd is down"}', /etcd is down/],
  ["a proxy's error page", 502, '<html>', /HTTP status 502/],
  ['a login page', 200, '<html>hunter2', /: the answer is not a JSON object$/],
  ['an empty object', 200, '{}', /not a list/],
]) {
  t.test(`${fault} in place of a list leaves the kind unknown until it is mended`, async (t) => {
    let isMended = false
    const list = (response) => (isMended ? response.end(listOf(['one'])) : response.writeHead(status).end(body))
    const { view } = await follow(t, { list }, { lastRetryMs: 100 })
    t.type(view.list(CONFIG_MAP), Unknown)
    t.match(view.list(CONFIG_MAP).message, reason)
    isMended = true
    await eventually('it is listed', () => namesIn(view).length === 1)
  })
}

t.test('a listing that expires between pages starts again, and keeps nothing of the first', async (t) => {
  const answers = [
    [200, listOf(['deleted'], { continue: 'next' })],
    [410, '{}'],
    [200, listOf(['one'])],
  ]
  const { view, calls } = await follow(t, {
    list: (response, n) => response.writeHead(answers[n][0]).end(answers[n][1]),
  })
  t.strictSame(await eventually('it is listed', () => namesIn(view)), ['one'])
  t.strictSame(
    calls.list.map((call) => call.continue),
    [undefined, 'next', undefined],
  )
})

t.test('a new listing that outlasts the grace is unknown meanwhile, and whole at its end', async (t) => {
  let lastPage
  const list = (response, n) => {
    if (n === 2) lastPage = response
    else response.end(n === 0 ? listOf(['old']) : listOf(['first'], { continue: 'next' }))
  }
  const watch = (response, n) => (n === 0 ? response.end(event('ERROR', { code: 410 })) : response.flushHeaders())
  const { view } = await follow(t, { list, watch }, { graceMs: 500 })
  await eventually('it is unknown', () => lastPage && view.get(CONFIG_MAP, 'a', 'old') instanceof Unknown)
  lastPage.end(listOf(['last']))
  t.strictSame(await eventually('it is listed', () => namesIn(view)), ['first', 'last'])
})

t.test('pages of large objects are short', async (t) => {
  const large = { ...configMap('a', 'large'), data: { text: 'x'.repeat(600_000) } }
  const first = JSON.stringify({ metadata: { continue: 'next' }, items: [large] })
  const { calls } = await follow(t, { list: (response, n) => response.end(n === 0 ? first : listOf([])) })
  t.equal(calls.list[1].limit, '2')
})

t.test('a reload waits out a failed listing while the old view still knows the kind', async (t) => {
  const list = (response, n) => (n === 1 ? response.writeHead(429).end() : response.end(listOf(['one'])))
  const { cluster } = await follow(t, { list })
  t.strictSame(namesIn(await cluster.reconfigure({ needs })), ['one'])
})

t.test('a reload lists again only if the needs or the libraries have changed', async (t) => {
  const { cluster, calls } = await follow(t, {})
  const reload = (changes) => cluster.reconfigure({ needs: { ...needs, indexDigest: 'a', ...changes } })
  const view = await reload()
  t.equal(await reload(), view)
  t.equal(calls.list.length, 2)
  const edited = await reload({ indexDigest: 'b' })
  t.not(edited, view)
  t.not(await reload({ indexDigest: 'b', wholeKinds: [] }), edited)
})

t.test('a single listing rides out throttling, and fails if the connection keeps breaking', async (t) => {
  const throttled = await fakeServer(t, {
    list: (response, n) => (n === 0 ? response.writeHead(429).end() : response.end(listOf(['one']))),
  })
  const { store, unread } = await listedView(throttled.client, needs, { namespaces: [] })
  t.strictSame([namesIn(store), unread], [['one'], []])
  const broken = await fakeServer(t, { list: (response) => response.destroy() })
  await t.rejects(listedView(broken.client, needs, { namespaces: [] }), /cannot read the cluster at http:\/\/127/)
})
