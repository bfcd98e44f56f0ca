// Gateway API and Ingress as their specifications have them, where no real proxy in these tests follows those.
import t from 'tap'
import { hostnamesCovering } from '#dist/routing/gateway/hostnames.js'
import {
  backend,
  brief,
  GATEWAY_API,
  gateway,
  grant,
  ingress,
  ingressClass,
  object,
  route,
  routeOf,
  service,
  siteOf,
  withDefaults,
} from './objects.js'

const SERVICES = ['one', 'two'].map((name) => service(`shop/${name}`))
const HTTP = { name: 'http', protocol: 'HTTP', port: 80 }
const HTTPS = { name: 'https', protocol: 'HTTPS', port: 443, tls: { certificateRefs: [{ name: 'tls' }] } }
const PARENT = [{ name: 'edge' }]
const to = (name, rest) => ({ name, port: 80, ...rest })
const rule = (name, match, rest) => ({ matches: match && [match], backendRefs: [to(name)], ...rest })
const prefix = (value, rest) => ({ path: { value }, ...rest })
const pattern = (value) => ({ path: { type: 'RegularExpression', value } })
const routeWith = (name, rules, spec, options) => route(`shop/${name}`, { parentRefs: PARENT, rules, ...spec }, options)
const siteWith = (objects, listeners = [HTTP, HTTPS], spec = {}) =>
  siteOf([gateway('shop/edge', listeners, spec), ...SERVICES, ...objects])
const ending = (objects, url, options) => brief(routeOf(siteWith(objects), url, options))

t.test('precedence among rules', async (t) => {
  const request = ['http://a.test/api/x?v=2', { method: 'POST', headers: { beta: 'yes' } }]
  const header = { headers: [{ name: 'Beta', value: 'yes' }] }
  const query = { queryParams: [{ name: 'v', value: '2' }] }
  const descending = [
    { path: { type: 'Exact', value: '/api/x' } },
    prefix('/api/x'),
    prefix('/api', { method: 'POST' }),
    prefix('/api', header),
    prefix('/api', query),
    prefix('/api'),
  ]
  for (const [n, loser] of descending.slice(1).entries()) {
    t.equal(
      ending([routeWith('a', [rule('two', loser), rule('one', descending[n])])], ...request),
      'one /api/x?v=2',
      JSON.stringify(loser),
    )
  }
  const old = { created: '2020-01-01T00:00:00Z' }
  t.equal(
    ending([routeWith('a', [rule('two')]), routeWith('b', [rule('one')], {}, old)], 'http://a.test/'),
    'one /',
    'the older route',
  )
  t.equal(
    ending([routeWith('b', [rule('two')]), routeWith('a', [rule('one')])], 'http://a.test/'),
    'one /',
    'then the first by name',
  )
})

t.test('a regular expression is told only where implementations agree', async (t) => {
  const alone = [routeWith('a', [rule('one', pattern('/v[0-9]+'))])]
  t.equal(ending(alone, 'http://a.test/v12'), 'one /v12')
  t.equal(ending(alone, 'http://a.test/x'), '404')
  t.equal(ending(alone, 'http://a.test/x/v12'), 'unknown', 'not where it matches only a part')
  t.equal(ending([...alone, routeWith('b', [rule('two')])], 'http://a.test/v12'), 'unknown', 'nor beside a prefix')
})

t.test('backends', async (t) => {
  const shares = (backendRefs) => routeOf(siteWith([routeWith('a', [{ backendRefs }])]), 'http://a.test/')
  t.match(shares([to('one', { weight: 9 }), to('gone')]), {
    outcome: 'backend',
    backends: [
      { weight: 9, status: undefined },
      { weight: 1, status: 500 },
    ],
  })
  t.equal(brief(shares([to('one', { kind: 'Pod' })])), '500')
  t.equal(brief(shares([to('one', { group: 'example.com', kind: 'Bucket' })])), 'unknown')

  const spec = {
    targetRefs: [{ kind: 'Service', name: 'one' }],
    validation: { caCertificateRefs: [{ kind: 'ConfigMap', name: 'ca' }] },
  }
  const secured = (data) => [
    routeWith('a', [rule('one')]),
    object(GATEWAY_API, 'BackendTLSPolicy', 'shop/one', { spec }),
    object('v1', 'ConfigMap', 'shop/ca', { data }),
  ]
  t.equal(ending(secured({ 'ca.crt': 'x' }), 'http://a.test/'), 'one /')
  t.equal(ending(secured({}), 'http://a.test/'), '500', 'a BackendTLSPolicy without its CA')
})

t.test('filters', async (t) => {
  const filtered = (filter) =>
    routeOf(siteWith([routeWith('a', [rule('one', undefined, { filters: [filter] })])]), 'http://a.test/')
  t.match(filtered({ type: 'ExtensionRef', extensionRef: { group: 'example.com', kind: 'Any', name: 'a' } }), {
    outcome: 'unknown',
    backends: [{ name: 'one' }],
  })
  t.same(filtered({ type: 'ExternalAuth', externalAuth: {} }).guards, ['external-auth'])

  const site = (requestRedirect) =>
    siteWith([routeWith('a', [{ filters: [{ type: 'RequestRedirect', requestRedirect }] }])], [{ ...HTTP, port: 8080 }])
  t.equal(
    routeOf(site({ hostname: 'b.test' }), 'http://a.test:8080/x?y').location,
    'http://b.test:8080/x?y',
    'a redirect keeps the port',
  )
  t.equal(
    routeOf(site({ scheme: 'https' }), 'http://a.test:8080/x').location,
    'https://a.test/x',
    'unless it names a scheme',
  )
  t.match(routeOf(site({ scheme: 'http', port: 8080 }), 'http://a.test:8080/').steps.at(-1), {
    state: 'fails',
    text: /never end/,
  })
})

t.test('listeners', async (t) => {
  const plain = [routeWith('a', [rule('one')])]
  t.equal(ending(plain, 'http://a.test:81/'), 'closed')
  t.equal(
    brief(routeOf(siteWith(plain, [HTTP, { name: 'raw', protocol: 'TCP', port: 80 }]), 'http://a.test/')),
    'closed',
    'a conflict with TCP',
  )

  const foreign = [{ ...HTTPS, tls: { certificateRefs: [{ name: 'tls', namespace: 'pki' }] } }]
  t.equal(brief(routeOf(siteWith(plain, foreign), 'https://a.test/')), 'closed', 'a certificate without a grant')
  t.equal(
    brief(
      routeOf(
        siteWith([...plain, grant('pki/a', { kind: 'Gateway', namespace: 'shop' }, { kind: 'Secret' })], foreign),
        'https://a.test/',
      ),
    ),
    'one /',
  )

  const tls = { frontend: { default: { validation: { caCertificateRefs: [] } } } }
  t.same(routeOf(siteWith(plain, [HTTPS], { tls }), 'https://a.test/').guards, ['client-certificate'])

  const selecting = [
    { ...HTTP, allowedRoutes: { namespaces: { from: 'Selector', selector: { matchLabels: { a: 'b' } } } } },
  ]
  t.equal(
    routeOf(siteWith(plain, selecting), 'http://a.test/').outcome,
    'unknown',
    'a selector for a namespace that is not in sight',
  )
})

t.test('ListenerSets, TLSRoutes and GRPCRoutes', async (t) => {
  const set = object(GATEWAY_API, 'ListenerSet', 'shop/more', {
    spec: { parentRef: PARENT[0], listeners: [{ ...HTTP, hostname: 'a.test' }] },
  })
  const objects = [set, routeWith('a', [rule('one')], { parentRefs: [{ kind: 'ListenerSet', name: 'more' }] })]
  t.equal(
    brief(routeOf(siteWith(objects, [HTTP], { allowedListeners: { namespaces: { from: 'Same' } } }), 'http://a.test/')),
    'one /',
  )
  const refused = routeOf(siteWith(objects, [HTTP]), 'http://a.test/')
  t.equal(brief(refused), '404')
  t.match(refused.steps[1].misses(), [{ text: /ListenerSet shop\/more is not among its allowedListeners/ }])

  const passing = [HTTPS, { name: 'db', protocol: 'TLS', port: 443, hostname: 'db.test', tls: { mode: 'Passthrough' } }]
  t.equal(
    brief(routeOf(siteWith([routeWith('db', [rule('two')], {}, { kind: 'TLSRoute' })], passing), 'https://db.test/x')),
    'two /x',
  )

  const grpc = [
    routeWith(
      'rpc',
      [
        rule('two', { method: { service: 'shop.Cart' } }),
        rule('one', { method: { service: 'shop.Cart', method: 'Add' } }),
      ],
      {},
      { kind: 'GRPCRoute' },
    ),
  ]
  t.same(
    ['/shop.Cart/Add', '/shop.Cart/List', '/shop.Till/Add'].map((path) => ending(grpc, `http://a.test${path}`)),
    ['one /shop.Cart/Add', 'two /shop.Cart/List', '404'],
  )
})

t.test('a route gets the defaults of its CRD, and keeps the core group', async (t) => {
  const [{ spec }] = withDefaults([
    route('shop/a', { parentRefs: [{ name: 'a' }, { group: '', kind: 'Service', name: 'b' }] }),
  ])
  t.strictSame(spec, {
    parentRefs: [
      { name: 'a', group: 'gateway.networking.k8s.io', kind: 'Gateway' },
      { group: '', kind: 'Service', name: 'b' },
    ],
    rules: [{ matches: [{ path: { type: 'PathPrefix', value: '/' } }] }],
  })
})

t.test('an Ingress of any other controller', async (t) => {
  const other = (id, host, paths, options) => ingress(`shop/${id}`, host, paths, { className: 'other', ...options })
  const ends = (ingresses, ...urls) => {
    const site = siteOf([ingressClass('other', 'example.com/proxy'), ...SERVICES, ...ingresses])
    return urls.map((url) => brief(routeOf(site, `http://${url}`)))
  }
  const paths = [
    ['Prefix', '/a/', 'one'],
    ['Exact', '/a', 'two'],
  ]
  t.same(ends([other('a', 'a.test', paths)], 'a.test/a', 'a.test/a/', 'a.test/ab'), ['two /a', 'one /a/', '404'])
  t.same(
    ends([other('a', '*.test', paths)], 'a.test/a', 'b.a.test/a'),
    ['two /a', '404'],
    'a wildcard covers one label',
  )
  t.same(ends([other('a', 'a.test', paths, { defaultBackend: backend('one') })], 'a.test/x'), ['one /x'])
  t.same(ends([other('a', 'a.test', [['ImplementationSpecific', '/a', 'one']])], 'a.test/a', 'a.test/ab', 'a.test/b'), [
    'one /a',
    'unknown',
    '404',
  ])
  t.same(
    ends([other('a', 'a.test', paths), other('b', 'a.test', [['Exact', '/a', 'one']])], 'a.test/a'),
    ['unknown'],
    'two equal paths',
  )
  t.same(
    ends([other('a', 'a.test', paths, { nginx: { 'rewrite-target': '/' } })], 'a.test/a'),
    ['two /a'],
    "ingress-nginx's annotations do nothing",
  )
  t.same(
    ends([other('a', 'a.test', paths, { annotations: { 'konghq.com/strip-path': 'true' } })], 'a.test/a'),
    ['unknown'],
    'its own may',
  )
})

t.test('the wildcards that cover a host are listed only as far as one could be valid', async (t) => {
  t.same(hostnamesCovering('a.b.test'), ['a.b.test', '*.b.test', '*.test', ''])
  t.equal(hostnamesCovering(`${'a.'.repeat(5000)}test`).length, 128)
})
