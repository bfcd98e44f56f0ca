// An API server that is overloaded or broken for some paths, which a healthy one is not on demand.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import t from 'tap'
import { ApiClient } from '#dist/api/api-client.js'
import { LiveCluster } from '#dist/cluster/live-cluster.js'
import { retryAfterMs } from '#dist/api/retry-after.js'
import { CONFIG_MAP, configMap, needsOf, recordingLog } from '../support/cluster-needs.js'
import { eventually } from '../support/eventually.js'
import { folderWith, pod, policy } from '../support/inline-policies.js'
import { runPortcullis } from '../support/run-portcullis.js'

const CONFIG_MAPS = '/api/v1/configmaps'
const policies = folderWith({
  'settings.yaml': policy('settings', { kinds: ['ConfigMap'] }, { action: 'deny' }),
  'nodes.yaml': policy('nodes', { kinds: ['Service'] }, { action: 'warn', when: "size(cluster.list('Node')) > 0" }),
})

/** `refuse` is given each request's URL, and gives the status and headers of a refusal, or nothing. */
async function serve(t, refuse) {
  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1')
    const refusal = refuse(url)
    if (refusal) return response.writeHead(...refusal).end('{"message": "not now"}')
    if (url.searchParams.has('watch')) return response.flushHeaders()
    const page = url.searchParams.get('continue') ?? 'first'
    const list = { items: [configMap('shop', page)], metadata: { continue: page === 'first' ? 'second' : '' } }
    response.end(JSON.stringify(url.pathname.endsWith('/configmaps') ? list : { items: [], gitVersion: 'v1.34.0' }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  const url = `http://127.0.0.1:${server.address().port}`
  const config = {
    'current-context': 'a',
    clusters: [{ name: 'a', cluster: { server: url } }],
    contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
  }
  const folder = folderWith({ config, 'pod.yaml': pod() })
  const run = (...args) =>
    runPortcullis([...args, '--kubeconfig', join(folder, 'config'), '--no-bundled', '--policies', policies])
  return { url, run, manifest: join(folder, 'pod.yaml') }
}

/** Refuses the second page until the time that it named has passed, and counts the refusals. */
function throttle() {
  let until
  const refuse = (url) => {
    if (url.searchParams.get('continue') !== 'second') return undefined
    until ??= Date.now() + 1900
    if (Date.now() >= until) return undefined
    refuse.count++
    return [429, { 'retry-after': '2' }]
  }
  return Object.assign(refuse, { count: 0 })
}

t.test('Retry-After is seconds, or a date by the clock of the server', async (t) => {
  const date = 'Sun, 06 Nov 1994 08:49:30 GMT'
  const wait = (statusCode, told) => retryAfterMs({ statusCode, headers: { date, 'retry-after': told } })
  t.equal(wait(429, '7'), 7000)
  t.equal(wait(503, 'Sun, 06 Nov 1994 08:49:37 GMT'), 7000)
  t.equal(wait(429, '0'), 1000)
  t.strictSame([wait(429, 'soon'), wait(429, undefined), wait(403, '7')], [undefined, undefined, undefined])
})

t.test('scan waits as told, and goes on with the same page', async (t) => {
  const refuse = throttle()
  const { code, report } = await (await serve(t, refuse)).run('scan', '-o', 'json')
  t.strictSame([code, report.findings.map(({ name }) => name), refuse.count], [1, ['first', 'second'], 1])
})

t.test("so does the webhook's view", async (t) => {
  const refuse = throttle()
  const { url } = await serve(t, refuse)
  const client = await ApiClient.open(async () => ({ server: url, tls: {}, headers: {} }))
  const cluster = new LiveCluster(client, needsOf([CONFIG_MAP]), { log: recordingLog() })
  t.teardown(() => cluster.stop())
  await eventually('both pages are read', () => cluster.view.list(CONFIG_MAP).length === 2)
  t.equal(refuse.count, 1)
})

t.test('what could not be read is an error, unless RBAC refused it', async (t) => {
  const forLong = [429, { 'retry-after': '3600' }]
  let refusals
  const { run, manifest } = await serve(t, ({ pathname }) => refusals[pathname])
  const outcome = (given, ...args) => ((refusals = given), run(...args))

  const throttled = await outcome({ [CONFIG_MAPS]: forLong }, 'scan')
  t.match(throttled, { code: 2, stdout: /: 1 error\./, stderr: /could not read ConfigMap: not now .*3600 s.*60 s/ })
  const broken = await outcome({ '/api/v1/nodes': [500] }, 'scan', '-o', 'json')
  t.match(broken, { code: 2, report: { summary: { denied: 2, errors: 1 }, unread: [{ what: 'Node', failed: true }] } })
  t.match(await outcome({ '/version': forLong }, 'scan'), { code: 2, stderr: /could not read the cluster's version/ })
  t.match(await outcome({ '/api/v1/namespaces/shop': forLong }, 'scan', '-n', 'shop'), {
    code: 2,
    stderr: /namespace shop/,
  })

  const proxied = await outcome({ [CONFIG_MAPS]: [403, { 'content-type': 'text/html' }] }, 'scan')
  t.match(proxied, { code: 2, stderr: /a proxy answered 403/ })

  const check = (given) => outcome(given, 'check', manifest, '-o', 'junit')
  t.match(await check({ '/api/v1/nodes': forLong }), { code: 2, stdout: /name="Node"><error / })
  t.match(await check({ '/api/v1/nodes': [403] }), { code: 0, stdout: /name="Node"><skipped / })
})
