// The rules by which ingress-nginx makes servers and locations, as its source has them.
import t from 'tap'
import { backend, brief, controller, ingress, ingressClass, object, routeOf, service, siteOf } from './objects.js'

const HOST = 'shop.test'
const SERVICES = ['web', 'api', 'next'].map((name) => service(`shop/${name}`))
const OLD = '2020-01-01T00:00:00Z'
const TLS = [{ hosts: [HOST], secretName: 'tls' }]
const root = (options, name = 'web') => ingress(`shop/${name}`, HOST, [['Prefix', '/', name]], options)
const api = (path, options, type = 'Prefix') => ingress('shop/api', HOST, [[type, path, 'api']], options)
const canary = (nginx, path = '/') =>
  ingress('shop/next', HOST, [['Prefix', path, 'next']], { nginx: { canary: 'true', ...nginx } })
const siteWith = (ingresses, installation) => siteOf([...controller(installation), ...SERVICES, ...ingresses])

/** `answers` are by URL, or by a path on the host over plain HTTP. */
function ends(name, ingresses, answers, installation) {
  const site = siteWith(ingresses, installation)
  const answerFor = (url) => brief(routeOf(site, url.startsWith('/') ? `http://${HOST}${url}` : url))
  t.same(Object.fromEntries(Object.keys(answers).map((url) => [url, answerFor(url)])), answers, name)
}

for (const type of ['Prefix', 'ImplementationSpecific']) {
  ends(`${type} matches whole segments`, [api('/api', {}, type)], {
    '/api': 'api /api',
    '/api/x': 'api /api/x',
    '/apix': '404',
    '/API': '404',
  })
}
ends('Exact beats Prefix', [api('/a', {}, 'Exact'), ingress('shop/web', HOST, [['Prefix', '/a', 'web']])], {
  '/a': 'api /a',
  '/a/': 'web /a/',
})
ends('a path that ends in a slash gets it added', [api('/api/')], { '/api?x=1': `301 http://${HOST}/api/?x=1` })
ends('the older of two equal paths wins', [root({}), root({ created: OLD }, 'api')], { '/': 'api /' })
ends('of one age, the later by name', [root({}), root({}, 'api')], { '/': 'web /' })
ends(
  "a neighbour's pattern loosens every path",
  [api('/admin', {}, 'Exact'), root({ nginx: { 'use-regex': 'true' } })],
  {
    '/ADMIN.php': 'api /ADMIN.php',
  },
)
ends('a rewrite replaces the whole path', [api('/api', { nginx: { 'rewrite-target': '/' } })], {
  '/api/x/y?q=1': 'api /?q=1',
})
ends('also one that equals its prefix', [api('/api', { nginx: { 'rewrite-target': '/api' } })], {
  '/api/x': 'api /api',
  '/apix': 'api /apix',
})
ends('/a beside /a/ cannot be loaded', [api('/a'), ingress('shop/web', HOST, [['Prefix', '/a/', 'web']])], {
  '/a': 'unknown',
})
ends('a pattern that only PCRE reads', [api('/a++b', { nginx: { 'use-regex': 'true' } })], { '/aab': 'unknown' })
ends('a pattern that backtracks for ever', [api('/(a+)+$', { nginx: { 'use-regex': 'true' } })], {
  [`/${'a'.repeat(50)}b`]: 'unknown',
})

const anyHost = ingress('shop/next', undefined, [['Prefix', '/', 'next']])
ends(
  'a request never falls through to another server',
  [api('/api'), ingress('shop/web', '*.test', [['Prefix', '/', 'web']]), anyHost],
  {
    '/': '404',
    'http://blog.test/': 'web /',
    'http://a.blog.test/': 'next /',
  },
)
ends("a host's defaultBackend", [api('/api', { defaultBackend: backend('web') })], {
  '/x': 'web /x',
  'http://other.test/': '404',
})
ends('a catch-all', [api('/api'), ingress('shop/web', undefined, [], { defaultBackend: backend('web') })], {
  '/x': '404',
  'http://other.test/': 'web /',
})
ends(
  "the controller's default backend",
  [api('/api')],
  { '/x': 'web /x' },
  { flags: ['--default-backend-service=shop/web'] },
)
ends('an alias', [root({ nginx: { 'server-alias': 'a.test,b.test' } })], { 'http://b.test/': 'web /' })
ends('www', [root({ nginx: { 'from-to-www-redirect': 'true' } })], {
  'http://www.shop.test/a/': `308 http://${HOST}/a`,
})
ends('app-root', [root({ nginx: { 'app-root': '/home' } })], { '/': `302 http://${HOST}/home`, '/x': 'web /x' })
ends('a missing Service', [ingress('shop/a', HOST, [['Prefix', '/', 'gone']])], { '/': '503' })

ends("any Ingress's TLS redirects the whole host", [root({ tls: TLS }), api('/api')], {
  '/api/': `308 https://${HOST}/api`,
  '/a?b=1': `308 https://${HOST}/a?b=1`,
  [`https://${HOST}/api`]: 'api /api',
})
ends('unless one opts out', [root({ tls: TLS }), api('/api', { nginx: { 'ssl-redirect': 'false' } })], {
  '/api': 'api /api',
})
ends('or the ConfigMap does', [root({ tls: TLS })], { '/': 'web /' }, { settings: { 'ssl-redirect': 'false' } })
ends('a challenge is spared', [root({ tls: TLS }), api('/.well-known/acme-challenge/x')], {
  '/.well-known/acme-challenge/x': 'api /.well-known/acme-challenge/x',
})
ends('a forced redirect', [root({ nginx: { 'force-ssl-redirect': 'true', 'preserve-trailing-slash': 'true' } })], {
  '/a/': `308 https://${HOST}/a/`,
})
ends('a redirect of its own comes first', [root({ tls: TLS, nginx: { 'temporal-redirect': 'https://other.test/' } })], {
  '/': '302 https://other.test/',
})
ends(
  'passthrough ignores the paths',
  [root({ nginx: { 'ssl-passthrough': 'true' } }), api('/api')],
  { [`https://${HOST}/api`]: 'web /api' },
  {
    flags: ['--enable-ssl-passthrough'],
  },
)

const SNIPPET = { nginx: { 'configuration-snippet': 'return 403;' } }
const ALLOWING = { settings: { 'allow-snippet-annotations': 'true', 'annotations-risk-level': 'Critical' } }
ends(
  'a snippet hides the end of its own paths',
  [root({}), api('/api', SNIPPET)],
  { '/api': 'unknown', '/': 'web /' },
  ALLOWING,
)
ends(
  'a server-snippet of all',
  [root({}), api('/api', { nginx: { 'server-snippet': 'return 403;' } })],
  { '/': 'unknown' },
  ALLOWING,
)
ends('by default, an Ingress with a snippet is left out', [root({}), api('/api', SNIPPET)], { '/api': 'web /api' })

t.test('with no controller in sight, a snippet may be allowed', async (t) => {
  const site = siteOf([ingressClass('nginx', 'k8s.io/ingress-nginx'), ...SERVICES, root(SNIPPET)])
  t.equal(routeOf(site, `http://${HOST}/`).outcome, 'unknown')
})

t.test('a canary', async (t) => {
  const shares = (nginx, headers) =>
    routeOf(siteWith([root({}), canary(nginx)]), `http://${HOST}/`, { headers }).backends.map(
      ({ name, weight }) => `${name} ${weight}`,
    )
  const BY_ALL = { 'canary-by-header': 'X-Next', 'canary-by-cookie': 'next', 'canary-weight': '10' }
  t.same(shares(BY_ALL), ['web 90', 'next 10'])
  t.same(shares({ 'canary-weight': '1', 'canary-weight-total': '1000' }), ['web 999', 'next 1'])
  t.same(shares({ 'canary-weight': '0' }), ['web 1'])
  t.same(shares(BY_ALL, { 'x-next': 'always', cookie: 'next=never' }), ['next 1'], 'the header comes before the cookie')
  t.same(
    shares(BY_ALL, { 'x-next': 'maybe', cookie: 'a=b; next=never' }),
    ['web 1'],
    'and the cookie before the weight',
  )
  t.same(shares({ ...BY_ALL, 'canary-by-header-value': 'v2' }, { 'x-next': 'never' }), ['web 90', 'next 10'])
  t.same(shares({ ...BY_ALL, 'canary-by-header-pattern': '^v[2-9]' }, { 'x-next': 'v3' }), ['next 1'])

  const lone = routeOf(siteWith([root({}), canary({ 'canary-weight': '100' }, '/beta')]), `http://${HOST}/beta`)
  t.equal(brief(lone), 'web /beta', 'needs a primary with its path')
  t.match(lone.steps.find(({ hop }) => hop === 'rule').misses(), [
    { text: /it is a canary, and no other Ingress has that path/ },
  ])
})

t.test('access controls', async (t) => {
  const PASSWORD = { 'auth-type': 'basic', 'auth-secret': 'users' }
  const guardsAt = (url, ingresses, installation) => routeOf(siteWith(ingresses, installation), url).guards ?? []
  const all = { ...PASSWORD, 'auth-url': 'http://auth.test/', 'allowlist-source-range': '10.0.0.0/8', 'limit-rps': '5' }
  t.same(guardsAt(`http://${HOST}/api`, [root({}), api('/api', { nginx: all })]), [
    'source-range',
    'basic-auth',
    'external-auth',
    'rate-limit',
  ])
  t.same(guardsAt(`http://${HOST}/`, [root({}), api('/api', { nginx: all })]), [], 'belong to a location')
  t.same(
    guardsAt(`https://${HOST}/`, [root({}), api('/api', { nginx: { 'auth-tls-secret': 'shop/ca' } })]),
    ['client-certificate'],
    'or to the host',
  )
  const everywhere = { settings: { 'global-auth-url': 'http://auth.test/', 'whitelist-source-range': '10.0.0.0/8' } }
  t.same(guardsAt(`http://${HOST}/`, [root({})], everywhere), ['source-range', 'external-auth'], 'or to the ConfigMap')
  const exempt = { 'enable-global-auth': 'false', 'whitelist-source-range': '0.0.0.0/0' }
  t.same(guardsAt(`http://${HOST}/`, [root({ nginx: exempt })], everywhere), [], 'which an Ingress can opt out of')

  const otherSecret = object('v1', 'Secret', 'shop/other')
  t.equal(
    brief(routeOf(siteWith([root({ nginx: PASSWORD }), otherSecret]), `http://${HOST}/`)),
    '503',
    'a missing Secret closes the path',
  )
})

t.test("a request's headers go with it through redirects, so a loop behind a balancer shows", async (t) => {
  const secure = root({ nginx: { 'force-ssl-redirect': 'true' } })
  const site = siteOf([...controller({ settings: { 'use-forwarded-headers': 'true' } }), ...SERVICES, secure])
  const lastStep = (headers) => routeOf(site, `http://${HOST}/`, { headers }).steps.at(-1).text
  t.match(lastStep({ 'x-forwarded-proto': 'http' }), 'never end')
  t.notMatch(lastStep({}), 'never end')
})
