import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import t from 'tap'
import { controller, ingress, service } from '../routing/objects.js'
import { CAREFUL, CLASSES, converted, GATEWAY, reclassed, SERVICES, traefik } from '../routing/sites.js'
import { runPortcullis } from '../support/run-portcullis.js'

const EXAMPLE = fileURLToPath(new URL('../../examples/migration', import.meta.url))
const BASE = [...CLASSES, GATEWAY, ...SERVICES.map((name) => service(`shop/${name}`))]
const ROOT = [['Prefix', '/', 'web']]
const SIGN_IN = { 'auth-url': 'https://auth.test/' }

function compare(t, objects, ...args) {
  const state = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [...BASE, ...objects] })
  return runPortcullis(['compare', ...args, '--state', join(t.testdir({ 'state.json': state }), 'state.json')])
}

t.test('lost protection comes first, in words', async (t) => {
  const { code, stdout } = await runPortcullis(['compare', 'nginx', 'shop/public', '--state', EXAMPLE])
  t.equal(code, 1)
  t.match(stdout, /LOST PROTECTION[^]*OTHER CHANGES[^]*NOT COMPARED\n.*Timeouts and sizes \(1\)/)
  t.match(
    stdout,
    'https://shop.example.com/admin.php reached shop/admin behind a password; it would reach shop/web without one.',
  )
})

t.test('the JSON has each request with both routes', async (t) => {
  const { report } = await runPortcullis(['compare', 'nginx', 'shop/public', '--state', EXAMPLE, '-o', 'json'])
  t.match(
    report.differences.find(({ url }) => url.endsWith('/ADMIN')),
    {
      kind: 'protection',
      source: 'Ingress shop/admin',
      from: { via: 'nginx', outcome: 'backend', guards: ['basic-auth'], backends: [{ name: 'admin' }] },
      to: { via: 'shop/public', outcome: 'backend', guards: { length: 0 }, backends: [{ name: 'web' }] },
    },
  )
})

t.test('a careful move exits 0', async (t) => {
  const { code, stdout } = await compare(
    t,
    [...CAREFUL.old, ...CAREFUL.middlewares, ...CAREFUL.routes],
    'nginx',
    'shop/public',
  )
  t.equal(code, 0)
  t.match(stdout, /No answer would change\.\n$/)
})

t.test('500 Ingresses give a report of a few screens', async (t) => {
  const old = Array.from({ length: 500 }, (_, n) => ingress(`shop/app${n}`, `app${n}.test`, ROOT, { nginx: SIGN_IN }))
  const { stdout } = await compare(t, [...old, ...old.map((one) => reclassed(one))], 'nginx', 'traefik')
  t.match(stdout, /would lose an external sign-in \(2,000 requests\)[^]*, and 465 more\./)
  t.ok(stdout.split('\n').length < 40)
})

t.test('where Traefik serves the same class, that class names both', async (t) => {
  const old = ingress('shop/web', 'a.test', ROOT, { nginx: { 'denylist-source-range': '10.0.0.0/8' } })
  const objects = [old, traefik(['--providers.kubernetesingressnginx'])]
  for (const [title, more] of Object.entries({ 'side by side': controller(), 'without the old controller': [] })) {
    await t.test(title, async (t) => {
      const { stdout } = await compare(t, [...objects, ...more], 'nginx', 'nginx')
      t.match(stdout, /^From .*ingress-nginx.* to .*Traefik 3\.7\.1[^]*would lose a list of refused addresses/)
    })
  }
})

t.test('what cannot be told is said, and is no difference', async (t) => {
  const old = ingress('shop/web', 'a.test', ROOT, { nginx: { 'configuration-snippet': 'return 403;' } })
  const { code, report } = await compare(t, [old, reclassed(old, {})], 'nginx', 'traefik', '-o', 'json')
  t.equal(code, 0)
  t.match(report.notCompared, [{ reason: /configuration-snippet of Ingress shop\/web/, urls: ['https://a.test/'] }])
})

t.test('the last line counts what was not compared', async (t) => {
  const old = ingress('shop/web', 'a.test', ROOT, { nginx: { 'configuration-snippet': 'return 403;' } })
  t.match(
    (await compare(t, [old, reclassed(old, {})], 'nginx', 'traefik')).stdout,
    /and 4 answers could not be compared\.\n$/,
  )
})

t.test('where either control will do, one may go', async (t) => {
  const old = ingress('shop/web', 'a.test', ROOT, {
    nginx: { ...SIGN_IN, 'allowlist-source-range': '10.0.0.0/8', satisfy: 'any' },
  })
  const moved = reclassed(old, { 'traefik.ingress.kubernetes.io/router.middlewares': 'shop-sign-in@kubernetescrd' })
  t.equal((await compare(t, [old, moved, ...CAREFUL.middlewares], 'nginx', 'traefik')).code, 0)
})

t.test('a lost route and a lost certificate', async (t) => {
  const tls = [{ hosts: ['a.test'], secretName: 'tls' }]
  const old = ingress('shop/web', 'a.test', ROOT, { tls })
  const bare = reclassed(ingress('shop/web', 'a.test', ROOT))
  await t.test('an Ingress without tls', async (t) => {
    t.match(
      (await compare(t, [old, bare], 'nginx', 'traefik')).stdout,
      /LOST ROUTES\n\n.*a certificate that browsers refuse/,
    )
  })
  await t.test('a route for HTTPS alone', async (t) => {
    const { stdout } = await compare(t, [old, converted(old)], 'nginx', 'shop/public')
    t.match(stdout, 'http://a.test/ got 308 to https://a.test; it would get 404.')
  })
})

t.test('FROM alone lists what each Ingress relies on', async (t) => {
  const objects = [
    ...controller({ settings: { 'global-auth-url': 'https://auth.test/' } }),
    ...CAREFUL.old,
    ingress('shop/bare', 'b.test', ROOT),
  ]
  const { code, report } = await compare(t, objects, 'nginx', '-o', 'json')
  t.equal(code, 0)
  const topics = Object.fromEntries(
    report.ingresses.map(({ name, reliances }) => [name, reliances.map(({ topic }) => topic)]),
  )
  t.same(topics.bare, [])
  t.same(topics['store-admin'], ['Password', 'Rate limit or firewall', 'Redirect to HTTPS'])
  t.same(report.controller, [{ topic: 'External sign-in', causes: ['global-auth-url'] }])
})

t.test("a user's text stays text", async (t) => {
  const old = ingress('shop/web', 'a.test', ROOT, { nginx: { 'permanent-redirect': 'https://b.test/' } })
  const { stdout } = await compare(
    t,
    [old, reclassed(ingress('shop/\u001b[2Jweb', 'a.test', ROOT))],
    'nginx',
    'traefik',
  )
  t.match(stdout, 'no longer be redirected')
  t.notMatch(stdout, '\u001b')
})

for (const [args, message] of [
  [['ngnix'], /Did you mean "nginx"/],
  [['nginx', 'public'], /Did you mean "shop\/public"/],
  [['nginx', 'nginx'], /are both IngressClass nginx/],
  [['shop/public'], /Name a TO/],
]) {
  t.test(`compare ${args.join(' ')} is bad input`, async (t) => {
    t.match(await compare(t, [], ...args), { code: 2, stdout: /^$/, stderr: message })
  })
}
