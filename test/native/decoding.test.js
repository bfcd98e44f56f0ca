// A mutating webhook is shown an object before it is validated, so even one that makes no sense can be compared.
import { once } from 'node:events'
import { createServer } from 'node:https'
import { json } from 'node:stream/consumers'
import t from 'tap'
import { withDefaults } from '#dist/kube/defaults.js'
import { BUILT_IN_KINDS } from '#dist/kube/kinds.js'
import { asDecoded } from '#dist/policy/native/as-decoded.js'
import { skipWithoutModelledVersion as skip, startControlPlane } from '../support/control-plane.js'
import { makeCertificate } from '../support/server.js'
import { configMap, resourceRule } from './documents.js'
import { skeletonsOf } from './skeletons.js'

const timeout = 300_000
t.setTimeout(timeout)

// No webhook is sent the first, and Portcullis does not know the defaults of the others.
const OTHER_GROUPS = ['admissionregistration.k8s.io', 'flowcontrol.apiserver.k8s.io', 'resource.k8s.io']
const PLUGINS =
  'ServiceAccount,Priority,DefaultTolerationSeconds,RuntimeClass,StorageObjectInUseProtection,TaintNodesByCondition'

// Filled in by later steps, or invalid when empty.
const UNCOMPARED =
  /\.(status|managedFields|annotations)\b|\.serviceAccount(Name)?$|(httpGet|tcpSocket)\.port$|\.(selectPolicy|pathType|request)$/

/** The path of each map and list, and `path=value` for each scalar. A null is taken for absent. */
function leavesOf(value, path) {
  if (value === null || UNCOMPARED.test(path)) return []
  const entries = typeof value === 'object' ? Object.entries(value) : []
  const leaves = entries.flatMap(([key, item]) => leavesOf(item, `${path}.${key}`))
  return typeof value === 'object' ? [path, ...leaves] : [`${path}=${JSON.stringify(value)}`]
}

/** Gives a function that tells what a webhook is sent for an object. */
async function startObserver(t, plane) {
  const tls = await makeCertificate(t)
  let seen
  const server = createServer(tls, async (incoming, outgoing) => {
    const { request, ...review } = await json(incoming)
    const allowed = request.name !== 'skeleton'
    if (!allowed) seen = request.object
    outgoing.setHeader('content-type', 'application/json')
    outgoing.end(JSON.stringify({ ...review, response: { uid: request.uid, allowed } }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  const observe = async (object) => {
    seen = undefined
    await plane.create(object, { dryRun: true })
    return seen
  }
  await plane.registerWebhook({
    url: `https://127.0.0.1:${server.address().port}`,
    caBundle: Buffer.from(tls.ca).toString('base64'),
    rules: [resourceRule('*')],
    isCalled: () => observe(configMap({}, {}, { name: 'skeleton' })),
  })
  return observe
}

t.test('every field is defaulted, kept or dropped as the API server does it', { skip, timeout }, async (t) => {
  const plane = await startControlPlane(t, { apiServerArgs: [`--disable-admission-plugins=${PLUGINS}`] })
  const observe = await startObserver(t, plane)
  let count = 0
  for (const kind of BUILT_IN_KINDS.filter(({ group }) => !OTHER_GROUPS.includes(group))) {
    for (const skeleton of skeletonsOf(kind)) {
      const theirs = leavesOf(await observe(skeleton), kind.kind)
      const ours = leavesOf(asDecoded(withDefaults(skeleton, kind, 'default'), kind), kind.kind)
      const only = (one, other) => one.filter((leaf) => !other.includes(leaf))
      t.strictSame(only(ours, theirs), only(theirs, ours), kind.kind)
      count += theirs.length
    }
  }
  t.comment(`${count} fields`)
})
