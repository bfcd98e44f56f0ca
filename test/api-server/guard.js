import { readerWithDependents } from '#dist/audit/watched-cluster.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { readAccess } from '../support/cluster-objects.js'
import { eventually } from '../support/eventually.js'
import { startServer } from '../support/server.js'

const RESOURCES = {
  '': ['configmaps', 'pods', 'secrets', 'services'],
  apps: ['*'],
  batch: ['*'],
  'networking.k8s.io': ['ingresses', 'ingressclasses', 'networkpolicies'],
  'rbac.authorization.k8s.io': ['*'],
}

// Wider than the chart's rules, and the same for both stages: the promises must not depend on what is left out.
const RULES = Object.entries(RESOURCES).map(([group, resources]) => ({
  apiGroups: [group],
  apiVersions: ['v1'],
  operations: ['CREATE', 'UPDATE'],
  resources,
}))

const PROBE = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'probe' } }

/**
 * Puts a real `serve` in the API server's write path until `t` ends. It may read only what the bundled policies need,
 * and reaches the API server at `server`.
 */
export async function guard(t, plane, { args = [], server = plane.url } = {}) {
  const { needs } = readerWithDependents(loadPolicySet({ directories: [], bundled: true }))
  await plane.apply(
    ...readAccess(
      'portcullis',
      needs.kinds.map(({ plural }) => plural),
    ),
  )
  const token = await plane.serviceAccountToken('default', 'portcullis')
  const kubeconfig = plane.writeKubeconfig({ server, user: { token } })
  const webhook = await startServer(t, { args: ['--kubeconfig', kubeconfig, ...args] })
  await untilInSync(webhook)
  await plane.registerWebhook({
    url: webhook.url,
    caBundle: webhook.caBundle,
    rules: RULES,
    async isCalled() {
      const { ok } = await plane.create(PROBE, { dryRun: true })
      const calls = ['mutate', 'validate'].map((stage) => webhook.metric('portcullis_reviews_total', { stage }))
      return ok && (await Promise.all(calls)).every(Boolean)
    },
  })
  t.teardown(async () => {
    for (const stage of ['mutating', 'validating']) {
      await plane.request('DELETE', `/apis/admissionregistration.k8s.io/v1/${stage}webhookconfigurations/portcullis`)
    }
    const countReviews = () => webhook.metric('portcullis_reviews_total')
    await eventually('the webhook is no longer called', async () => {
      const before = await countReviews()
      await plane.create(PROBE, { dryRun: true })
      return (await countReviews()) === before
    })
  })
  return webhook
}

export function untilInSync(webhook) {
  return eventually(
    'every kind is in sync',
    async () => !/^portcullis_cluster_kind_synced.* 0$/m.test((await webhook.get('/metrics')).body),
  )
}

/** The warnings of one policy in an answer of the API server. */
export function warningsOf(policy, { warnings }) {
  return warnings.filter((warning) => warning.includes(`[${policy}]`))
}

async function podsOf(plane, { metadata: { namespace, name } }) {
  return (await plane.request('GET', `/api/v1/namespaces/${namespace}/pods?labelSelector=app=${name}`)).body.items
}

export function untilPods(plane, owner, count) {
  return eventually(`${owner.metadata.name} has ${count} Pods`, async () => {
    const pods = await podsOf(plane, owner)
    return pods.length === count && pods
  })
}
