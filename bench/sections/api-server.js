import { registerChart } from '../../test/support/chart-registration.js'
import { startControlPlane } from '../../test/support/control-plane.js'
import { eventually } from '../../test/support/eventually.js'
import { render } from '../../test/support/helm.js'
import { startPortcullis } from '../contenders.js'
import { atMost, figure, median, percentile } from '../figures.js'
import { pod } from '../objects.js'
import { REPLICA_SET } from '../reviews.js'

const NATIVE_RULES = [
  "!object.spec.?hostNetwork.orValue(false) || object.spec.dnsPolicy != 'ClusterFirst'",
  "object.spec.containers.all(c, !c.image.contains('ingress-nginx/controller') || c.?securityContext.?runAsUser.orValue(101) == 101)",
]

// Each way of admitting has a namespace of its own, so that their creates can alternate on one API server.
const WAYS = [
  { name: "ReplicaSet's Pod, no admission policy", namespace: 'none' },
  { name: "ReplicaSet's Pod, ValidatingAdmissionPolicy", namespace: 'native' },
  { name: "ReplicaSet's Pod, the chart's webhooks", namespace: 'shop' },
  { name: "ReplicaSet's hostNetwork Pod, patched by them", namespace: 'edge', spec: { hostNetwork: true } },
]

export async function measureApiServer(scope, { creates }) {
  const plane = await startControlPlane(scope)
  for (const { namespace } of WAYS) await plane.createNamespace(namespace)
  const headers = { 'impersonate-user': REPLICA_SET.username }
  // A preview goes through all of admission, and leaves out etcd's write, which varies by more than is measured here.
  const create = (namespace, n, spec) => {
    const object = pod(n)
    const placed = { ...object, metadata: { ...object.metadata, namespace }, spec: { ...object.spec, ...spec } }
    return plane.create(placed, { headers, dryRun: true })
  }
  const chart = await render({ webhook: { excludeNamespaces: ['none', 'native'] } })
  await registerChart(plane, chart, await startPortcullis(scope, plane.kubeconfig))
  await plane.apply(...nativePolicy())
  await eventually('the native policy denies', async () =>
    (await create('native', 0, { hostNetwork: true })).body.message?.includes('bench'),
  )

  const latencies = WAYS.map(() => [])
  const warmUp = creates / 2
  for (let n = 0; n < warmUp + creates; n++) {
    // Each way takes each place in the round in turn, since a create is slowed by the one before it.
    for (const position of WAYS.map((_, place) => (place * (n % 2 ? 1 : 3) + (n >> 1)) % WAYS.length)) {
      const { namespace, spec } = WAYS[position]
      const began = performance.now()
      const { ok, body } = await create(namespace, n, spec)
      if (n >= warmUp) latencies[position].push(performance.now() - began)
      if (!ok || (spec && body.spec.dnsPolicy === 'ClusterFirst')) throw new Error(body.message ?? 'not patched')
    }
  }
  const added = latencies.map((ofWay) => median(ofWay) - median(latencies[0]))
  return [
    ...WAYS.map(({ name }, position) => {
      const [p50, p99] = [0.5, 0.99].map((fraction) => percentile(latencies[position], fraction).toFixed(2))
      return figure(name, `p50 ${p50} ms, p99 ${p99} ms; adds ${added[position].toFixed(2)} ms`)
    }),
    atMost("What the chart's webhooks add to an ordinary Pod, against the native policy", added[2] / added[1], 1),
  ]
}

function nativePolicy() {
  const object = (kind, spec) => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind,
    metadata: { name: 'bench' },
    spec,
  })
  const matchConstraints = {
    resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['pods'], operations: ['CREATE'] }],
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'native' } },
  }
  return [
    object('ValidatingAdmissionPolicy', {
      matchConstraints,
      validations: NATIVE_RULES.map((expression) => ({ expression })),
    }),
    object('ValidatingAdmissionPolicyBinding', { policyName: 'bench', validationActions: ['Deny'] }),
  ]
}
