// A kind that is declared in two versions, on a cluster that serves the older and is then upgraded to the newer.
import { join } from 'node:path'
import t from 'tap'
import { chartNeeds } from '#dist/chart/needs.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { configMap } from '../support/cluster-needs.js'
import { customResourceDefinition } from '../support/cluster-objects.js'
import { skipWithoutControlPlane as skip, startControlPlane } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import { folderWith, library, policy } from '../support/inline-policies.js'
import { runPortcullis } from '../support/run-portcullis.js'
import { startServer } from '../support/server.js'

const WIDGET = { group: 'example.com', kind: 'Widget', plural: 'widgets', namespaced: true }

const policies = folderWith({
  'kinds.yaml': library({
    kinds: { Widget: { group: 'example.com', versions: ['v1', 'v1beta1'], plural: 'widgets', scope: 'Namespaced' } },
  }),
  'large.yaml': policy('large', { kinds: ['Widget'] }, { action: 'deny', when: 'object.size > 10' }),
  'namesake.yaml': policy(
    'namesake',
    { kinds: ['ConfigMap'], for: { widget: "cluster.list('Widget', object.metadata.namespace)" } },
    { action: 'deny', when: 'widget.metadata.name == object.metadata.name', message: 'Seen as ${widget.apiVersion}.' },
  ),
})

const widget = (version, name, size = 1) => ({
  apiVersion: `example.com/${version}`,
  kind: 'Widget',
  metadata: { name, namespace: 'default' },
  size,
})

t.setTimeout(300_000)

t.test('a kind with several versions', { skip }, async (t) => {
  const plane = await startControlPlane(t)
  const args = ['--no-bundled', '--policies', policies, '--kubeconfig', plane.kubeconfig]
  const create = (object) => eventually(`${object.apiVersion} is served`, async () => (await plane.create(object)).ok)
  const refusal = async (object) => (await plane.create(object, { dryRun: true })).body.message ?? ''
  const isSeenAs = (version, name) =>
    eventually(`${name} is seen as ${version}`, async () =>
      (await refusal(configMap('default', name))).includes(`Seen as example.com/${version}.`),
    )
  const serveOnly = (version, stored) => {
    const definition = customResourceDefinition({ ...WIDGET, version, otherVersions: stored })
    for (const each of definition.spec.versions) each.served = each.name === version
    return plane.apply(definition)
  }

  async function assertCommandsRead(t, version) {
    const scanned = await runPortcullis(['scan', ...args, '-o', 'json'])
    t.equal(scanned.code, 1)
    t.match(scanned.report.findings, [{ policy: 'large', name: 'old' }])
    const file = join(folderWith({ 'old.yaml': configMap('default', 'old') }), 'old.yaml')
    const checked = await runPortcullis(['check', file, ...args, '-o', 'json'])
    t.match(checked.report.findings, [{ message: `Seen as example.com/${version}.` }])
  }

  await serveOnly('v1beta1', [])
  await create(widget('v1beta1', 'old', 11))
  const server = await startServer(t, { args })
  const { validate, lenient } = chartNeeds(loadPolicySet({ directories: [policies], bundled: false }))
  await plane.registerWebhook({
    url: server.url,
    caBundle: server.caBundle,
    rules: [...validate, ...lenient],
    isCalled: async () => (await refusal(configMap('default', 'old'))) !== '',
  })

  await t.test('is read and judged in the version that the cluster serves', async (t) => {
    await isSeenAs('v1beta1', 'old')
    t.match(await refusal(widget('v1beta1', 'new', 11)), /denied the request/)
    await assertCommandsRead(t, 'v1beta1')
  })

  await t.test('is followed through an upgrade, and is known throughout', async (t) => {
    await serveOnly('v1', ['v1beta1'])
    await create(widget('v1', 'new'))
    await isSeenAs('v1', 'new')
    await isSeenAs('v1', 'old')
    t.match(await refusal(widget('v1', 'newer', 11)), /denied the request/)
    t.strictSame(
      server.logs.filter(({ kind }) => kind === 'Widget.example.com').map(({ msg }) => msg),
      ['a kind is in sync'],
    )
    await assertCommandsRead(t, 'v1')
  })

  await t.test('is unknown, not empty, in a version that is not declared', async (t) => {
    await serveOnly('v2', ['v1', 'v1beta1'])
    const { reason } = await server.waitForLog(({ kind, level }) => kind === 'Widget.example.com' && level === 'warn')
    t.equal(reason, 'widgets.example.com is not served in version v1 or v1beta1')
    t.match(await runPortcullis(['scan', ...args]), { code: 2 })
  })
})
