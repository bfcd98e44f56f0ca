import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import t from 'tap'
import { parse } from 'yaml'
import { command as auditCommand } from '#dist/cli/audit.js'
import { command as serveCommand } from '#dist/cli/serve.js'
import { REPORT_KINDS } from '#dist/report/policy-reports.js'
import { CHART, helm, helmValues, RELEASE, render } from '../support/helm.js'
import { folderWith, policy } from '../support/inline-policies.js'
import { locatePrograms } from '../support/programs.js'

const { skip } = locatePrograms(['helm', 'helm3'])
const EVERYTHING = parse(readFileSync(new URL('fixtures/everything.yaml', import.meta.url), 'utf8'))
const POLICIES = fileURLToPath(new URL('fixtures/policies', import.meta.url))

const podOf = (chart) => chart.ofAudit('Deployment').spec.template.spec
const argsOf = (chart) => podOf(chart).containers[0].args

/** The resources, as `GROUP/RESOURCE`, that a role allows a verb on. */
function allowed({ rules }, verb) {
  const names = rules
    .filter(({ verbs }) => verbs.includes(verb))
    .flatMap(({ apiGroups, resources }) => resources.map((resource) => `${apiGroups}/${resource}`))
  return [...new Set(names)].sort()
}

t.test('by default it is one pod, with no Service', { skip }, async (t) => {
  const chart = await render()
  t.match(chart.ofAudit('Deployment'), {
    metadata: { name: 'portcullis-audit' },
    spec: { replicas: 1, strategy: { type: 'Recreate' } },
  })
  t.strictSame(argsOf(chart), [
    'audit',
    '--instance=portcullis',
    '--metrics-port=9090',
    '--report-port=8080',
    '--unguarded-namespace=kube-system',
    '--unguarded-namespace=portcullis',
    '--log-level=info',
    '--without-secrets',
  ])
  t.equal(podOf(chart).serviceAccountName, chart.ofAudit('ServiceAccount').metadata.name)
  t.notOk(chart.ofAudit('Service'))
})

t.test('it shares no traffic, budget, network or certificate with the webhook', { skip }, async (t) => {
  const chart = await render({
    ...EVERYTHING,
    podLabels: { 'app.kubernetes.io/component': 'webhook' },
    affinity: { ...EVERYTHING.affinity, podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [] } },
    extraVolumeMounts: [{ name: 'tls', mountPath: '/tls' }],
  })
  const { labels } = chart.ofAudit('Deployment').spec.template.metadata
  const selectorsOf = (find) => [
    find('Service').spec.selector,
    find('Deployment').spec.selector.matchLabels,
    find('NetworkPolicy').spec.podSelector.matchLabels,
    find('ServiceMonitor').spec.selector.matchLabels,
  ]
  for (const selector of selectorsOf(chart.ofAudit)) t.match(labels, selector)
  for (const selector of selectorsOf(chart.one)) t.notMatch(labels, selector)
  t.notMatch(labels, chart.one('PodDisruptionBudget').spec.selector.matchLabels)
  t.notOk(podOf(chart).hostNetwork ?? podOf(chart).priorityClassName)
  t.strictSame(podOf(chart).affinity, EVERYTHING.affinity)
  t.notMatch(JSON.stringify(podOf(chart)), /tls|client-ca/)
})

t.test('only its metrics port is opened, even if the webhook has the port of the page', { skip }, async (t) => {
  const metrics = { port: 8080, serviceMonitor: { enabled: true } }
  const chart = await render({ metrics, networkPolicy: { enabled: true } })
  t.ok(argsOf(chart).includes('--metrics-port=9090'))
  t.match(podOf(chart).containers[0].ports, { length: 1, 0: { name: 'metrics', containerPort: 9090 } })
  t.match(chart.ofAudit('Service').spec.ports, { length: 1, 0: { name: 'metrics', targetPort: 'metrics' } })
  t.strictSame(chart.ofAudit('NetworkPolicy').spec.ingress, [{ ports: [{ port: 9090, protocol: 'TCP' }] }])
  t.match(chart.ofAudit('ServiceMonitor').spec.endpoints, [{ port: 'metrics', honorLabels: true }])
})

t.test("it loads the webhook's policies, also those of extraArgs", { skip }, async (t) => {
  const chart = await render({
    ...parse(helmValues('--policies', POLICIES)),
    mode: 'dry-run',
    secrets: { read: true },
    extraArgs: ['--host', '0.0.0.0', '--policies', '/mine', '--drain-seconds=1', '--config=/mine.yaml'],
    extraVolumes: [{ name: 'mine', configMap: { name: 'mine' } }],
    extraVolumeMounts: [{ name: 'mine', mountPath: '/mine' }],
    audit: { ownerLabels: ['team', 'example.com/owner'], extraArgs: ['--log-level=warn'] },
  })
  t.match(argsOf(chart).join(' '), '--owner-label=team --owner-label=example.com/owner')
  t.strictSame(argsOf(chart).slice(-6), [
    '--mode=dry-run',
    '--policies=/etc/portcullis/policies/1',
    '--policies',
    '/mine',
    '--config=/mine.yaml',
    '--log-level=warn',
  ])
  const { volumes, containers } = chart.one('Deployment').spec.template.spec
  t.strictSame([podOf(chart).volumes, podOf(chart).containers[0].volumeMounts], [volumes, containers[0].volumeMounts])
})

t.test('of extraArgs it gets every flag that it has too, but for its own address and log', { skip }, async (t) => {
  const [ofServe, ofAudit] = [serveCommand, auditCommand].map(({ options }) => options.map(({ long }) => long))
  const shared = ofServe.filter((flag) => ofAudit.includes(flag) && !/^--(host|metrics-port|log-level)$/.test(flag))
  t.strictSame(argsOf(await render({ extraArgs: ofServe })), [...argsOf(await render()), ...shared])
})

t.test('it may write only what is switched on, and the webhook gains no right', { skip }, async (t) => {
  const reports = Object.values(REPORT_KINDS)
    .flat()
    .map(({ group, plural }) => `${group}/${plural}`)
  const withoutAudit = await render({ audit: { enabled: false } })
  for (const [events, policyReports] of [
    [true, true],
    [true, false],
    [false, true],
    [false, false],
  ]) {
    const chart = await render({ audit: { events, policyReports }, secrets: { read: false } })
    const written = [...(events ? ['/events'] : []), ...(policyReports ? reports : [])].sort()
    for (const verb of ['create', 'update', 'delete'])
      t.strictSame(allowed(chart.ofAudit('ClusterRole'), verb), written)
    const flags = argsOf(chart)
    t.strictSame([flags.includes('--no-events'), flags.includes('--no-policy-reports')], [!events, !policyReports])
    t.strictSame(chart.one('ClusterRole'), withoutAudit.one('ClusterRole'))
    t.match(chart.ofAudit('ClusterRoleBinding').subjects, { length: 1, 0: { name: 'portcullis-audit' } })
  }
  for (const read of [false, true]) {
    const role = (await render({ secrets: { read } })).ofAudit('ClusterRole')
    t.equal(allowed(role, 'list').includes('/secrets'), read)
  }
})

t.test('values from a helm-values without the audit give it the same rights', { skip }, async (t) => {
  const directory = folderWith({ 'a.yaml': policy('a', { kinds: ['Pod', 'PersistentVolume'] }, { action: 'deny' }) })
  for (const flags of [[], ['--no-bundled']]) {
    const { policies } = parse(helmValues(...flags, '--policies', directory))
    const readWith = async (needs) =>
      allowed((await render({ policies: { ...policies, needs } })).ofAudit('ClusterRole'), 'watch')
    const derived = await readWith(policies.needs)
    t.ok(['/persistentvolumes', '/namespaces', 'batch/cronjobs'].every((name) => derived.includes(name)))
    const { mutate, validate, dryRun, read, names } = policies.needs
    t.strictSame(await readWith({ bundledDigest: 'sha256:older', mutate, validate, dryRun, read, names }), derived)
    t.strictSame(await readWith({ ...policies.needs, auditRead: undefined }), derived)
  }
})

t.test(
  'without its defaults, as after --reuse-values, it runs with the resources of the webhook',
  { skip },
  async (t) => {
    const { resources } = parse(readFileSync(`${CHART}/values.yaml`, 'utf8'))
    const usual = await render({ audit: { resources } })
    for (const program of ['helm', 'helm3']) {
      const chart = await render({ audit: null }, { program })
      for (const kind of ['Deployment', 'ServiceAccount', 'ClusterRole']) {
        t.strictSame(chart.ofAudit(kind), usual.ofAudit(kind))
      }
    }
  },
)

t.test('switched off, it leaves no object, alert or note', { skip }, async (t) => {
  const input = { ...EVERYTHING, audit: { enabled: false } }
  const notes = (input) => helm('helm', ['install', RELEASE, CHART, '--dry-run=client', '--values=-'], { input })
  t.notMatch((await render(input)).text, /component: audit|PortcullisAudit/)
  t.notMatch(await notes(input), 'port-forward')
  t.match(await notes({}), 'kubectl --namespace portcullis port-forward deployment/portcullis-audit 8080\n')
  t.match(await notes({ rbac: { create: false } }), 'grant rights to the ServiceAccount portcullis-audit')
})

t.test('long names fit, and stay apart', { skip }, async (t) => {
  const names = new Set()
  for (const fullnameOverride of ['x'.repeat(57), `${'x'.repeat(57)}-audit`, 'x'.repeat(63)]) {
    const { name } = (await render({ fullnameOverride })).ofAudit('Deployment').metadata
    t.ok(name.length <= 63 && name !== fullnameOverride)
    names.add(name)
  }
  t.equal(names.size, 3)
})
