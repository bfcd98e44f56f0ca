// Services, NetworkPolicies and nodes by the thousand: every fault is found, and nothing is said of a healthy cluster.
import t from 'tap'
import { offlineView } from '#dist/cluster/offline-view.js'
import { evaluate } from '#dist/engine/evaluate.js'
import { creationOf } from '#dist/kube/admission-request.js'
import { withDefaults } from '#dist/kube/defaults.js'
import { brokenBy, watching } from '../support/changes.js'
import { controllerPod, ingress, ingressClass, pod, service, workload } from '../support/cluster-objects.js'
import { load } from '../support/inline-policies.js'
import { times } from '../support/times.js'

const set = load([], { bundled: true })
const prepare = (object) => withDefaults(object, set.kinds.of(object), 'shop')

/** Gives a function from an object to what the policies whose names match find, skip or fail at. */
function clusterOf(objects, policies) {
  const view = offlineView(set.needs, set.kinds, objects.map(prepare), { complete: true, version: '1.32' })
  return (object) => {
    const request = creationOf(prepare(object), set.kinds.of(object))
    const { findings, skipped, errors } = evaluate(request, set, view, { stage: 'both', now: 0 })
    const lines = (list, describe) => list.filter(({ policy }) => policies.test(policy)).map(describe)
    return [
      ...lines(findings, ({ rule, message }) => `${rule}: ${message}`),
      ...lines(skipped, ({ rule, reason }) => `skipped ${rule}: ${reason}`),
      ...lines(errors, ({ rule, message }) => `failed ${rule}: ${message}`),
    ]
  }
}

function only(t, lines, ...patterns) {
  t.equal(lines.length, patterns.length, lines.join('\n'))
  t.match(lines, patterns)
}

const PORTS = [
  { name: 'http', containerPort: 8080 },
  { name: 'metrics', containerPort: 9090 },
]
const podSpec = (extra, ports = PORTS) => ({ containers: [{ name: 'app', image: 'app:1', ports }], ...extra })
const withSpec = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } })
const frontOf = (namespace, name) =>
  withSpec(service(namespace, name), {
    ports: [
      { name: 'http', port: 80, targetPort: 'http' },
      { name: 'metrics', port: 9090 },
    ],
  })
const app = (namespace, name) => [
  workload(namespace, name, podSpec()),
  frontOf(namespace, name),
  ingress(namespace, name, { className: 'nginx' }),
]
const networkPolicy = (name, spec, namespace = 'shop') => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { name, namespace },
  spec: { podSelector: {}, ...spec },
})
const inNamespace = (name) => ({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } })
const admitting = (name, from) =>
  networkPolicy(name, {
    podSelector: { matchLabels: { app: name } },
    ingress: [{ from: [inNamespace(from)], ports: [{ port: 8080 }] }],
  })
const EDGE = [ingressClass('nginx'), workload('edge', 'controller', controllerPod(101))]
const guardedApps = (count) => times(count, (n) => [...app('shop', `app${n}`), admitting(`app${n}`, 'edge')]).flat()
const node = (n) => ({
  apiVersion: 'v1',
  kind: 'Node',
  metadata: { name: `n${n}`, labels: { 'kubernetes.io/hostname': `n${n}`, pool: `p${n % 100}` } },
  status: { addresses: [{ type: 'InternalIP', address: `10.0.${n >> 8}.${n & 255}` }] },
})
const NODES = times(5000, node)

t.test('300 applications, each with its NetworkPolicy', async (t) => {
  const { review } = watching(set, [...EDGE, ...guardedApps(300), ...app('shop', 'zz')])
  const blocked = (name) => [`Ingress shop/${name} network-policy/backend-blocked`]
  t.same(brokenBy(review(admitting('app299', 'edge'), admitting('app299', 'elsewhere'))), blocked('app299'))
  t.same(brokenBy(review(null, networkPolicy('deny'))), blocked('zz'))
})

t.test('the last of 1,000 backends of an Ingress', async (t) => {
  const judge = clusterOf([...EDGE, ...guardedApps(1000), admitting('app999', 'elsewhere')], /^network-policy/)
  const withBackends = (count) =>
    withSpec(ingress('shop', 'all', { className: 'nginx' }), {
      rules: times(count, (n) => ingress('shop', `app${n}`).spec.rules).flat(),
    })
  only(t, judge(withBackends(999)))
  only(t, judge(withBackends(1000)), /^backend-blocked: NetworkPolicy app999 /)
})

t.test("a controller's egress", async (t) => {
  const egress = (...rules) => networkPolicy('out', { policyTypes: ['Egress'], egress: rules }, 'edge')
  const spreadOver = (namespaces, count) =>
    clusterOf([...EDGE, ...times(count, (n) => app(`ns${n % namespaces}`, `app${n}`)).flat()], /^network-policy$/)
  const butLast = { matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: ['ns99'] }] }
  const toPods = { to: [{ namespaceSelector: {} }], ports: [{ port: 8080 }] }

  const judge = spreadOver(300, 1500)
  only(t, judge(egress(toPods)))
  only(t, judge(egress({ to: [{ namespaceSelector: butLast }] })), /^blocks-controller-egress: .* ns99\//)

  const tooLarge = spreadOver(1000, 1000)
  only(t, tooLarge(egress({})))
  only(t, tooLarge(egress()), /^blocks-controller-egress/)
  only(t, tooLarge(egress(toPods)), /^skipped blocks-controller-egress: there are more than/)
})

t.test('an ipBlock is tried against every node', async (t) => {
  const onHost = workload('edge', 'controller', { ...controllerPod(101), hostNetwork: true })
  const { review } = watching(set, [ingressClass('nginx'), onHost, ...NODES, ...app('shop', 'web')])
  const from = (cidr) => networkPolicy('web', { ingress: [{ from: [{ ipBlock: { cidr } }] }] })
  t.same(brokenBy(review(null, from('10.0.19.0/24'))), [])
  t.same(brokenBy(review(null, from('192.0.2.0/24'))), ['Ingress shop/web network-policy/backend-blocked'])
})

t.test('the solver of the last Ingress that has one', async (t) => {
  const issuer = (name, solver) => ({
    apiVersion: 'cert-manager.io/v1',
    kind: 'ClusterIssuer',
    metadata: { name },
    spec: { acme: { solvers: [solver] } },
  })
  const issued = (name, by) =>
    withSpec(ingress('shop', name, { className: 'nginx', annotations: { 'cert-manager.io/cluster-issuer': by } }), {
      tls: [{ hosts: [`${name}.example.com`], secretName: name }],
    })
  const issuers = [issuer('dns', { dns01: {} }), issuer('http', { http01: { ingress: { ingressClassName: 'nginx' } } })]
  const state = [...EDGE, ...issuers, ...times(900, (n) => issued(`app${n}`, 'dns')), issued('zz', 'http')]
  const verdict = watching(set, state).review(null, networkPolicy('deny'))
  t.same(brokenBy(verdict), ['Ingress shop/zz network-policy-solver/solver-blocked'])
})

t.test('Services and workloads among 3,000 others', async (t) => {
  const judge = clusterOf(
    [...times(3000, (n) => app('shop', `app${n}`)).flat(), workload('shop', 'zookeeper', podSpec())],
    /^service-/,
  )
  const selecting = (name, selector) => withSpec(frontOf('shop', name), { selector })
  only(t, judge(selecting('quorum', { app: 'zookeper' })), /^wrong-labels: .* shop\/zookeeper /)
  only(t, judge(selecting('checkout', { app: 'checkout', tier: 'web' })), /^no-pods-yet/)
})

t.test('a Service for 3,000 Pods, and 50 Services for one workload', async (t) => {
  const pods = times(3000, (n) => {
    const { metadata, ...rest } = pod('shop', `p${n}`, podSpec())
    return { ...rest, metadata: { ...metadata, labels: { app: 'web' } } }
  })
  const slip = (name) =>
    withSpec(service('shop', name), { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 'htp' }] })
  const judge = clusterOf(pods, /^service-/)
  only(t, judge(frontOf('shop', 'web')))
  only(t, judge(slip('web')), /^unknown-name/)
  const services = times(50, (n) => slip(`s${n}`))
  t.equal(brokenBy(watching(set, services).review(null, workload('shop', 'web', podSpec())), /target-port/).length, 50)
})

t.test('5,000 nodes', async (t) => {
  const holding = (name, extra, spec) =>
    workload('shop', name, podSpec(extra, [{ containerPort: 80, hostPort: 80 }]), spec)
  const inPool = (pool) => ({
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: [{ matchExpressions: [{ key: 'pool', operator: 'In', values: [pool] }] }],
        },
      },
    },
  })
  const daemonSet = { kind: 'DaemonSet' }
  const judge = clusterOf(
    [
      ...NODES,
      ...times(99, (n) => holding(`pool${n}`, inPool(`p${n}`), daemonSet)),
      workload('shop', 'web', podSpec()),
    ],
    /^(host-ports|anti-affinity|eligible-nodes|local-traffic-policy)$/,
  )
  only(t, judge(holding('new', inPool('p99'), daemonSet)))
  only(t, judge(holding('new', inPool('p98'), daemonSet)), /^port-taken: .*shop\/pool98 .* every node/)
  only(t, judge(holding('new', {}, { replicas: 51 })), /^port-taken: .* 4950 of the 5000 nodes/)

  const term = { topologyKey: 'pool', labelSelector: { matchLabels: { app: 'apart' } } }
  const apart = podSpec({ affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } })
  only(t, judge(workload('shop', 'apart', apart, { replicas: 100 })))
  only(t, judge(workload('shop', 'apart', apart, { replicas: 101 })), /^too-many-replicas: .* only 100 of/)

  only(t, judge(workload('shop', 'lost', podSpec({ nodeSelector: { pool: 'none' } }))), /^node-selector/)
  const local = withSpec(frontOf('shop', 'web'), { type: 'NodePort', externalTrafficPolicy: 'Local' })
  only(t, judge(local), /^nodes-without-pod: .* 1 of the 5000 nodes/)
})
