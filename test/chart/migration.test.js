// Each careless step of a move draws its warning, through the chart's own webhooks and rights.
import t from 'tap'
import { installGatewayApi } from '../routing/data-plane.js'
import {
  controller,
  gateway,
  gatewayClass,
  ingress,
  ingressClass,
  object,
  route,
  service,
  withDefaults,
} from '../routing/objects.js'
import { grantChartRights, registerChart } from '../support/chart-registration.js'
import { customResourceDefinition } from '../support/cluster-objects.js'
import { skipWithoutControlPlane as skip, startControlPlane } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import { render } from '../support/helm.js'
import { runPortcullis } from '../support/run-portcullis.js'
import { startServer } from '../support/server.js'

const TYPES = [
  { group: 'cert-manager.io', version: 'v1', kind: 'ClusterIssuer', plural: 'clusterissuers' },
  {
    group: 'gateway.envoyproxy.io',
    version: 'v1alpha1',
    kind: 'SecurityPolicy',
    plural: 'securitypolicies',
    namespaced: true,
  },
]
const HOST = 'shop.acme.io'
const adminIn = (className) =>
  ingress('shop/admin', HOST, [['Prefix', '/', 'web']], {
    className,
    nginx: { 'auth-url': 'https://auth.acme.io/' },
    annotations: { 'cert-manager.io/cluster-issuer': 'le' },
    tls: [{ hosts: [HOST], secretName: 'tls' }],
  })
const routeCalled = (name) =>
  withDefaults([
    route(`shop/${name}`, {
      parentRefs: [{ name: 'public' }],
      hostnames: [HOST],
      rules: [{ backendRefs: [{ name: 'web', port: 80 }] }],
    }),
  ])[0]

const CUSTOM_OBJECTS = [
  object('cert-manager.io/v1', 'ClusterIssuer', 'le', {
    spec: { acme: { solvers: [{ http01: { ingress: { ingressClassName: 'nginx' } } }] } },
  }),
  object('gateway.envoyproxy.io/v1alpha1', 'SecurityPolicy', 'shop/sign-in', {
    spec: { targetRefs: [{ kind: 'HTTPRoute', name: 'admin' }], extAuth: {} },
  }),
  gatewayClass('edge', 'gateway.envoyproxy.io/gatewayclass-controller'),
  gateway('shop/public', [
    { name: 'https', protocol: 'HTTPS', port: 443, tls: { certificateRefs: [{ name: 'tls' }] } },
  ]),
  routeCalled('admin'),
]

t.setTimeout(300_000)

t.test('a move away from ingress-nginx', { skip }, async (t) => {
  const [plane, chart] = await Promise.all([startControlPlane(t), render({ failurePolicy: 'Fail' })])
  for (const namespace of ['edge', 'shop']) await plane.createNamespace(namespace)
  await plane.apply(...TYPES.map(customResourceDefinition), ...controller(), service('shop/web'), adminIn('nginx'))
  await plane.apply(ingressClass('traefik', 'traefik.io/ingress-controller'))
  await installGatewayApi(plane)
  for (const one of withDefaults(CUSTOM_OBJECTS))
    await plane.kubectl(['apply', '--server-side', '-f', '-'], { input: JSON.stringify(one) })
  const server = await startServer(t, { args: ['--kubeconfig', await grantChartRights(plane, chart)] })
  await registerChart(plane, chart, server)

  const warningsOf = async (command, input) =>
    (await plane.kubectl([...command.split(' '), '--dry-run=server'], { input: JSON.stringify(input) })).stderr
  const APPLY = 'apply --server-side --force-conflicts -f -'

  await eventually('its dependents are known', async () =>
    (await warningsOf('-n shop delete securitypolicy sign-in')).includes('HTTPRoute'),
  )
  t.match(
    await warningsOf('-n shop delete securitypolicy sign-in'),
    /\[unprotected-takeover\]: This would break HTTPRoute shop\/admin/,
  )
  t.match(await warningsOf('-n shop delete gateway public'), /\[route-parent\]: This would break HTTPRoute shop\/admin/)
  t.match(
    await warningsOf(APPLY, adminIn('traefik')),
    /\[access-control\]: .*ignores nginx.ingress.kubernetes.io\/auth-url.*forwardAuth/,
  )
  t.equal(await warningsOf(APPLY, routeCalled('admin')), '', 'a route with its replacement')
  t.match(await warningsOf(APPLY, routeCalled('other')), /\[unprotected-takeover\]/)
  t.match(await warningsOf('-n edge delete deployment controller'), /ClusterIssuer le renews the certificate/)
  t.match(await warningsOf('delete ingressclass nginx'), /ClusterIssuer le/)
  t.match(await warningsOf('-n shop delete ingress admin'), /nothing would renew it for Gateway shop\/public/)
  t.notMatch(await warningsOf('-n shop delete ingress admin --cascade=orphan'), /renewal-in-use/)

  const { report } = await runPortcullis([
    'compare',
    'nginx',
    'shop/public',
    '--kubeconfig',
    plane.kubeconfig,
    '--without-secrets',
    '-o',
    'json',
  ])
  t.same(
    [...new Set(report.differences.map(({ cause, url }) => `${url.split(':')[0]}: ${cause}`))],
    ['http: Requests would find no listener'],
  )
})
