// Sites behind ingress-nginx, and what people make of them for Traefik.
import fc from 'fast-check'
import { workload } from '../support/cluster-objects.js'
import { backend, gateway, gatewayClass, ingress, ingressClass, object, route } from './objects.js'

export const SERVICES = ['web', 'admin', 'api', 'next']
export const SIGN_IN_PORT = 4180
const ROUTER = 'traefik.ingress.kubernetes.io/router.'
const PASSWORD = { 'auth-type': 'basic', 'auth-secret': 'staff' }
const SIGN_IN = { 'auth-url': `http://127.0.0.1:${SIGN_IN_PORT}/` }
const OFFICE = '192.0.2.0/24'
const CLIENT_CA = { 'auth-tls-secret': 'shop/ca' }

export const CLASSES = [
  ingressClass('nginx', 'k8s.io/ingress-nginx'),
  ingressClass('traefik', 'traefik.io/ingress-controller'),
  gatewayClass('edge', 'traefik.io/gateway-controller'),
]

export const traefik = (args, tag = 'v3.7.1') =>
  workload('edge', 'traefik', { containers: [{ name: 'traefik', image: `traefik:${tag}`, args }] })

/** Each Ingress is [paths, annotations, more of its spec]. The first has the host's certificate. */
function host(name, ...ingresses) {
  const hostname = `${name}.shop.test`
  return ingresses.map(([paths, nginx, spec], position) => {
    const tls = position === 0 ? [{ hosts: [hostname], secretName: 'tls' }] : undefined
    return ingress(`shop/${name.replace('*.', '')}-${position}`, hostname, paths, { nginx, tls, ...spec })
  })
}

const root = (service = 'web') => ['Prefix', '/', service]
const guarded = (name, nginx) => host(name, [[root()]], [[['Prefix', '/admin', 'admin']], nginx])

/** One host for each thing that is known to change. */
export const TRICKY_SITE = [
  ...guarded('password', PASSWORD),
  ...guarded('no-secret', { ...PASSWORD, 'auth-secret': 'gone' }),
  ...guarded('sign-in', SIGN_IN),
  ...guarded('allow', { 'whitelist-source-range': OFFICE }),
  ...guarded('deny', { 'denylist-source-range': '127.0.0.0/8' }),
  ...guarded('shared-ca', CLIENT_CA),
  ...guarded('snippet', { 'configuration-snippet': 'deny all;' }),
  ...host('ca', [[root()], CLIENT_CA]),
  ...host(
    'loose',
    [[root(), ['ImplementationSpecific', '/v[0-9]+', 'api']], { 'use-regex': 'true' }],
    [[['Exact', '/admin', 'admin']], PASSWORD],
  ),
  ...host('exact', [
    [
      ['Exact', '/foo', 'api'],
      ['Prefix', '/foo', 'web'],
    ],
  ]),
  ...host('slash', [[['Prefix', '/foo/', 'api']]]),
  ...host('capture', [[['ImplementationSpecific', '/api(/|$)(.*)', 'api']], { 'rewrite-target': '/$2' }]),
  ...host('whole', [[['Prefix', '/app', 'api']], { 'rewrite-target': '/' }]),
  ...host('ahead', [[['ImplementationSpecific', '/(?!admin).+', 'web']], { 'use-regex': 'true' }]),
  ...host('*.wild', [[root()]]),
  ...host('own.wild', [[['Prefix', '/foo', 'api']]]),
  ...host('fallback', [[['Prefix', '/foo', 'api']], {}, { defaultBackend: backend('web') }]),
  ...host(
    'canary',
    [[root()]],
    [[root('next')], { canary: 'true', 'canary-by-header': 'x-next', 'canary-by-cookie': 'next' }],
  ),
  ...host('gone', [[root(), ['Prefix', '/foo', 'gone']]]),
  ...host('root', [
    [root()],
    { 'app-root': '/start', 'from-to-www-redirect': 'true', 'server-alias': 'alias.shop.test' },
  ]),
  ...host('moved', [[root()], { 'permanent-redirect': 'https://example.org/new$request_uri' }]),
  ...host('open', [[root()], { 'ssl-redirect': 'false' }]),
]

const anyIngress = fc.tuple(
  fc.array(
    fc.tuple(
      fc.constantFrom('Exact', 'Prefix', 'ImplementationSpecific'),
      fc.constantFrom('/', '/a', '/a/', '/a/b', '/ab', '/a/b/c/d/e/f/g/h/i/j/k/l/m/n'),
      fc.constantFrom(...SERVICES),
    ),
    { minLength: 1, maxLength: 3 },
  ),
  fc.constantFrom({}, {}, PASSWORD, { 'use-regex': 'true' }, { 'rewrite-target': '/to' }, { 'ssl-redirect': 'false' }),
)

export function drawnSite(seed, numRuns) {
  const hosts = fc.sample(fc.array(anyIngress, { minLength: 1, maxLength: 3 }), { seed, numRuns })
  return hosts.flatMap((ingresses, position) => host(`drawn${position}`, ...ingresses))
}

/** The same Ingress in Traefik's own class. */
export function reclassed({ metadata, spec, ...rest }, annotations = metadata.annotations) {
  return {
    ...rest,
    metadata: { ...metadata, name: `${metadata.name}-new`, annotations },
    spec: { ...spec, ingressClassName: 'traefik' },
  }
}

export const GATEWAY = gateway('shop/public', [
  { name: 'http', protocol: 'HTTP', port: 80 },
  { name: 'https', protocol: 'HTTPS', port: 443, tls: { certificateRefs: [{ name: 'tls' }] } },
])

const onListener = (id, sectionName, hostname, rules) =>
  route(`shop/${id}`, { parentRefs: [{ name: 'public', sectionName }], hostnames: [hostname], rules })
const to = (name) => [{ name, port: 80 }]
const prefix = (value) => [{ path: { type: 'PathPrefix', value } }]

/** As a converter writes it: without access controls, and with the rewrite's text as it is. */
export function converted({
  metadata: { name, annotations },
  spec: {
    rules: [{ host: hostname, http }],
  },
}) {
  const target = annotations['nginx.ingress.kubernetes.io/rewrite-target']
  const rules = http.paths.map(({ path, pathType, backend: { service } }) => {
    const isPattern = /[([]/.test(path)
    const type = isPattern ? 'RegularExpression' : pathType === 'Exact' ? 'Exact' : 'PathPrefix'
    const rewrite = { type: 'URLRewrite', urlRewrite: { path: { type: 'ReplaceFullPath', replaceFullPath: target } } }
    return {
      matches: [{ path: { type, value: isPattern ? `(?i)${path}.*` : path } }],
      filters: target && [rewrite],
      backendRefs: to(service.name),
    }
  })
  return onListener(name, 'https', hostname, rules)
}

const middleware = (name, spec) => object('traefik.io/v1alpha1', 'Middleware', `shop/${name}`, { spec })
const filters = (...names) =>
  names.map((name) => ({ type: 'ExtensionRef', extensionRef: { group: 'traefik.io', kind: 'Middleware', name } }))
const through = (...names) => ({
  [`${ROUTER}middlewares`]: names.map((name) => `shop-${name}@kubernetescrd`).join(', '),
})

const withTls = (name, paths, nginx) => host(name, [paths, nginx])[0]
const SHOP = withTls('store', [root(), ['Exact', '/healthz', 'api']])
const ADMIN = ingress('shop/store-admin', 'store.shop.test', [['Prefix', '/admin', 'admin']], {
  nginx: { ...PASSWORD, 'limit-rps': '1000' },
  tls: SHOP.spec.tls,
})
const REST = withTls('rest', [['ImplementationSpecific', '/v1(/|$)(.*)', 'api']], { 'rewrite-target': '/$2' })
const STAFF = withTls('staff', [root('admin')], { ...SIGN_IN, 'allowlist-source-range': OFFICE })
const FORMER = withTls('former', [root()], { 'permanent-redirect': 'https://store.shop.test/' })

/** A shop with a password, a sign-in, a list of addresses, a rewrite and a redirect, and its careful moves. */
export const CAREFUL = {
  old: [SHOP, ADMIN, REST, STAFF, FORMER],
  middlewares: [
    middleware('password', { basicAuth: { secret: 'staff' } }),
    middleware('limit', { rateLimit: { average: 1000, burst: 1000 } }),
    middleware('office', { ipAllowList: { sourceRange: [OFFICE] } }),
    middleware('sign-in', { forwardAuth: { address: SIGN_IN['auth-url'] } }),
    middleware('staff', { chain: { middlewares: [{ name: 'office' }, { name: 'sign-in' }] } }),
    middleware('v1', { replacePathRegex: { regex: '(?i)^/v1(/|$)(.*)', replacement: '/${2}' } }),
    middleware('former', { redirectRegex: { regex: '.*', replacement: 'https://store.shop.test/', permanent: true } }),
    middleware('https', { redirectScheme: { scheme: 'https', permanent: true } }),
  ],
  plain: [
    reclassed(SHOP, through('https')),
    reclassed(ADMIN, through('https', 'password', 'limit')),
    reclassed(
      withTls(
        'rest',
        ['/v1', '/V1'].map((path) => ['Prefix', path, 'api']),
      ),
      through('https', 'v1'),
    ),
    reclassed(STAFF, through('https', 'staff')),
    reclassed(FORMER, through('former')),
  ],
  routes: [
    ...['store', 'rest', 'staff'].map((name) =>
      onListener(`${name}-http`, 'http', `${name}.shop.test`, [
        { filters: [{ type: 'RequestRedirect', requestRedirect: { scheme: 'https', statusCode: 301 } }] },
      ]),
    ),
    onListener('store', 'https', 'store.shop.test', [
      { backendRefs: to('web') },
      { matches: [{ path: { type: 'Exact', value: '/healthz' } }], backendRefs: to('api') },
      { matches: prefix('/admin'), filters: filters('password', 'limit'), backendRefs: to('admin') },
    ]),
    onListener('rest', 'https', 'rest.shop.test', [
      {
        matches: [{ path: { type: 'RegularExpression', value: '(?i)^/v1(/|$).*' } }],
        filters: filters('v1'),
        backendRefs: to('api'),
      },
    ]),
    onListener('staff', 'https', 'staff.shop.test', [{ filters: filters('staff'), backendRefs: to('admin') }]),
    onListener('former', undefined, 'former.shop.test', [{ filters: filters('former'), backendRefs: to('web') }]),
  ],
}
