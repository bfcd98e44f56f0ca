import { spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { appendFileSync, cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import fc from 'fast-check'
import t from 'tap'
import { parse } from 'yaml'
import { chartNeeds } from '#dist/chart/needs.js'
import { toHelmYaml } from '#dist/chart/yaml.js'
import { policyFilesIn } from '#dist/policy/source/files.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { CHART, helm, helmValues, render } from '../support/helm.js'
import { folderWith, library, load, policy as inlinePolicy } from '../support/inline-policies.js'
import { locatePrograms } from '../support/programs.js'

const { skip } = locatePrograms(['helm'])
const POLICIES = fileURLToPath(new URL('fixtures/policies', import.meta.url))
const BUNDLED = parse(readFileSync(`${CHART}/files/bundled-needs.yaml`, 'utf8'))

const resourcesIn = (rules) => rules.flatMap(({ resources }) => resources)
const judged = (chart) => resourcesIn(chart.one('ValidatingWebhookConfiguration').webhooks[0].rules)
const policy = (name, kinds, rule) =>
  JSON.stringify({
    apiVersion: 'portcullis/v1',
    kind: 'Policy',
    metadata: { name },
    spec: { summary: 'A test.', kinds, rules: [{ name: 'rule', action: 'deny', message: 'Found.', ...rule }] },
  })

t.test("with no arguments it gives the chart's own defaults", async (t) => {
  t.strictSame(parse(helmValues()), { policies: { bundled: true, needs: BUNDLED, config: '', files: [] } })
})

t.test('files reach the pod with their paths, and bring their rules and rights', { skip }, async (t) => {
  const directory = t.testdir({
    'config.yaml': 'policies:\n  quota-owner: { action: warn }\n',
    more: {
      'a b.json': Buffer.from(`\ufeff${policy('braces', ['Service'], { message: '{{ .Values }}' })}`, 'utf16le'),
      'a b.test.yaml': 'left: out',
    },
  })
  const values = helmValues(
    '--policies',
    POLICIES,
    '--policies',
    `${directory}/more`,
    '--config',
    `${directory}/config.yaml`,
  )
  const chart = await render(values)
  const { containers, volumes } = chart.one('Deployment').spec.template.spec
  const mounted = Object.fromEntries(
    volumes[0].configMap.items.map(({ key, path }) => [path, chart.one('ConfigMap').data[key]]),
  )
  t.strictSame(mounted, {
    'config.yaml': readFileSync(join(directory, 'config.yaml'), 'utf8'),
    'policies/1/team/quota-owner.yaml': readFileSync(join(POLICIES, 'team/quota-owner.yaml'), 'utf8'),
    'policies/2/a b.json': policy('braces', ['Service'], { message: '{{ .Values }}' }),
  })
  t.strictSame(containers[0].args.slice(-3), [
    '--policies=/etc/portcullis/policies/1',
    '--policies=/etc/portcullis/policies/2',
    '--config=/etc/portcullis/config.yaml',
  ])
  t.ok(judged(chart).includes('resourcequotas'))
  t.ok(resourcesIn(chart.one('ClusterRole').rules).includes('limitranges'))
})

t.test('of the bundled files, only those that differ are shipped', async (t) => {
  const clone = folderWith({})
  const inProject = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url))
  for (const name of ['dist', 'policies', 'package.json'])
    cpSync(inProject(name), join(clone, name), { recursive: true })
  symlinkSync(inProject('node_modules'), join(clone, 'node_modules'))
  const run = (root, ...args) => {
    const command = [join(root, 'dist/cli/main.js'), 'helm-values', ...args]
    const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd: clone, encoding: 'utf8' })
    return { status, stderr, paths: parse(stdout)?.policies.files.map(({ path }) => path) }
  }
  const asOwnFolder = (...args) => run(clone, '--policies', 'policies', ...args)
  const asCopy = (path) => run(inProject(''), '--policies', path)
  const [edited, deleted] = ['controller/controller-user.yaml', 'pods/host-network-dns.yaml']

  const files = policyFilesIn(join(clone, 'policies'))
  for (const file of files) writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`)
  t.match(asCopy('policies/pods'), { status: 0, paths: { length: 0 }, stderr: /^.*pods: Nothing here is shipped.*\n$/ })

  appendFileSync(join(clone, 'policies', edited), '# Edited.\n')
  t.strictSame(asOwnFolder(), { status: 0, stderr: '', paths: [edited] })
  t.match(run(clone), { status: 0, stderr: /controller-user.yaml: This edit is not shipped/ })

  rmSync(join(clone, 'policies', deleted))
  const copy = asCopy('policies')
  t.strictSame(copy.paths, [edited])
  t.match(copy.stderr, /host-network-dns.yaml: Your folders lack this, but it stays in force/)
  t.match(asOwnFolder(), { status: 2, stderr: /no longer holds: Policy host-network-dns\./ })
  t.match(asOwnFolder('--no-bundled'), { status: 0, paths: { length: files.length - 1 }, stderr: /--server-side/ })
})

t.test('without the bundled policies, nothing of theirs is asked for', { skip }, async (t) => {
  const chart = await render(helmValues('--no-bundled', '--policies', POLICIES))
  t.strictSame(judged(chart), ['resourcequotas', 'limitranges'])
  t.notOk(chart.one('MutatingWebhookConfiguration').webhooks[0].rules)
  t.strictSame(resourcesIn(chart.one('ClusterRole').rules.filter((rule) => !rule.resourceNames)), [
    'limitranges',
    'resourcequotas',
  ])
})

t.test("values from another version's bundled policies are widened by this chart's", { skip }, async (t) => {
  const { policies } = parse(helmValues('--no-bundled', '--policies', POLICIES))
  const chartFor = (bundledDigest) =>
    render({ policies: { ...policies, bundled: true, needs: { ...policies.needs, bundledDigest } } })
  t.strictSame(judged(await chartFor(BUNDLED.bundledDigest)), ['resourcequotas', 'limitranges'])
  const widened = ['resourcequotas', 'limitranges', ...judged(await render())]
  t.strictSame(judged(await chartFor('sha256:older')).sort(), widened.sort())
})

t.test('what is registered follows what each rule can do', async (t) => {
  const mutate = { action: 'mutate', value: 'x' }
  const directory = t.testdir({
    'config.yaml': 'policies: { trial: { mode: dry-run }, unused: { enabled: false } }',
    policies: {
      'pod.json': policy('pod', ['Workload'], { ...mutate, field: 'podSpec.priorityClassName' }),
      'label.json': policy('label', ['Job'], { ...mutate, field: 'object.metadata.labels.team' }),
      'trial.json': policy('trial', ['ConfigMap', 'Pod'], { ...mutate, field: 'object.metadata.labels.trial' }),
      'unused.json': policy('unused', ['Service'], { when: "size(cluster.list('Node')) == 0" }),
    },
  })
  const sources = { directories: [`${directory}/policies`], bundled: false, configFile: `${directory}/config.yaml` }
  const needs = chartNeeds(loadPolicySet(sources))
  t.strictSame(resourcesIn(needs.mutate), ['pods', 'jobs'])
  t.strictSame(resourcesIn(needs.dryRun), ['configmaps'])
  t.equal(resourcesIn(needs.validate).length, 8)
  t.strictSame(
    resourcesIn(needs.read),
    ['replicationcontrollers', 'deployments', 'replicasets', 'statefulsets'],
    'only what scales',
  )
})

t.test('no rule is registered for what the API server never sends', async (t) => {
  const set = load(inlinePolicy('p', { kinds: ['ValidatingWebhookConfiguration', 'Service'] }, { action: 'warn' }))
  t.strictSame(resourcesIn(chartNeeds(set).validate), ['services'])
})

t.test('kubectl debug is sent only for a rule on Pods that names ephemeralContainers', async (t) => {
  const lists = library({
    data: { lists: ['containers', 'ephemeralContainers'] },
    functions: { debuggers: { args: ['spec'], return: 'spec.?ephemeralContainers.orValue([])' } },
  })
  const isSent = (when, spec) => {
    const set = load([lists, inlinePolicy('p', { kinds: ['Workload'], ...spec }, { action: 'deny', when })])
    return resourcesIn(chartNeeds(set).validate).includes('pods/ephemeralcontainers')
  }
  t.ok(isSent('size(debuggers(podSpec)) > 0'))
  t.ok(isSent('lists.exists(list, list in dyn(podSpec))'))
  t.ok(isSent('params.list in dyn(podSpec)', { params: { list: 'ephemeralContainers' } }))
  t.notOk(isSent('size(podSpec.containers) > 1'))
  t.notOk(isSent('size(debuggers(podSpec)) > 0', { kinds: ['Deployment'] }))
  t.notMatch(JSON.stringify(BUNDLED), 'ephemeral')
})

t.test('a wildcard has a rule to itself, and no request is in both lists', async (t) => {
  const rule = (mode, group, resource, operation) => ({
    mode,
    action: 'deny',
    clusterKinds: () => [],
    resourceRules: () => [{ apiGroups: [group], apiVersions: ['*'], resources: [resource], operations: [operation] }],
  })
  const rules = [
    rule('enforce', '', 'pods', 'CREATE'),
    rule('dry-run', '', '*', 'CREATE'),
    rule('dry-run', '', 'services', 'CREATE'),
    rule('dry-run', 'apps', 'deployments/scale', '*'),
  ]
  const { validate, dryRun } = chartNeeds({
    policies: [{ rules }],
    retiredRules: [],
    needs: { kinds: [] },
    kinds: { all: () => [] },
  })
  t.strictSame(validate.map(({ resources }) => resources).sort(), [['*'], ['pods', 'services']])
  t.match(dryRun, [{ resources: ['deployments/scale'], operations: ['CREATE', 'UPDATE', 'DELETE', 'CONNECT'] }])
})

t.test('Helm reads any text back exactly', { skip }, async (t) => {
  const pieces = [
    '\n',
    '\n',
    '\r\n',
    '\t',
    ' ',
    'a',
    'on',
    '---',
    '#',
    ': ',
    '"',
    "'",
    '\\',
    '0o7',
    '1e3',
    '~',
    '=',
    'é',
    '😀',
  ]
  const rare = ['\u0085', '\u2028', '\ufeff', '\u007f', '\u001b', '\u00a0']
  const text = fc.array(fc.constantFrom(...pieces, ...rare), { maxLength: 8 }).map((parts) => parts.join(''))
  const files = [...pieces, ...fc.sample(text, { seed: 1, numRuns: 2000 })].map((content) => ({ content }))
  const chart = t.testdir({
    'Chart.yaml': 'apiVersion: v2\nname: echo\nversion: 1.0.0\n',
    templates: { 'echo.yaml': 'files: {{ toJson .Values.files | b64enc }}' },
  })
  const output = await helm('helm', ['template', chart, '--values=-'], { input: toHelmYaml({ files }) })
  t.strictSame(JSON.parse(Buffer.from(parse(output).files, 'base64').toString()), files)
})

t.test('what could not run, or would not fit, gives an error and no values', async (t) => {
  const padded = (comment) => ({ 'big.yaml': `# ${comment}\n${policy('big', ['Pod'], {})}` })
  const directory = t.testdir({
    broken: { 'broken.yaml': policy('broken', ['Pod'], { when: '1 +' }) },
    empty: {},
    long: padded('x'.repeat(1_000_000)),
    dense: padded(randomBytes(400_000).toString('base64')),
  })
  const failures = {
    broken: /broken.yaml:1/,
    empty: /no policy/,
    long: /a ConfigMap has room/,
    dense: /a Helm release has room/,
  }
  for (const [name, stderr] of Object.entries(failures)) {
    const error = t.throws(() => helmValues('--no-bundled', '--policies', join(directory, name)))
    t.match({ ...error }, { status: 2, stdout: /^$/, stderr })
  }
})
