import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import t from 'tap'
import { controller, ingress, service } from '../routing/objects.js'
import { readAccess } from '../support/cluster-objects.js'
import { skipWithoutControlPlane as skip, startControlPlane } from '../support/control-plane.js'
import { runPortcullis } from '../support/run-portcullis.js'

const EXAMPLE = fileURLToPath(new URL('../../examples/routes', import.meta.url))
const SHOP = [...controller(), service('shop/web'), ingress('shop/web', 'shop.example.com', [['Prefix', '/', 'web']])]
const stateOf = (t, items) =>
  join(t.testdir({ 'state.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) }), 'state.json')
const trace = (url, ...args) => runPortcullis(['trace', url, '--state', EXAMPLE, ...args])

t.test('a route that ends at a backend', async (t) => {
  const { code, report } = await trace('https://shop.example.com/api/cart?id=1', '-o', 'json')
  t.equal(code, 0)
  const [{ steps, ...route }] = report.routes
  const backends = [{ namespace: 'shop', name: 'api', port: 80, weight: 1 }]
  t.strictSame(route, { via: 'shop/public', outcome: 'backend', path: '/v2/cart', query: 'id=1', guards: [], backends })
  t.same(
    steps.map(({ hop }) => hop),
    ['entrance', 'listener', 'certificate', 'rule', 'rewrite', 'service', 'endpoints'],
  )
  t.match(steps[3].misses, [/rules\[0\]: PathPrefix \/, because the winner has a longer path/])
})

t.test('the hop that fails has its status and its findings', async (t) => {
  const { code, stdout } = await trace('https://blog.example.com')
  t.equal(code, 1)
  t.match(
    stdout,
    /FAILS rule .*\n.*Not taken: HTTPRoute blog\/blog .*\n.*\[route-parent\/namespace-not-allowed\][^]*Result: 404 Not Found/,
  )
})

t.test('an unknown host gets the nearest known ones', async (t) => {
  const { code, report } = await trace('https://shpo.example.org', '-o', 'json')
  t.equal(code, 1)
  t.equal(report.nearestHosts[0], 'shop.example.com')
})

t.test('a host behind two entries', async (t) => {
  const args = ['--state', stateOf(t, SHOP), '-o', 'json']
  const both = await trace('http://shop.example.com/', ...args)
  t.same(
    both.report.routes.map(({ via, outcome }) => `${via} ${outcome}`),
    ['shop/public error', 'nginx backend'],
  )
  t.equal(both.code, 0, 'one that works is enough')
  t.match(await trace('http://shop.example.com/', ...args, '--via', 'shop/public'), { code: 1 })
  t.match((await trace('http://192.0.2.1/', ...args, '-H', 'Host: shop.example.com', '--via', 'nginx')).report.routes, [
    { outcome: 'backend' },
  ])
})

t.test('an Ingress that nothing serves is shown with its finding, as text', async (t) => {
  const stray = ingress('shop/blog', 'blog.test', [['Prefix', '/\u001b[2J', 'web']], { className: 'ngnix' })
  const served = ingress('shop/odd', 'odd.test', [['Prefix', '/\u001b[2J', 'web']])
  const state = stateOf(t, [...SHOP, stray, served])
  t.match(
    (await trace('http://blog.test/', '--state', state)).stdout,
    /Ingress shop\/blog is left out[^]*ingress-served\/unserved-class/,
  )
  t.match((await trace('http://odd.test/', '--state', state)).stdout, 'Prefix /\\u001b[2J, because')
})

t.test('bad input', async (t) => {
  const cases = [
    [['shop.example.com'], /Expected a URL that starts with http/],
    [['https://a.test', '-H', 'no colon'], /Expected 'Name: value'/],
    [['https://a.test', '-X', 'GET /'], /Expected a method/],
    [['https://a.test', '--via', 'public'], /Did you mean "shop\/public"/],
  ]
  for (const [args, stderr] of cases) t.match(await trace(...args), { code: 2, stdout: /^$/, stderr })
})

t.test('explain points to trace', async (t) => {
  t.match(await runPortcullis(['explain', 'https://shop.example.com/a?b']), {
    code: 0,
    stdout: "portcullis trace 'https://shop.example.com/a?b'",
  })
})

t.test('a live cluster without Gateway API', { skip }, async (t) => {
  const plane = await startControlPlane(t)
  for (const namespace of ['edge', 'shop']) await plane.createNamespace(namespace)
  await plane.apply(...SHOP, ...readAccess('reader', ['ingresses', 'ingressclasses', 'services']))
  const live = (kubeconfig) =>
    runPortcullis(['trace', 'http://shop.example.com', '-o', 'json'], { KUBECONFIG: kubeconfig })
  const as = async (account) =>
    plane.writeKubeconfig({ user: { token: await plane.serviceAccountToken('default', account) } })

  t.match(
    await live(plane.kubeconfig),
    { code: 1, report: { routes: [{ via: 'nginx', status: 503 }] } },
    'there, no endpoints are none',
  )
  t.match(await live(await as('reader')), {
    code: 0,
    stderr: /may not list .*EndpointSlice/,
    report: { routes: [{ outcome: 'backend' }] },
  })
  t.match(await live(await as('nobody')), { code: 2, stderr: /cannot read Ingress/ })
})
