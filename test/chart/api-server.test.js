// The chart against a real API server. No pod runs, so `serve` is started by hand with the Deployment's arguments.
import { execFileSync } from 'node:child_process'
import { appendFileSync, cpSync, mkdirSync, symlinkSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import t from 'tap'
import { parse } from 'yaml'
import { BUNDLED_DIRECTORY } from '#dist/policy/source/files.js'
import { releasedFolder } from '../compat/release.js'
import { objectPath, skipWithoutControlPlane, startControlPlane } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import { CHART, helm, helmValues, RELEASE, render, runHelm } from '../support/helm.js'
import { folderWith } from '../support/inline-policies.js'
import { locatePrograms } from '../support/programs.js'
import { startServer } from '../support/server.js'

const skip = skipWithoutControlPlane || locatePrograms(['helm', 'helm3']).skip
const POLICIES = fileURLToPath(new URL('fixtures/policies', import.meta.url))
const EVERYTHING = parse(readFileSync(new URL('fixtures/everything.yaml', import.meta.url), 'utf8'))
const OWN_KINDS =
  'deployments,services,secrets,configmaps,serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings,' +
  'poddisruptionbudgets,mutatingwebhookconfigurations,validatingwebhookconfigurations'

// The API server then calls a Service's endpoints, of which there are none, and not a cluster address that is not ours.
const apiServerArgs = ['--enable-aggregator-routing=true']
const plane = skip ? undefined : await startControlPlane(t, { apiServerArgs })
const named = (apiVersion, kind, name, namespace) => ({ apiVersion, kind, metadata: { name, namespace } })
const validating = named('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', RELEASE)
const secret = named('v1', 'Secret', `${RELEASE}-tls`, RELEASE)
const read = async (object) => (await plane.get(object)).body
const caBundles = async () => (await read(validating)).webhooks.map(({ clientConfig }) => clientConfig.caBundle)
const isRefused = async (object) => /failed calling/.test((await plane.create(object, { dryRun: true })).body.message)

if (!skip) {
  for (const name of [RELEASE, 'shop', 'preview-7']) await plane.createNamespace(name)
  const labels = { 'pod-security.kubernetes.io/warn': 'restricted' }
  await plane.mergePatch(named('v1', 'Namespace', RELEASE), { metadata: { labels } })
}

/** With the installed ConfigMap's files and the installed ServiceAccount's rights. */
async function startAsPod(t) {
  const { containers, volumes, serviceAccountName } = (await read(named('apps/v1', 'Deployment', RELEASE, RELEASE)))
    .spec.template.spec
  const { name, items } = volumes[0].configMap
  const { data } = await read(named('v1', 'ConfigMap', name, RELEASE))
  const mount = t.testdir()
  for (const { key, path } of items) {
    mkdirSync(dirname(join(mount, path)), { recursive: true })
    writeFileSync(join(mount, path), data[key])
  }
  const token = await plane.serviceAccountToken(RELEASE, serviceAccountName)
  const args = containers[0].args.slice(1).map((arg) => arg.replace('/etc/portcullis', mount))
  const local = [
    '--port=0',
    '--metrics-port=0',
    '--drain-seconds=0',
    '--kubeconfig',
    plane.writeKubeconfig({ user: { token } }),
  ]
  return startServer(t, { tls: false, args: [...args, ...local] })
}

for (const program of ['helm', 'helm3']) {
  t.test(`${program} installs, upgrades and uninstalls it, failing closed`, { skip }, async (t) => {
    const upgrade = (input, ...args) =>
      helm(program, ['upgrade', RELEASE, CHART, '--values=-', ...args], { plane, input })
    const config = { dryRunNamespaces: ['preview-*'] }
    await upgrade({ failurePolicy: 'Fail', config, ...parse(helmValues('--policies', POLICIES)) }, '--install')
    const server = await startAsPod(t)
    await eventually('every kind is read', async () => {
      const { body } = await server.get('/metrics')
      return /kind_synced{kind="LimitRange"} 1/.test(body) && !/kind_synced{.*} 0/.test(body)
    })
    const [caBundle] = await caBundles()
    const { data } = await read(secret)
    t.strictSame(await caBundles(), [data['ca.crt'], data['ca.crt'], data['ca.crt']])
    // From here on, nothing would put back what Helm took away.
    await server.stop()

    await upgrade(helmValues(), '--reuse-values')
    t.notMatch(JSON.stringify(await read(validating)), 'resourcequotas', 'a removed policy loses its rule')
    await upgrade({ mode: 'dry-run' }, '--reuse-values')
    t.match((await read(validating)).webhooks, [{ failurePolicy: 'Ignore' }])
    t.strictSame(await caBundles(), [caBundle], 'the webhook for dry-run namespaces goes, and the caBundle stays')
    await helm(program, ['rollback', RELEASE, '1'], { plane })
    t.match((await read(validating)).webhooks[0], { failurePolicy: 'Fail', clientConfig: { caBundle } })
    t.strictSame((await read(secret)).data, data)

    const { uid } = (await read(named('v1', 'Namespace', RELEASE))).metadata
    t.match((await read(validating)).metadata.ownerReferences, [{ uid }], 'it goes if its namespace does')
    for (const failurePolicy of ['Fail', 'Ignore']) {
      const values = { failurePolicy, tls: { source: 'existing-secret', existingSecret: { name: 'mine' } } }
      await t.rejects(upgrade(values, '--reuse-values'), /calls fail while tls.source changes/)
    }

    const second = ['install', 'second', CHART, '--namespace=shop', '--dry-run=server', '--values=-']
    const installSecond = (input) => runHelm(program, second, { plane, input })
    t.match(await installSecond({ failurePolicy: 'Fail' }), { code: 1, stderr: /neither could start/ })
    t.match(await installSecond({ failurePolicy: 'Fail', webhook: { excludeNamespaces: [RELEASE] } }), { code: 0 })

    await plane.delete(validating)
    await upgrade({}, '--reuse-values')
    t.equal((await read(validating)).kind, validating.kind, 'an upgrade turns it on again')

    await helm(program, ['uninstall', RELEASE], { plane })
    const { stdout } = await plane.kubectl(['get', OWN_KINDS, '--all-namespaces', '--output=name'])
    t.match(stdout, 'service/kubernetes')
    t.notMatch(stdout, RELEASE)
  })
}

t.test("the last release's chart is upgraded and rolled back while no replica answers", { skip }, async (t) => {
  const released = join(releasedFolder('charts'), 'portcullis')
  const audit = named('rbac.authorization.k8s.io/v1', 'ClusterRole', `${RELEASE}-audit`)
  const imageOf = async () =>
    (await read(named('apps/v1', 'Deployment', RELEASE, RELEASE))).spec.template.spec.containers[0].image
  const { version } = parse(readFileSync(`${CHART}/Chart.yaml`, 'utf8'))
  for (const [program, reuse] of [
    ['helm', '--reset-then-reuse-values'],
    ['helm3', '--reuse-values'],
  ]) {
    const run = (...args) => helm(program, args, { plane })
    await run('install', RELEASE, released, '--set=failurePolicy=Fail,image.repository=example.com/own')
    await plane.mergePatch(secret, { data: { 'ca.crt': 'AAAA' } })
    await eventually('writes are refused', () => isRefused({ ...audit, metadata: { name: 'other' } }))

    // That release would have to review the audit's rights, so they come with a second upgrade.
    await run('upgrade', RELEASE, CHART, reuse, '--set=audit.enabled=false')
    t.equal(await imageOf(), `example.com/own:${version}`)
    t.match((await read(validating)).webhooks[0], { failurePolicy: 'Fail' })
    t.match(JSON.stringify(await read(validating)), 'httproutes')
    await eventually("the audit's rights are let through", async () => !(await isRefused(audit)))
    await run('upgrade', RELEASE, CHART, reuse, '--set=audit.enabled=true')
    t.match(await read(audit), audit)

    await run('rollback', RELEASE, '1')
    t.equal(await imageOf(), 'example.com/own:0.1.0')
    t.strictSame((await read(secret)).data, { 'ca.crt': 'AAAA' })
    await run('uninstall', RELEASE)
    t.equal((await plane.get(audit)).status, 404)
  }
})

t.test("Helm 4 upgrades where AKS's admissions enforcer runs", { skip }, async (t) => {
  // As AKS documents it, with the terms and the field manager that its users report.
  async function enforce() {
    for (const kind of ['MutatingWebhookConfiguration', validating.kind]) {
      const stored = await read({ ...validating, kind })
      if (stored.metadata.annotations['admissions.enforcer/disabled'] === 'true') continue
      const term = { key: 'kubernetes.azure.com/managedby', operator: 'NotIn', values: ['aks'] }
      for (const { namespaceSelector } of stored.webhooks) namespaceSelector.matchExpressions.push(term)
      await plane.request('PUT', `${objectPath(stored)}?fieldManager=admissionsenforcer`, stored)
    }
  }
  const upgrade = async (input, ...args) => {
    const result = await runHelm('helm', ['upgrade', RELEASE, CHART, '--values=-', ...args], { plane, input })
    await enforce()
    return result
  }
  t.teardown(() => helm('helm', ['uninstall', RELEASE], { plane }))
  await upgrade({ webhook: { annotations: { 'admissions.enforcer/disabled': 'false' } } }, '--install')
  t.match(await upgrade({ replicaCount: 2 }), {
    code: 1,
    stderr: /conflict.*"admissionsenforcer"[^]*namespaceSelector/,
  })
  t.match(await upgrade({ replicaCount: 2 }, '--force-conflicts'), { code: 0 })
  t.match(await upgrade({ webhook: { excludeNamespaces: ['aks-command'] } }), { code: 0 })
  t.equal((await read(validating)).webhooks[0].namespaceSelector.matchExpressions.length, 1)
})

t.test('every object is valid, the pods are restricted, and odd names fit', { skip }, async (t) => {
  const variants = {
    default: await render({}, { args: [] }),
    everything: await render({ ...EVERYTHING, hostNetwork: false }),
    'long name': await render({}, { release: `a.${'b'.repeat(51)}`, args: [] }),
    'numeric name': await render({}, { release: '2024' }),
  }
  for (const [name, { objects, one }] of Object.entries(variants)) {
    if (one('Namespace')) await plane.createNamespace(one('Namespace').metadata.name)
    // Other projects define those kinds, and the ServiceAccount of the test's Pod is not stored by a dry run.
    const builtIn = objects.filter(({ apiVersion }) => !/^(cert-manager|monitoring)/.test(apiVersion))
    for (const { spec } of builtIn) delete spec?.serviceAccountName
    const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: builtIn })
    const args = ['apply', '--server-side', '--dry-run=server', '--warnings-as-errors', '--filename=-']
    t.match(await plane.kubectl(args, { input }), { code: 0, stderr: /^$/ }, name)
  }
})

t.test(
  'repeated applies, as GitOps tools make them, change nothing and keep what was injected',
  { skip },
  async (t) => {
    const chart = await render()
    const input = JSON.stringify({
      apiVersion: 'v1',
      kind: 'List',
      items: [chart.one(validating.kind), chart.one('Secret')],
    })
    for (const flags of [[], ['--server-side', '--force-conflicts']]) {
      const apply = () => plane.kubectl(['apply', '--filename=-', ...flags], { input })
      await apply()
      const webhooks = [{ name: 'validate.portcullis.svc', clientConfig: { caBundle: 'AAAA' } }]
      await plane.kubectl(['patch', validating.kind, RELEASE, '--patch', JSON.stringify({ webhooks })])
      await plane.mergePatch(secret, { data: { 'ca.crt': 'AAAA' } })
      const before = [await read(validating), await read(secret)]
      t.match(await apply(), { code: 0 })
      t.strictSame([await read(validating), await read(secret)], before)
      t.strictSame(await caBundles(), ['AAAA'])
      await Promise.all([plane.delete(validating), plane.delete(secret)])
    }
  },
)

t.test("the guide's GitOps steps install an edit to the bundled policies in a new namespace", { skip }, async (t) => {
  const cwd = folderWith({})
  cpSync(BUNDLED_DIRECTORY, join(cwd, 'policies'), { recursive: true })
  appendFileSync(join(cwd, 'policies/controller/controller-user.yaml'), '# Edited.\n')
  writeFileSync(join(cwd, 'values.yaml'), helmValues('--policies', join(cwd, 'policies')))
  symlinkSync(dirname(CHART), join(cwd, 'charts'))
  const guide = readFileSync(new URL('../../docs/guides/install.md', import.meta.url), 'utf8')
  const steps = /## GitOps\s+```sh\n([^]*?)```/.exec(guide)[1].replaceAll('namespace portcullis', 'namespace gitops')
  const { paths } = locatePrograms(['helm', 'kubectl'])
  const programs = `helm() { '${paths.helm}' "$@"; }; kubectl() { '${paths.kubectl}' "$@"; }`
  const env = { KUBECONFIG: plane.kubeconfig, HOME: cwd }
  for (const script of [steps.replaceAll(' --server-side', ''), steps]) {
    execFileSync('/bin/sh', ['-ec', `${programs}\n${script}`], { cwd, env })
  }
  const { items } = (await plane.request('GET', '/api/v1/namespaces/gitops/configmaps')).body
  t.strictSame(
    items.map(({ data }) => Object.keys(data)),
    [['0-controller-user.yaml']],
  )
  const clusterWide = 'mutatingwebhookconfigurations,validatingwebhookconfigurations,clusterroles,clusterrolebindings'
  await plane.kubectl(['delete', clusterWide, RELEASE, `${RELEASE}-audit`, '--ignore-not-found'])
})

t.test('with no replica, and a policy on everything that fails closed', { skip }, async (t) => {
  const everything = { apiGroups: ['*'], apiVersions: ['*'], resources: ['*'], operations: ['CREATE', 'UPDATE'] }
  const needs = { bundledDigest: '', mutate: [], validate: [everything], dryRun: [], read: [], names: [] }
  const config = { dryRunNamespaces: ['preview-*'] }
  const chart = await render({ failurePolicy: 'Fail', config, policies: { bundled: false, needs } })
  await plane.apply({
    ...named('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding', 'nodes'),
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'system:node' },
    subjects: [{ kind: 'Group', name: 'system:nodes' }],
  })
  await plane.apply(chart.one(validating.kind))
  const configMapIn = (namespace) => named('v1', 'ConfigMap', 'settings', namespace)
  await eventually('writes are refused', () => isRefused(configMapIn('shop')))
  t.ok(await isRefused(named('rbac.authorization.k8s.io/v1', 'ClusterRole', 'other')))
  t.ok(await isRefused(named('v1', 'Node', 'worker')))

  const asKubelet = { 'impersonate-user': 'system:node:worker', 'impersonate-group': 'system:nodes' }
  const admitted = {
    'kube-system': [configMapIn('kube-system')],
    'its own namespace': [configMapIn(RELEASE)],
    'a dry-run namespace': [configMapIn('preview-7')],
    'its own ClusterRole': [chart.one('ClusterRole')],
    "the audit's ClusterRole": [chart.ofAudit('ClusterRole')],
    "the audit's binding": [chart.ofAudit('ClusterRoleBinding')],
    'a Secret': [named('v1', 'Secret', 'password', 'shop')],
    "a kubelet's Node": [named('v1', 'Node', 'worker'), asKubelet],
  }
  for (const [name, [object, headers]] of Object.entries(admitted)) {
    t.match(await plane.create(object, { dryRun: true, headers }), { status: 201 }, `${name} is admitted`)
  }

  const defaultRole = named('rbac.authorization.k8s.io/v1', 'ClusterRole', 'system:basic-user')
  await plane.delete(defaultRole)
  await plane.restartApiServer()
  t.equal((await plane.get(defaultRole)).status, 200, 'an API server can start, and write its default roles')

  await plane.delete(validating)
  await eventually('deleting the configuration turns it off', async () => !(await isRefused(configMapIn('shop'))))
})
