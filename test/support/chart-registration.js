// The chart's webhooks and rights on a real API server, with a local server in place of its pods.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:https'
import { json } from 'node:stream/consumers'
import { eventually } from './eventually.js'
import { RELEASE } from './helm.js'
import { makeCertificate } from './server.js'

const RIGHTS = ['ServiceAccount', 'ClusterRole', 'ClusterRoleBinding']

/** `chart` is the result of `render`. Gives a kubeconfig with no more than it grants the `webhook` or the `audit`. */
export async function grantChartRights(plane, chart, component = 'webhook') {
  const find = { webhook: chart.one, audit: chart.ofAudit }[component]
  await plane.createNamespace(RELEASE)
  await plane.apply(...RIGHTS.map(find))
  const token = await plane.serviceAccountToken(RELEASE, find('ServiceAccount').metadata.name)
  return plane.writeKubeconfig({ user: { token } })
}

/** Has the chart's webhooks call `server`, which needs a `url` and a `caBundle`. Resolves once they are in force. */
export function registerChart(plane, chart, { url, caBundle }) {
  const local = ({ clientConfig, ...webhook }) => ({
    ...webhook,
    clientConfig: { url: url + clientConfig.service.path, caBundle },
  })
  const [mutating, validating] = webhooksOf(chart).map((webhooks) => webhooks.map(local))
  return registerWebhooks(plane, { mutating, validating })
}

export function webhooksOf(chart) {
  return ['Mutating', 'Validating'].map((stage) => chart.one(`${stage}WebhookConfiguration`).webhooks)
}

/** Replaces those of an earlier call. Resolves once they are in force. */
export async function registerWebhooks(plane, { mutating, validating }) {
  for (const [stage, webhooks] of Object.entries({ Mutating: mutating, Validating: validating })) {
    const mark = randomUUID()
    await plane.apply({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: `${stage}WebhookConfiguration`,
      metadata: { name: RELEASE },
      webhooks: [sentinel(mark, webhooks[0].clientConfig), ...webhooks],
    })
    const probe = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'probe', labels: { mark } } }
    await eventually('the webhooks are in force', async () => {
      return (await plane.create(probe, { dryRun: true })).body.message?.includes('isInForce')
    })
  }
}

/** Its condition fails, so it refuses what has the mark, and calls nobody. */
function sentinel(mark, clientConfig) {
  return {
    name: 'sentinel.portcullis.test',
    clientConfig,
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    objectSelector: { matchLabels: { mark } },
    matchConditions: [{ name: 'fails', expression: 'object.isInForce == true' }],
    rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['serviceaccounts'], operations: ['CREATE'] }],
  }
}

/** A webhook that admits everything, or fails while `isDown`. It keeps the `path` and `review` of each of its `calls`. */
export async function startRecorder(t) {
  const { cert, key, ca } = await makeCertificate(t)
  const recorder = { calls: [], isDown: false, caBundle: Buffer.from(ca).toString('base64') }
  const server = createServer({ cert, key, keepAliveTimeout: 120_000 }, async (request, response) => {
    const review = await json(request)
    recorder.calls.push({ path: request.url.split('?')[0], review })
    const answer = { ...review, request: undefined, response: { uid: review.request.uid, allowed: true } }
    response.writeHead(recorder.isDown ? 503 : 200, { 'content-type': 'application/json' }).end(JSON.stringify(answer))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  return Object.assign(recorder, { url: `https://127.0.0.1:${server.address().port}` })
}
