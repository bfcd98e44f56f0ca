// The audit on a real API server, with no more rights than the chart gives it.
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { grantChartRights } from '../../support/chart-registration.js'
import { controllerPod, ingress, ingressClass, service, workload } from '../../support/cluster-objects.js'
import { skipWithoutControlPlane as skip, startControlPlane } from '../../support/control-plane.js'
import { eventually } from '../../support/eventually.js'
import { render } from '../../support/helm.js'
import { startAudit } from '../../support/server.js'
import { definitionOf, REPORT_TYPES } from './report-definitions.js'

const RULE = 'missing-service'
const EVENTS = '/api/v1/events'
const [POLICY_REPORTS, CLUSTER_POLICY_REPORTS, REPORTS, CLUSTER_REPORTS] = REPORT_TYPES.map(
  ({ group, version, plural }) => `/apis/${group}/${version}/${plural}`,
)

// Longer than a refresh of the findings and a round of writes.
const QUIET_MS = 3000

const web = service('shop', 'web')
const site = ingress('shop', 'web', { className: 'nginx' })
const controller = workload('kube-system', 'controller', controllerPod(101))
controller.spec.template.spec.containers[0].args.push('--ingress-class=other')
const mismatched = { ...ingressClass('other'), spec: { controller: 'example.com/other' } }

t.setTimeout(300_000)

t.test('the audit', { skip }, async (t) => {
  const [plane, chart] = await Promise.all([startControlPlane(t), render()])
  await plane.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels: { team: 'sales' } } })
  const application = workload('shop', 'web', { containers: [{ name: 'web', image: 'web:1' }] })
  await plane.apply(
    controller,
    ingressClass('nginx'),
    mismatched,
    application,
    web,
    site,
    ...REPORT_TYPES.slice(0, 2).map(definitionOf),
  )
  const args = [
    '--kubeconfig',
    await grantChartRights(plane, chart, 'audit'),
    '--without-secrets',
    '--owner-label',
    'team',
  ]
  let audit = await startAudit(t, args)

  const list = async (path) => (await plane.request('GET', path)).body.items ?? []
  const published = async (path, name) =>
    (await list(`${path}?labelSelector=portcullis/instance`)).filter(
      (one) => (one.involvedObject ?? one.scope).name === name,
    )
  const resultsIn = async (path) => (await published(path, 'web')).flatMap(({ results }) => results)
  const pageFindings = async () => JSON.parse((await audit.get('/report.json?team=sales')).body).findings
  /** In how many of the six places the Ingress's fault shows. */
  async function places() {
    const shown = [
      (await published(EVENTS, 'web')).some(({ message }) => message.includes(RULE)),
      (await resultsIn(POLICY_REPORTS)).some(({ rule }) => rule === RULE),
      (await resultsIn(REPORTS)).some(({ rule }) => rule === RULE),
      (await audit.metric('portcullis_audit_findings', { namespace: 'shop', rule: RULE, outcome: 'warned' })) === 1,
      (await pageFindings()).some(({ rule }) => rule === RULE),
      (await audit.get('/')).body.includes(RULE),
    ]
    return shown.filter(Boolean).length
  }
  const within30s = (what, probe) => eventually(what, probe, { timeoutMs: 30_000 })
  const revisions = async () =>
    (await Promise.all([EVENTS, POLICY_REPORTS, CLUSTER_POLICY_REPORTS, REPORTS, CLUSTER_REPORTS].map(list)))
      .flat()
      .map(({ metadata }) => `${metadata.uid} ${metadata.resourceVersion}`)

  await t.test("a neighbour's deletion shows everywhere, also in a kind that is installed later", async (t) => {
    await plane.apply(...REPORT_TYPES.slice(2).map(definitionOf))
    t.equal(await places(), 0)
    await plane.delete(web)
    await within30s('the fault shows', async () => (await places()) === 6)

    const { uid } = (await plane.get(site)).body.metadata
    const owner = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', name: 'web', uid }
    t.match(
      (await plane.kubectl(['-n', 'shop', 'describe', 'ingress', 'web'])).stdout,
      /Warning +PolicyViolation .* no Service web/,
    )
    t.match(await published(POLICY_REPORTS, 'web'), [
      { metadata: { ownerReferences: [owner], labels: { team: 'sales' } }, summary: { warn: 1 } },
    ])
    t.match(await pageFindings(), [{ ...owner, labels: { team: 'sales' } }])
    t.ok((await published(EVENTS, 'controller')).length > 0, 'kube-system is covered')
    for (const path of [EVENTS, CLUSTER_POLICY_REPORTS, CLUSTER_REPORTS]) {
      t.ok(await within30s(`the IngressClass is in ${path}`, async () => (await published(path, 'other')).length === 1))
    }
  })

  await t.test(
    "nothing is written while nothing changes, nor by a restart, nor to another tool's report",
    async (t) => {
      const foreign = { apiVersion: 'wgpolicyk8s.io/v1alpha2', kind: 'PolicyReport', results: [{ policy: 'theirs' }] }
      const metadata = { name: 'theirs', namespace: 'shop', labels: { 'app.kubernetes.io/managed-by': 'kyverno' } }
      await plane.apply({ ...foreign, metadata })
      const before = await revisions()
      await plane.mergePatch(site, { metadata: { annotations: { touched: 'yes' } } })
      await sleep(QUIET_MS)
      t.equal(await audit.stop(), 0)
      audit = await startAudit(t.parent, args)
      await sleep(QUIET_MS)
      t.same(await revisions(), before)
      t.equal(await audit.metric('portcullis_audit_writes_total'), 0)
      t.equal(await places(), 6)
    },
  )

  await t.test('an Event that has expired comes back, and an old one is renewed', async (t) => {
    const [event] = await published(EVENTS, 'web')
    const path = `/api/v1/namespaces/shop/events/${event.metadata.name}`
    await plane.request('DELETE', path)
    await within30s('it is back', async () => (await plane.request('GET', path)).ok)
    const lastTimestamp = new Date(Date.now() - 31 * 60_000).toISOString()
    await plane.request('PATCH', path, { lastTimestamp }, { contentType: 'application/merge-patch+json' })
    t.ok(await within30s('it is renewed', async () => (await plane.request('GET', path)).body.count === 2))
  })

  await t.test('an audit that starts unable to read Services marks what it finds published as stale', async (t) => {
    const role = chart.objects.find(({ kind, metadata }) => kind === 'ClusterRole' && metadata.name.endsWith('-audit'))
    const withoutServices = (rule) => ({ ...rule, resources: rule.resources.filter((one) => one !== 'services') })
    await audit.stop()
    await plane.apply({ ...role, rules: role.rules.map(withoutServices) }, web)
    audit = await startAudit(t.parent, args)
    const isStale = async (path) => (await resultsIn(path))[0].properties.stale === 'true'
    await within30s('the reports are stale', async () => (await isStale(POLICY_REPORTS)) && isStale(REPORTS))
    t.ok(
      await within30s('so is the Event', async () => (await published(EVENTS, 'web'))[0].message.startsWith('Stale')),
    )

    await plane.apply(role)
    await within30s('the mended fault clears', async () => (await places()) === 0)
    t.same([await published(POLICY_REPORTS, 'web'), await published(EVENTS, 'web')], [[], []])
  })

  await t.test('a fault clears everywhere once its neighbour is back', async (t) => {
    await plane.delete(web)
    await within30s('the fault shows', async () => (await places()) === 6)
    await plane.apply(web)
    t.ok(await within30s('it clears', async () => (await places()) === 0))
    t.equal(await audit.metric('portcullis_audit_writes_total', { result: 'failure' }), 0)
  })
})
