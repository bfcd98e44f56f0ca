import { readFileSync } from 'node:fs'
import t from 'tap'
import { generatedChartFiles } from '../../scripts/chart/generated-files.js'
import { CHART, RELEASE, helm, render, runHelm } from '../support/helm.js'
import { locatePrograms } from '../support/programs.js'

const { skip } = locatePrograms(['helm', 'helm3'])
const EVERYTHING = readFileSync(new URL('fixtures/everything.yaml', import.meta.url), 'utf8')

const podOf = (chart) => chart.one('Deployment').spec.template.spec
const webhooksOf = (chart) => chart.objects.flatMap((object) => object.webhooks ?? [])

t.test('the generated files are current', async (t) => {
  for (const { path, text } of await generatedChartFiles()) {
    t.equal(readFileSync(path, 'utf8'), text, `${path} is what npm run generate writes`)
  }
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url)))
  t.match(readFileSync(`${CHART}/Chart.yaml`, 'utf8'), `\nappVersion: ${version}\n`)
})

t.test('Helm 3 and 4 lint it, and render the same objects every time, with no key', { skip }, async (t) => {
  for (const input of ['{}', EVERYTHING]) {
    const renderings = []
    for (const program of ['helm', 'helm3']) {
      t.match(await runHelm(program, ['lint', '--strict', CHART, '--values=-'], { input }), { code: 0 })
      const [first, second] = [await render(input, { program, args: [] }), await render(input, { program, args: [] })]
      t.equal(first.text, second.text)
      t.notMatch(first.text, /PRIVATE KEY|caBundle/)
      renderings.push(new Map(first.objects.map((object) => [`${object.kind}/${object.metadata.name}`, object])))
    }
    t.same(...renderings.map(Object.fromEntries))
  }
})

t.test('the defaults are redundant, fail open and leave two namespaces out by name', { skip }, async (t) => {
  const chart = await render()
  t.match(chart.one('Deployment').spec, { replicas: 2, strategy: { rollingUpdate: { maxUnavailable: 0 } } })
  t.equal(chart.one('PodDisruptionBudget').spec.maxUnavailable, 1)
  t.match(podOf(chart).topologySpreadConstraints, [{ topologyKey: 'kubernetes.io/hostname' }])
  t.notOk(chart.one('Secret').data)
  t.equal(webhooksOf(chart).length, 2)
  const byName = { key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: ['kube-system', RELEASE] }
  for (const webhook of webhooksOf(chart)) {
    t.equal(webhook.failurePolicy, 'Ignore')
    t.strictSame(webhook.namespaceSelector, { matchExpressions: [byName] })
    t.notOk(webhook.objectSelector)
  }
  const patched = webhooksOf(chart)[0].rules.flatMap(({ resources }) => resources)
  t.ok(patched.includes('pods') && patched.includes('ingresses'))
  t.notOk(patched.includes('deployments'))
})

t.test('only enforced validation ever fails closed', { skip }, async (t) => {
  const closed = async (values) =>
    webhooksOf(await render({ failurePolicy: 'Fail', ...values }))
      .filter(({ failurePolicy }) => failurePolicy === 'Fail')
      .map(({ name }) => name)
  t.strictSame(await closed({}), ['validate.portcullis.svc'])
  t.strictSame(await closed({ mode: 'dry-run' }), [])
  t.strictSame(await closed({ config: { mode: 'dry-run' } }), [])
  const config = { mode: 'dry-run', policies: { 'controller-user': { mode: 'enforce' } } }
  t.strictSame(await closed({ config }), ['validate.portcullis.svc'])
  t.strictSame(await closed({ config, mode: 'dry-run' }), [])
})

t.test('Secrets are read or received only on request', { skip }, async (t) => {
  const secrets = { apiGroups: [''], resources: ['secrets'] }
  const validate = [{ ...secrets, apiVersions: ['v1'], operations: ['CREATE'] }]
  const policies = {
    bundled: false,
    needs: { bundledDigest: '', mutate: [], validate, dryRun: [], read: [secrets], names: [] },
  }
  for (const read of [false, true]) {
    const chart = await render({ policies, secrets: { read, receive: !read } })
    t.equal(JSON.stringify(chart.one('ClusterRole').rules).includes('secrets'), read)
    t.equal(podOf(chart).containers[0].args.includes('--without-secrets'), !read)
    t.equal(JSON.stringify(webhooksOf(chart)).includes('secrets'), !read)
  }
  const chart = await render()
  const rules = [chart.one('ClusterRole'), ...webhooksOf(chart)].flatMap((owner) => owner.rules)
  t.notOk(
    rules.some(({ resources }) => resources.includes('secrets')),
    'by default, neither',
  )
})

t.test('other sources of certificates need no right to write', { skip }, async (t) => {
  const caBundle = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n'
  const existing = await render({ tls: { source: 'existing-secret', existingSecret: { name: 'mine', caBundle } } })
  const issued = await render({ tls: { source: 'cert-manager', certManager: { issuerRef: { name: 'corporate' } } } })
  for (const chart of [existing, issued]) {
    t.notOk(chart.one('Role') ?? chart.one('Secret') ?? chart.one('Issuer'))
    t.notMatch(JSON.stringify(chart.one('ClusterRole').rules), 'patch')
  }
  t.match(podOf(existing).volumes, [{ secret: { secretName: 'mine' } }])
  for (const { clientConfig } of webhooksOf(existing)) t.equal(atob(clientConfig.caBundle), caBundle)
  const { spec } = issued.one('Certificate')
  t.match(spec, { dnsNames: ['portcullis.portcullis.svc'], issuerRef: { name: 'corporate' } })
  t.match(podOf(issued).volumes, [{ secret: { secretName: spec.secretName } }])
  const { annotations } = issued.one('ValidatingWebhookConfiguration').metadata
  t.equal(annotations['cert-manager.io/inject-ca-from'], 'portcullis/portcullis')
})

t.test('changed settings get a new ConfigMap, and so new pods', { skip }, async (t) => {
  const charts = [await render({ config: { mode: 'dry-run' } }), await render({ config: { mode: 'enforce' } })]
  const names = charts.map((chart) => chart.one('ConfigMap').metadata.name)
  t.not(...names)
  t.match(charts.map(podOf), [
    { volumes: [{ configMap: { name: names[0] } }] },
    { volumes: [{ configMap: { name: names[1] } }] },
  ])
})

t.test("users' labels cannot detach the pods from their Service, nor the test pod join it", { skip }, async (t) => {
  const labels = { 'app.kubernetes.io/name': 'other', team: 'edge' }
  const chart = await render({ podLabels: labels, commonLabels: labels }, { args: [] })
  const { selector } = chart.one('Service').spec
  t.match(chart.one('Deployment').spec.template.metadata.labels, { ...selector, team: 'edge' })
  t.notMatch(chart.one('Pod').metadata.labels, selector)
})

t.test('helm test, which first deletes what has its names, takes none that may be in use', { skip }, async (t) => {
  const namespace = `${RELEASE}-test`
  const { objects } = await render({}, { args: [`--namespace=${namespace}`] })
  const hooks = objects.filter(({ metadata }) => metadata.annotations?.['helm.sh/hook'] === 'test')
  t.ok(hooks.some(({ kind }) => kind === 'Namespace'))
  for (const { metadata } of hooks) t.match(metadata.name, /^portcullis-test-[0-9a-f]{8}$/)
})

t.test("a registry's port is no tag, and extraArgs may bring policies of their own", { skip }, async (t) => {
  const image = { repository: 'registry.example:5000/portcullis', tag: 'v1' }
  const chart = await render({ image, extraArgs: ['--policies', '/mine'], config: { policies: { mine: {} } } })
  t.equal(podOf(chart).containers[0].image, 'registry.example:5000/portcullis:v1')
})

t.test('the notes tell of dry-run in the config, and of certificate settings left unused', { skip }, async (t) => {
  const notes = (input) => helm('helm', ['install', RELEASE, CHART, '--dry-run=client', '--values=-'], { input })
  const usual = await notes({})
  t.match(usual, 'installed in enforce mode')
  t.notMatch(usual, 'is not used unless')
  const tls = { existingSecret: { name: 'mine' }, certManager: { issuerRef: { name: 'corporate' } } }
  const staged = await notes({ config: { mode: 'dry-run' }, tls })
  t.match(staged, 'installed in dry-run mode, but for')
  t.match(staged, 'tls.existingSecret is not used')
  t.match(staged, 'tls.certManager.issuerRef is not used')
  t.match(await notes({ tls: { ...tls, source: 'existing-secret' } }), 'caBundle is empty')
})

t.test('a cluster that would drop the guards of failing closed is refused', { skip }, async (t) => {
  const args = ['--kube-version=1.27.3']
  await t.rejects(render({ failurePolicy: 'Fail' }, { args }), /safe only with matchConditions/)
  t.ok((await render({}, { args })).one('Deployment'))
})

t.test('bad values are refused by name', { skip }, async (t) => {
  const refusals = [
    [{ replicas: 3 }, /replicas/],
    [{ webhook: { timeout: 3 } }, /timeout/],
    [{ metrics: { serviceMonitor: { enable: true } } }, /enable/],
    [{ resources: { limit: {} } }, /limit/],
    [{ config: { policies: { 'controller-user': { mod: 'dry-run' } } } }, /mod/],
    [{ config: { policies: { 'controler-user': { mode: 'dry-run' } } } }, /controler-user: there is no such policy/],
    [{ config: { policies: { nonesuch: {} } }, extraArgs: ['--reload-seconds=5'] }, /there is no such policy/],
    [{ image: { repository: 'registry.example:5000/portcullis:0.1.0' } }, /ends in a tag or digest/],
    [{ config: { exemptions: [{ reason: 'r', policies: ['nonesuch/rule'] }] } }, /nonesuch.rule: there is no such/],
    [{ resources: { requests: { memory: '1Gi' } } }, /requests.memory is 1Gi, which is more than/],
    [{ resources: { limits: { cpu: 0.05 } } }, /requests.cpu is 100m, which is more than/],
    [{ resources: { limits: { memory: '1GB' } } }, /limits.memory/],
    [{ resources: { limits: { memory: '512m' } } }, /memory/],
    [{ extraVolumes: [{ name: 'tls' }] }, /the name tls is taken/],
    [{ extraVolumeMounts: [{ name: 'tls', mountPath: '/tls' }] }, /no volume tls/],
    [{ extraVolumeMounts: [{ name: 'mine', mountPath: '/mine' }] }, /no volume mine/],
    [{ tls: { certManager: { issuerRef: { kind: 'ClusterIssuer' } } } }, /name/],
    [{ audit: { enable: false } }, /enable/],
    [{ audit: { ownerLabels: ['a b'] } }, /ownerLabels/],
    [{ audit: { resources: { requests: { memory: '1Gi' } } } }, /audit.resources.requests.memory is 1Gi/],
    [{ audit: { serviceAccount: { name: RELEASE } } }, /the webhook would get the audit's rights/],
    [{ mode: 'dryrun' }, /mode/],
    [{ mode: null }, /mode/],
    [{ failurePolicy: 'fail' }, /failurePolicy/],
    [{ webhook: { timeoutSeconds: 31 } }, /timeoutSeconds/],
    [{ webhook: { port: 443 } }, /port/],
    [{ webhook: { port: 9090 } }, /webhook.port and metrics.port must differ/],
    [{ webhook: { excludeNamespaces: ['team-*'] } }, /excludeNamespaces/],
    [{ tls: { source: 'existing-secret' } }, /tls.existingSecret.name is required/],
    [{ policies: { bundled: false } }, /portcullis helm-values/],
    [{ policies: { needs: { mutate: [] } } }, /needs/],
    [{ config: { mode: 'enforce' }, policies: { config: 'mode: enforce' } }, /both set/],
  ]
  for (const program of ['helm', 'helm3']) {
    for (const [input, stderr] of refusals) {
      const result = await runHelm(program, ['template', RELEASE, CHART, '--values=-'], { input })
      t.match(result, { code: 1, stderr }, `${program}: ${JSON.stringify(input)}`)
      t.match(
        result.stderr,
        /of the schema|templates.(check-values.yaml|deployment.yaml.*extraVolume)/,
        'and cites no unrelated template',
      )
    }
  }
})
