// Replicas with the chart's own rights keep a certificate for a real API server that calls them.
import { once } from 'node:events'
import { createServer } from 'node:https'
import { json } from 'node:stream/consumers'
import { createSecureContext } from 'node:tls'
import t from 'tap'
import { SelfManagedCertificate } from '#dist/certificates/self-managed.js'
import { readSecret } from '#dist/certificates/stored-certificates.js'
import { ApiClient } from '#dist/api/api-client.js'
import { kubeconfigCredentials } from '#dist/api/credentials.js'
import { objectPath, skipWithoutControlPlane, startControlPlane } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import { RELEASE, render } from '../support/helm.js'
import { locatePrograms } from '../support/programs.js'

const skip = skipWithoutControlPlane || locatePrograms(['helm']).skip
const YEAR_MS = 365 * 24 * 3600 * 1000

// The waits of a rotation are then 5 and 10 s, which is enough for an API server on a loaded machine.
const SHORT_LIFETIME_MS = 60_000

/** Admits everything. Each call is a new handshake, with the certificate of the next replica in turn. */
async function startWebhook(t, replicas) {
  let calls = 0
  const pairs = () => replicas.flatMap((replica) => replica.served ?? [])
  const SNICallback = (_, done) => done(null, createSecureContext(pairs()[calls++ % pairs().length]))
  const server = createServer({ SNICallback }, async (request, response) => {
    const { apiVersion, kind, request: review } = await json(request)
    response.writeHead(200, { 'content-type': 'application/json', connection: 'close' })
    response.end(JSON.stringify({ apiVersion, kind, response: { uid: review.uid, allowed: true, warnings: ['seen'] } }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close())
  return server.address().port
}

t.test('self-managed certificates', { skip }, async (t) => {
  const plane = await startControlPlane(t)
  const chart = await render({ failurePolicy: 'Fail' })
  const secret = chart.one('Secret')
  const configurations = ['Validating', 'Mutating'].map((type) => chart.one(`${type}WebhookConfiguration`))
  const replicas = []
  const port = await startWebhook(t, replicas)
  for (const { webhooks } of configurations) {
    Object.assign(webhooks[0], { timeoutSeconds: 30 }).clientConfig.service.port = port
  }
  const service = { ...chart.one('Service'), spec: { type: 'ExternalName', externalName: 'localhost' } }
  await Promise.all([plane.createNamespace(RELEASE), plane.createNamespace('shop')])
  await plane.apply(service, secret, ...chart.objects.filter(({ kind }) => kind.includes('Role')))
  const token = await plane.serviceAccountToken(RELEASE, RELEASE)
  const files = [plane.writeKubeconfig({ user: { token } })]
  const api = await ApiClient.open(kubeconfigCredentials({ files, context: undefined }))

  const startReplica = (options = {}) => {
    const replica = { logs: [], syncs: [] }
    const record = (fields, message) => replica.logs.push({ ...fields, message })
    const source = new SelfManagedCertificate({
      ...{ api, namespace: RELEASE, secret: secret.metadata.name, service: RELEASE, webhookConfiguration: RELEASE },
      ...{ lifetimeMs: YEAR_MS, log: { info: record, warn: record }, onSync: (error) => replica.syncs.push(error) },
      ...options,
    })
    source.start((pair) => (replica.served = pair))
    replica.stop = () => source.stop()
    replicas.push(replica)
    return replica
  }
  const stopReplicas = () => replicas.splice(0).forEach((replica) => replica.stop())
  t.teardown(stopReplicas)
  const stored = async () => readSecret((await plane.get(secret)).body)
  const steps = () => replicas.flatMap(({ logs }) => logs.flatMap(({ step }) => step ?? []))
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'web', namespace: 'shop' },
    spec: { containers: [{ name: 'web', image: 'web' }] },
  }
  const call = () => plane.create(pod, { dryRun: true })
  const isCalled = async () => (await call()).warnings.includes('seen')
  const agree = async () => {
    const { current, authorities } = await stored()
    const bundle = Buffer.from(authorities.join('')).toString('base64')
    const live = await Promise.all(configurations.map((configuration) => plane.get(configuration)))
    return (
      replicas.every(({ served }) => served?.cert === current.cert) &&
      live.every(({ body }) => body.webhooks[0].clientConfig.caBundle === bundle)
    )
  }

  await t.test('replicas that start together agree, and inject when the webhooks appear', async (t) => {
    for (let count = 0; count < 4; count++) startReplica()
    await eventually('all serve', () => replicas.every(({ served }) => served))
    await plane.apply(...configurations)
    await eventually('they agree', agree)
    await eventually('the API server trusts them', isCalled)
    t.strictSame(steps(), ['issued'])
  })

  await t.test('a wiped or wrong caBundle is restored', async (t) => {
    for (const caBundle of [null, Buffer.from('nonsense').toString('base64')]) {
      const [webhook] = configurations[0].webhooks
      const webhooks = [{ ...webhook, clientConfig: { ...webhook.clientConfig, caBundle } }]
      t.ok((await plane.mergePatch(configurations[0], { webhooks })).ok)
      await eventually('it is back', agree)
    }
  })

  await t.test('a Secret that is emptied, damaged or deleted gets the same certificate back', async (t) => {
    const before = await stored()
    const harms = [
      () => plane.mergePatch(secret, { data: null }),
      () => plane.mergePatch(secret, { data: { 'tls.key': 'AAAA', other: 'a2VwdA==' } }),
    ]
    for (const harm of harms) {
      t.ok((await harm()).ok)
      await eventually('it is whole', async () => (await stored()).current)
      t.strictSame(await stored(), before)
    }
    t.equal((await plane.get(secret)).body.data.other, 'a2VwdA==', 'unknown keys stay')
    await plane.delete(secret)
    await plane.mergePatch(configurations[0], { webhooks: configurations[0].webhooks })
    await eventually('the caBundle is back', async () => {
      return (await plane.get(configurations[0])).body.webhooks[0].clientConfig.caBundle
    })
    t.equal((await plane.get(secret)).status, 404, 'not at once, since Helm may be about to delete the Role too')
    await eventually('it is back', async () => (await stored()).current)
    t.strictSame(await stored(), before)
    t.match((await plane.get(secret)).body.metadata.ownerReferences, [{ kind: 'ValidatingWebhookConfiguration' }])
  })

  await t.test('the rights reach no other Secret', async (t) => {
    const other = { ...secret, metadata: { ...secret.metadata, name: 'other' } }
    t.equal((await plane.create(other, { token })).status, 403)
    t.equal((await plane.request('GET', `/api/v1/namespaces/${RELEASE}/secrets`, undefined, { token })).status, 403)
  })

  await t.test('no call fails while the authority and certificate are replaced on request', async (t) => {
    const before = await stored()
    stopReplicas()
    for (let count = 0; count < 2; count++) startReplica({ lifetimeMs: SHORT_LIFETIME_MS })
    await eventually('they serve', async () => (await agree()) && (await isCalled()))
    await plane.mergePatch(secret, { metadata: { annotations: { 'portcullis/rotate': 'now' } } })
    const answers = []
    await eventually('the old authority is retired', async () => {
      answers.push(await call())
      return steps().includes('retired')
    })
    const failed = answers.filter(({ ok }) => !ok).map(({ body }) => body.message)
    t.strictSame(failed, [], `in ${answers.length} calls`)
    const after = await stored()
    t.not(after.current.cert, before.current.cert)
    t.notOk(after.authorities.includes(before.authorities[0]))
    t.notOk((await plane.get(secret)).body.metadata.annotations)
  })

  await t.test(
    'without the right to inject, a replica serves what is trusted, says why, and does not move on',
    async (t) => {
      stopReplicas()
      await plane.mergePatch(secret, { data: null })
      startReplica()
      await eventually('they agree', agree)
      stopReplicas()
      const role = chart.one('ClusterRole')
      const rules = role.rules.map((rule) => ({ ...rule, verbs: rule.verbs.filter((verb) => verb !== 'patch') }))
      await plane.apply({ ...role, rules })
      const emptyPatch = [objectPath(configurations[0]), {}, { token, contentType: 'application/merge-patch+json' }]
      await eventually('the right is gone', async () => (await plane.request('PATCH', ...emptyPatch)).status === 403)
      const before = await stored()
      await plane.mergePatch(secret, { metadata: { annotations: { 'portcullis/rotate': 'now' } } })
      const replica = startReplica({ lifetimeMs: SHORT_LIFETIME_MS })
      await eventually('it has failed for longer than a rotation waits', () => replica.syncs.filter(Boolean).length > 6)
      t.strictSame(replica.served, before.current)
      t.strictSame(steps(), ['staged'])
      t.match(replica.logs.at(-1), { message: 'cannot keep the certificate current', error: /cannot patch resource/ })
      await plane.apply(role)
      await eventually('it recovers', () => replica.syncs.at(-1) === undefined)
    },
  )

  await t.test('a later format is served but not written, and deleted webhooks stay deleted', async (t) => {
    stopReplicas()
    await Promise.all(configurations.map((configuration) => plane.delete(configuration)))
    const patch = { metadata: { annotations: { 'portcullis/rotate': 'now' } }, data: { format: 'Mg==' } }
    const { body: before } = await plane.mergePatch(secret, patch)
    const replica = startReplica()
    await eventually('it has synced', () => replica.syncs.length > 0)
    t.strictSame(replica.served, readSecret(before).current)
    t.strictSame((await plane.get(secret)).body, before)
    t.equal((await plane.get(configurations[0])).status, 404)
  })
})
