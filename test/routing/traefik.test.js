// The model and the policies for Gateway API, against a real Traefik at a real API server.
import fc from 'fast-check'
import t from 'tap'
import { readSite } from '#dist/cli/read-site.js'
import { startControlPlane } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import { runPortcullis } from '../support/run-portcullis.js'
import { echoService, inOwnNetwork, installGatewayApi, SEED, send, startTraefik, tlsSecret } from './data-plane.js'
import { brief, gateway, gatewayClass, grant, object, route, routeOf, service, withDefaults } from './objects.js'

const SCENES = 24
const oneOf = fc.constantFrom
const maybe = (...values) => oneOf(undefined, ...values)
const mostly = (usual, ...others) =>
  fc.oneof({ weight: 3, arbitrary: oneOf(usual) }, { weight: 1, arbitrary: oneOf(...others) })
const path = (type, value) => ({ path: { type, value } })
const to = (name, rest) => ({ name, port: 80, ...rest })

// Traefik merges all Gateways, so each scene has a domain of its own, which is written DOMAIN here.
const admission = mostly(
  { namespaces: { from: 'All' } },
  undefined,
  { namespaces: { from: 'Selector', selector: { matchLabels: { public: 'yes' } } } },
  { namespaces: { from: 'All' }, kinds: [{ kind: 'GRPCRoute' }] },
  { kinds: [{ kind: 'TLSRoute' }] },
)
const certificate = mostly(
  { name: 'tls' },
  { name: 'gone' },
  { name: 'tls', namespace: 'shop' },
  { name: 'tls', namespace: 'blog' },
)
const listenerHost = oneOf('*.DOMAIN', '*.DOMAIN', 'a.DOMAIN')

const listeners = fc
  .record({
    plain: listenerHost,
    secure: listenerHost,
    first: admission,
    second: admission,
    third: admission,
    certificate,
  })
  .map(({ plain, secure, first, second, third, certificate }) => [
    { name: 'http', protocol: 'HTTP', port: 80, hostname: plain, allowedRoutes: first },
    {
      name: 'https',
      protocol: 'HTTPS',
      port: 443,
      hostname: secure,
      allowedRoutes: second,
      tls: { certificateRefs: [certificate] },
    },
    { name: 'deep', protocol: 'HTTP', port: 80, hostname: '*.b.DOMAIN', allowedRoutes: third },
  ])

const prefix = oneOf('/', '/api', '/api/', '/api/v2', '/app')
const conditions = mostly(
  {},
  { method: 'POST' },
  { headers: [{ name: 'X-Beta', value: 'yes' }] },
  { queryParams: [{ name: 'v', value: '2' }] },
)
const backendRefs = oneOf(
  [to('one')],
  [to('one')],
  [to('idle')],
  [to('two')],
  [to('gone')],
  [to('idle')],
  [to('one', { port: 8080 })],
  [to('one', { namespace: 'shop' })],
  [to('two', { namespace: 'shop' })],
  [to('gone', { weight: 0 }), to('two')],
)
const STRIP = { type: 'ReplacePrefixMatch', replacePrefixMatch: '/' }
const modifier = oneOf(
  STRIP,
  { type: 'ReplacePrefixMatch', replacePrefixMatch: '/new' },
  { type: 'ReplaceFullPath', replaceFullPath: '/page' },
)
const prefixMatch = fc.tuple(prefix, conditions).map(([value, rest]) => [{ ...path('PathPrefix', value), ...rest }])
const otherMatch = oneOf(
  [path('Exact', '/api')],
  [path('RegularExpression', '/v[0-9]')],
  [path('PathPrefix', '/api/*')],
)
const redirection = fc.record({
  scheme: maybe('https'),
  hostname: maybe('www.DOMAIN'),
  statusCode: maybe(301),
  path: fc.option(modifier, { nil: undefined }),
})
const rule = fc.oneof(
  fc.record({ matches: prefixMatch, backendRefs }),
  fc.record({ matches: otherMatch, backendRefs }),
  fc.record({
    matches: prefixMatch,
    backendRefs,
    filters: modifier.map((path) => [{ type: 'URLRewrite', urlRewrite: { path } }]),
  }),
  fc.record({
    matches: prefixMatch,
    filters: redirection.map((requestRedirect) => [{ type: 'RequestRedirect', requestRedirect }]),
  }),
)
const parent = mostly(
  {},
  { sectionName: 'http' },
  { sectionName: 'https' },
  { sectionName: 'web' },
  { port: 443 },
  { port: 8080 },
  { namespace: undefined },
)
const routes = fc.array(
  fc.record({
    namespace: oneOf('infra', 'shop', 'blog'),
    parent,
    hostnames: maybe(['a.DOMAIN'], ['*.DOMAIN'], ['DOMAIN'], ['x.b.DOMAIN', 'c.DOMAIN']),
    rules: fc.array(rule, { minLength: 1, maxLength: 3 }),
  }),
  { minLength: 2, maxLength: 3 },
)

function sceneObjects({ listeners, routes }, name) {
  const objects = [
    gateway(`infra/${name}`, listeners),
    ...routes.map(({ namespace, parent, ...spec }, n) =>
      route(`${namespace}/${name}-${n}`, { parentRefs: [{ name, namespace: 'infra', ...parent }], ...spec }),
    ),
  ]
  return JSON.parse(JSON.stringify(objects).replaceAll('DOMAIN', `${name}.test`))
}

const REQUESTS = ['http', 'https'].flatMap((scheme) =>
  ['a.', 'c.', 'x.b.', ''].flatMap((label) => [
    ...['/', '/api', '/api/', '/apix', '/API', '/api/v2/x', '/app/y?v=2'].map((target) => [
      `${scheme}://${label}DOMAIN${target}`,
      {},
    ]),
    [`${scheme}://${label}DOMAIN/api/v2`, { method: 'POST', headers: { 'x-beta': 'yes' } }],
  ]),
)

const OPEN = { protocol: 'HTTP', port: 80, allowedRoutes: { namespaces: { from: 'All' } } }
const WILD = [{ name: 'wild', hostname: '*.DOMAIN', ...OPEN }]
const routeWith = (hostnames, rules, parent = {}) => ({ namespace: 'infra', parent, hostnames, rules })
const ruleTo = (name, value, rest) => ({
  matches: [{ ...path('PathPrefix', value), ...rest }],
  backendRefs: [to(name)],
})

/** Each is [what Traefik does, listeners, routes, the specification's answer, Traefik's], for POST /api/v2/x on host a. */
const DEPARTURES = [
  [
    'a less specific listener answers too',
    [...WILD, { name: 'own', hostname: 'a.DOMAIN', ...OPEN }],
    [routeWith(undefined, [ruleTo('one', '/')], { sectionName: 'wild' })],
    '404',
    'one /api/v2/x',
  ],
  [
    "a wildcard's longer path beats an exact hostname",
    WILD,
    [routeWith(['a.DOMAIN'], [ruleTo('one', '/')]), routeWith(['*.DOMAIN'], [ruleTo('two', '/api')])],
    'one /api/v2/x',
    'two /api/v2/x',
  ],
  [
    'a method beats a slightly longer prefix',
    WILD,
    [routeWith(undefined, [ruleTo('one', '/api/v2'), ruleTo('two', '/api', { method: 'POST' })])],
    'one /api/v2/x',
    'two /api/v2/x',
  ],
  [
    'a route with more rules beats an older one',
    WILD,
    [
      routeWith(undefined, [ruleTo('one', '/api')]),
      routeWith(undefined, [ruleTo('two', '/api'), ruleTo('two', '/app')]),
    ],
    'one /api/v2/x',
    'two /api/v2/x',
  ],
  [
    'a prefix that ends in a slash is not taken off the path without one',
    WILD,
    [
      routeWith(undefined, [
        { ...ruleTo('one', '/api/v2/x/'), filters: [{ type: 'URLRewrite', urlRewrite: { path: STRIP } }] },
      ]),
    ],
    'one /',
    'one /api/v2/x',
  ],
  ['a rule without backends gets 503', WILD, [routeWith(undefined, [{}])], '500', '503'],
  ['an ExternalName is refused', WILD, [routeWith(undefined, [ruleTo('outside', '/')])], 'outside /api/v2/x', '500'],
  [
    'a CORS filter fails the rule',
    WILD,
    [routeWith(undefined, [{ ...ruleTo('one', '/'), filters: [{ type: 'CORS', cors: {} }] }])],
    'one /api/v2/x',
    '500',
  ],
]

async function infrastructure(t) {
  const namespaces = { infra: {}, shop: { public: 'yes' }, blog: {} }
  const objects = [gatewayClass('edge', 'traefik.io/gateway-controller')]
  for (const [name, labels] of Object.entries(namespaces)) {
    objects.push(object('v1', 'Namespace', name, {}, { labels }), await tlsSecret(`${name}/tls`, ['test']))
    for (const backend of ['one', 'two', 'idle'])
      objects.push(...(await echoService(t, `${name}/${backend}`, { ready: backend !== 'idle' })))
  }
  return [
    ...objects,
    service('infra/outside', { type: 'ExternalName', externalName: 'outside.invalid' }),
    grant('shop/blog', { kind: 'HTTPRoute', namespace: 'blog' }, { kind: 'Service', name: 'one' }),
    grant('shop/infra', { kind: 'Gateway', namespace: 'infra' }, { kind: 'Secret' }),
  ]
}

const conditionOf = (holder, type) => holder?.conditions.find((condition) => condition.type === type)

t.setTimeout(300_000)

await inOwnNetwork(t, import.meta.url, async (t) => {
  const plane = await startControlPlane(t)
  await installGatewayApi(plane)
  const scenes = fc
    .sample(fc.record({ listeners, routes }), { seed: SEED, numRuns: SCENES })
    .map((scene, n) => sceneObjects(scene, `s${n}`))
  const departures = DEPARTURES.map(([, listeners, routes], n) => sceneObjects({ listeners, routes }, `d${n}`))
  await plane.apply(...withDefaults([...(await infrastructure(t)), ...scenes.flat(), ...departures.flat()]))
  await startTraefik(t, plane, ['--providers.kubernetesgateway'])
  await eventually('Traefik serves the routes', async () => (await send('http://a.d0.test/')) !== '404', {
    timeoutMs: 200_000,
  })

  const stored = async (plural) =>
    (await plane.request('GET', `/apis/gateway.networking.k8s.io/v1/${plural}`)).body.items
  const { findings } = (await runPortcullis(['scan', '--kubeconfig', plane.kubeconfig, '-o', 'json'])).report
  const rulesAt = ({ kind, metadata }, field = '') =>
    findings
      .filter((one) => one.kind === kind && one.name === metadata.name && one.field.startsWith(field))
      .map((one) => `${one.policy}/${one.rule}`)
  const { site } = await readSite({ kubeconfig: plane.kubeconfig, bundled: true })

  await t.test('a route is warned of where its status has a fault', async (t) => {
    const gateways = new Map((await stored('gateways')).map((one) => [one.metadata.name, one]))
    const seen = new Set()
    for (const one of (await stored('httproutes')).filter(({ metadata }) => metadata.name.startsWith('s'))) {
      const [status] = one.status?.parents ?? []
      const rules = rulesAt(one)
      const listeners = gateways.get(one.spec.parentRefs[0].name).status.listeners
      // Traefik does not call a route accepted by a listener that has a fault of its own.
      const isBlameless = listeners.some((listener) => listener.conditions.some(({ status }) => status === 'False'))
      const isAccepted = conditionOf(status, 'Accepted')?.status === 'True'
      const isRefused = rules.some((name) => name.startsWith('route-parent/'))
      if (isRefused || !isBlameless)
        t.equal(isRefused, !isAccepted, `${one.metadata.name} is attached or not`, { one, rules })
      // Traefik reports a backend without requests too.
      const hasIdleFault = one.spec.rules.some(({ backendRefs = [] }) => backendRefs.some(({ weight }) => weight === 0))
      const resolved = conditionOf(status, 'ResolvedRefs')
      if (resolved !== undefined && !hasIdleFault) {
        t.equal(
          rules.some((name) => name.startsWith('route-backend/')),
          resolved.status === 'False',
          'and resolved or not',
          { one, rules },
        )
      }
      for (const name of rules) seen.add(name)
    }
    t.ok(
      [...seen].filter((name) => /^route-(parent|backend)\//.test(name)).length >= 5,
      'many kinds of fault were drawn',
      { seen },
    )
  })

  await t.test('a Gateway is warned of where a listener has a fault', async (t) => {
    for (const one of await stored('gateways')) {
      for (const [n, status] of one.status.listeners.entries()) {
        const isFaulty = conditionOf(status, 'ResolvedRefs').status === 'False'
        const rules = rulesAt(one, `spec.listeners[${n}]`).filter((name) => name !== 'gateway-certificate/other-name')
        t.equal(rules.length > 0, isFaulty, `${one.metadata.name} ${status.name}`, { status, rules })
      }
    }
  })

  await t.test('requests end as the trace says', async (t) => {
    const counts = { specified: 0, departing: 0, unknown: 0 }
    const endings = new Set()
    for (const n of scenes.keys()) {
      const disagreements = []
      for (const [template, options] of REQUESTS) {
        const url = template.replace('DOMAIN', `s${n}.test`)
        const traced = routeOf(site, url, { ...options, via: `infra/s${n}` })
        const expected = traced.departure ?? traced
        counts[expected.outcome === 'unknown' ? 'unknown' : traced.departure ? 'departing' : 'specified']++
        if (expected.outcome === 'unknown') continue
        // A departure ends at its backend, and this one has no endpoints.
        const said = brief(expected).replace(/^idle .*/, '503')
        // Traefik leaves an unchanged scheme out of a redirect.
        const real = (await send(url, options)).replace(' //', ` ${new URL(url).protocol}//`)
        endings.add(real.split(' ')[0])
        if (real !== said) disagreements.push({ url, options, real, said })
      }
      t.same(disagreements, [], `scene ${n}`, { objects: scenes[n] })
    }
    t.comment(counts)
    t.ok(counts.specified > 10 * counts.unknown, 'few are unknown')
    t.same([...endings].sort(), ['301', '302', '404', '500', '503', 'one', 'two'])
  })

  await t.test('where Traefik departs from the specification', async (t) => {
    for (const [n, [name, , , specified, real]] of DEPARTURES.entries()) {
      const request = [`http://a.d${n}.test/api/v2/x`, { method: 'POST' }]
      const traced = routeOf(site, ...request)
      t.same([brief(traced), brief(traced.departure), await send(...request)], [specified, real, real], name)
    }
  })
})
