// The hops before and after a proxy's rules: the way to it, the certificate, NetworkPolicies and endpoints.
import t from 'tap'
import { workload } from '../support/cluster-objects.js'
import { tlsSecret } from './data-plane.js'
import {
  brief,
  controller,
  gateway,
  gatewayClass,
  ingress,
  object,
  route,
  routeOf,
  service,
  siteOf,
} from './objects.js'
import { traefik } from './sites.js'

const APP = { containers: [{ name: 'app', image: 'example.com/app:1' }] }
const READY = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] }
const SHOP = [
  ingress('shop/web', 'shop.test', [['Prefix', '/', 'web']]),
  service('shop/web', { selector: { app: 'web' } }),
]
const pod = (id, app, status, spec) =>
  object('v1', 'Pod', id, { spec: { ...APP, ...spec }, status }, { labels: { app } })
const proxyPod = (name, status = READY) => pod(`edge/${name}`, 'controller', status, { nodeName: name })
const front = (spec, status) => ({
  ...service('edge/front', { selector: { app: 'controller' }, ports: [{ port: 80, nodePort: 30080 }], ...spec }),
  ...(status && { status, metadata: { name: 'front', namespace: 'edge', creationTimestamp: '2020-01-01T00:00:00Z' } }),
})

function hop(name, objects, { url = 'http://shop.test/', installation } = {}) {
  const traced = routeOf(siteOf([...controller(installation), ...SHOP, ...objects]), url)
  return { ending: brief(traced), ...traced.steps.find((step) => step.hop === name) }
}

t.test('the way to the proxy', async (t) => {
  const balancer = (loadBalancer) => front({ type: 'LoadBalancer' }, { loadBalancer })
  t.match(hop('entrance', [balancer({ ingress: [{ ip: '192.0.2.1' }] })]), {
    state: 'ok',
    text: 'LoadBalancer Service edge/front at 192.0.2.1, port 80',
  })
  t.match(hop('entrance', [balancer({})]), {
    state: 'caution',
    text: /has no address yet\. NodePort 30080/,
    ending: 'web /',
  })

  const local = [
    front({ type: 'NodePort', externalTrafficPolicy: 'Local' }),
    proxyPod('north'),
    proxyPod('south', { phase: 'Pending' }),
  ]
  t.match(hop('entrance', local), { state: 'caution', text: /Nothing in the cluster offers port 80/ })
  t.match(hop('entrance', local, { url: 'http://shop.test:30080/' }), {
    state: 'ok',
    text: /NodePort 30080 .* only on north \(/,
  })

  const nodes = ['north', 'south'].map((name) => object('v1', 'Node', name, {}, { labels: { side: name } }))
  const installation = { pod: { hostNetwork: true, nodeSelector: { side: 'south' } }, spec: { kind: 'DaemonSet' } }
  t.match(hop('entrance', nodes, { installation }), { state: 'ok', text: 'Host port 80, on south.' })

  t.match(hop('entrance', [], { installation: { spec: { replicas: 0 } } }), {
    state: 'fails',
    text: /scaled to zero/,
    ending: 'closed',
  })
  t.match(hop('entrance', [proxyPod('north', { phase: 'Pending' })]), {
    state: 'fails',
    text: /Pod north: Pending/,
    ending: 'closed',
  })
})

t.test("a Gateway's listener may have the port of the pods", async (t) => {
  const containers = [{ name: 'traefik', image: 'traefik:v3.7.1', ports: [{ name: 'web', containerPort: 9000 }] }]
  const site = siteOf([
    gatewayClass('edge', 'traefik.io/gateway-controller'),
    workload('edge', 'controller', { containers }),
    front({ type: 'LoadBalancer', ports: [{ port: 80, targetPort: 'web' }] }),
    gateway('shop/edge', [{ name: 'web', protocol: 'HTTP', port: 9000 }]),
    route('shop/web', { parentRefs: [{ name: 'edge' }], rules: [{ backendRefs: [{ name: 'web', port: 80 }] }] }),
    service('shop/web'),
  ])
  const traced = routeOf(site, 'http://shop.test/')
  t.equal(brief(traced), 'web /')
  t.match(traced.steps[0].text, /^LoadBalancer Service edge\/front, port 80\. The proxy is Deployment edge\/controller/)
})

t.test('the certificate', async (t) => {
  const secured = ingress('shop/web', 'shop.test', [['Prefix', '/', 'web']], {
    tls: [{ hosts: ['shop.test'], secretName: 'tls' }],
  })
  const certificate = (secret, installation) =>
    hop('certificate', [secured, secret], { url: 'https://shop.test/', installation })
  t.match(certificate(await tlsSecret('shop/tls', ['*.test'])), {
    state: 'ok',
    text: /^Secret shop\/tls, for \*\.test, valid until 2/,
  })
  t.match(certificate(await tlsSecret('shop/tls', ['blog.test'])), {
    state: 'caution',
    text: /is for blog\.test, not shop\.test/,
    ending: 'web /',
  })
  const fallback = await tlsSecret('edge/all', ['shop.test'])
  t.match(certificate(fallback), { state: 'caution', text: /There is no Secret shop\/tls/ })
  t.match(certificate(fallback, { flags: ['--default-ssl-certificate=edge/all'] }), {
    state: 'ok',
    text: /served: Secret edge\/all/,
  })
})

t.test('NetworkPolicies', async (t) => {
  const policy = (id, spec) =>
    object('networking.k8s.io/v1', 'NetworkPolicy', id, { spec: { podSelector: {}, ...spec } })
  const network = (...policies) => hop('network', [workload('shop', 'web', APP), ...policies])
  const fromEdge = {
    ingress: [{ from: [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'edge' } } }] }],
  }
  t.strictSame(network(), { ending: 'web /' })
  t.match(network(policy('shop/closed')), {
    state: 'fails',
    text: /shop\/closed keeps Deployment edge\/controller from port 80/,
    ending: '504',
  })
  t.match(network(policy('shop/closed'), policy('shop/open', fromEdge)), { state: 'ok', ending: 'web /' })
  t.match(network(policy('edge/shut-in', { policyTypes: ['Egress'] })), { state: 'fails', text: /edge\/shut-in/ })
})

t.test('endpoints', async (t) => {
  const endpoints = (...objects) => hop('endpoints', objects)
  const stopped = workload('shop', 'web', APP, { replicas: 0 })
  t.match(endpoints(workload('shop', 'web', APP)), { state: 'unseen', ending: 'web /' }, 'manifests end at the backend')
  t.match(endpoints(stopped), { state: 'caution', text: /scaled to zero/, ending: 'web /' })
  t.match(endpoints(pod('shop/a', 'web')), { state: 'unseen' }, 'also those of Pods')

  t.match(endpoints(pod('shop/a', 'web', READY), pod('shop/b', 'web', { phase: 'Pending' })), {
    state: 'ok',
    text: /^1 ready .*: a\.$/,
  })
  t.match(endpoints(stopped, proxyPod('north')), {
    state: 'fails',
    text: /Deployment shop\/web is scaled to zero/,
    ending: '503',
  })
  t.match(endpoints(proxyPod('north')).text, 'Its selector matches no pod')
  const unplaced = {
    phase: 'Pending',
    conditions: [{ type: 'PodScheduled', status: 'False', message: '0/3 nodes are available.' }],
  }
  const crashing = { phase: 'Running', containerStatuses: [{ state: { waiting: { reason: 'CrashLoopBackOff' } } }] }
  t.match(
    endpoints(pod('shop/a', 'web', unplaced), pod('shop/b', 'web', crashing), pod('shop/c', 'web', crashing)).text,
    'Pod a: Pending (0/3 nodes are available). Pods b, c: not ready (CrashLoopBackOff).',
  )
  const byName = service('shop/web', { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 'web' }] })
  t.match(endpoints(byName, pod('shop/a', 'web', READY)).text, 'Its pods have no port named web')

  const slice = (ready) =>
    object(
      'discovery.k8s.io/v1',
      'EndpointSlice',
      'shop/web-x',
      { ports: [{ name: 'http' }], endpoints: [{ addresses: ['10.0.0.1'], conditions: { ready } }] },
      {
        labels: { 'kubernetes.io/service-name': 'web' },
      },
    )
  t.match(endpoints(slice(true)), { state: 'ok', text: '10.0.0.1' })
  t.match(endpoints(slice(false)), { state: 'fails', ending: '503' })
})

t.test("Traefik's options come before a Gateway's routes", async (t) => {
  const site = (...args) =>
    siteOf([
      gatewayClass('edge', 'traefik.io/gateway-controller'),
      gateway('shop/public', [{ name: 'http', protocol: 'HTTP', port: 80 }]),
      route('shop/web', { parentRefs: [{ name: 'public' }], rules: [{ backendRefs: [{ name: 'web', port: 80 }] }] }),
      service('shop/web'),
      traefik(args),
    ])
  const [on, web] = ['--providers.kubernetesgateway', '--entryPoints.web.address=:80']
  const end = (...args) => brief(routeOf(site(...args), 'http://a.test/'))
  t.equal(end(on, web), 'web /')
  t.equal(end('--providers.kubernetesingress', web), '404')
  t.equal(end(on, '--entryPoints.web.address=:8000'), '404')
  t.equal(end(on, web, '--entryPoints.web.http.redirections.entryPoint.to=:443'), '301 https://a.test/')
})

t.test('in files, a Secret that cert-manager will issue is not missing', async (t) => {
  const listener = { name: 'https', protocol: 'HTTPS', port: 443, tls: { certificateRefs: [{ name: 'tls' }] } }
  const objects = [gateway('shop/public', [listener]), object('v1', 'Secret', 'shop/other')]
  const certificate = object('cert-manager.io/v1', 'Certificate', 'shop/tls', { spec: { secretName: 'tls' } })
  const stateIn = (some) =>
    routeOf(siteOf(some), 'https://a.test/').steps.find(({ hop }) => hop === 'certificate').state
  t.equal(stateIn(objects), 'fails')
  t.equal(stateIn([...objects, certificate]), 'unseen')
})
