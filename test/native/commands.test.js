// Native policies at each door. What they decide is compared with the API server in differential.test.js.
import { join } from 'node:path'
import t from 'tap'
import { parse } from 'yaml'
import { skipWithoutControlPlane as skip, startControlPlane } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import { reviewOf } from '../support/reviews.js'
import { runPortcullis } from '../support/run-portcullis.js'
import { startServer } from '../support/server.js'
import { binding, boundByLabel, configMap, policy, resourceRule, toYaml } from './documents.js'
import { LIMIT_DEFINITION, LIMITS } from './policy-cases.js'

const example = join(import.meta.dirname, '../../examples/native')
const timeout = 300_000
t.setTimeout(timeout)

const sizeLimit = [
  policy('size', {
    paramKind: { apiVersion: 'example.com/v1', kind: 'Limit' },
    matchConstraints: {
      resourceRules: [resourceRule('configmaps', { apiGroups: [''], operations: ['CREATE', 'DELETE'] })],
    },
    variables: [{ name: 'keys', expression: '(object != null ? object : oldObject).data.size()' }],
    validations: [
      {
        expression: 'variables.keys <= int(params.data.most)',
        messageExpression: "'%d keys'.format([variables.keys])",
      },
    ],
    auditAnnotations: [{ key: 'keys', valueExpression: 'string(variables.keys)' }],
  }),
  binding('size', {
    paramRef: { name: 'strict', parameterNotFoundAction: 'Deny' },
    matchResources: { objectSelector: { matchLabels: { case: 'size' } } },
  }),
]
const large = configMap({ case: 'size' }, { a: '1', b: '2' }, { namespace: 'default' })

function folderWith(t, policies, files = {}) {
  const contents = Object.fromEntries(Object.entries(files).map(([name, objects]) => [name, toYaml(objects)]))
  const folder = t.testdir({ policies: { 'native.yaml': toYaml(policies) }, ...contents })
  return { path: (name) => join(folder, name), args: ['--no-bundled', '--policies', join(folder, 'policies')] }
}

t.test('check takes parameters and their definition from --state', { timeout }, async (t) => {
  const { path, args } = folderWith(t, sizeLimit, {
    'state.yaml': [LIMIT_DEFINITION, ...LIMITS],
    'large.yaml': [large],
  })
  const checked = await runPortcullis([
    'check',
    path('large.yaml'),
    '-o',
    'json',
    ...args,
    '--state',
    path('state.yaml'),
  ])
  t.equal(checked.code, 1)
  t.strictSame(checked.report.findings.map(({ action, message }) => `${action} ${message}`).sort(), [
    'deny 2 keys',
    'note keys: 2',
  ])

  const blind = await runPortcullis(['check', path('large.yaml'), '-o', 'json', ...args])
  t.match(
    blind,
    { code: 0, report: { findings: { length: 0 }, skipped: [{ policy: 'size' }] } },
    'and without it, skips',
  )
})

t.test('check applies each action and failure policy', { timeout }, async (t) => {
  const broken = { validations: [{ expression: 'object.absent == 1' }] }
  const costly = { validations: [{ expression: 'lists.range(2000).all(i, lists.range(2000).all(j, true))' }] }
  const policies = [
    ...boundByLabel('audit', broken, { validationActions: ['Warn', 'Audit'] }),
    ...boundByLabel('costly', costly),
    ...boundByLabel('ignore', { ...broken, failurePolicy: 'Ignore' }),
  ]
  const objects = ['audit', 'costly', 'ignore'].map((name) => configMap({ case: name }, {}, { name }))
  const { path, args } = folderWith(t, policies, { 'objects.yaml': objects })
  const { report } = await runPortcullis(['check', path('objects.yaml'), '-o', 'json', ...args])
  t.strictSame(report.findings.map(({ name, outcome }) => `${name} ${outcome}`).sort(), [
    'audit noted',
    'audit warned',
    'costly denied',
  ])
  t.strictSame(report.skipped, [])
  t.match(report.errors, [{ name: 'ignore', message: 'no such key: absent', ignored: true }])

  const alone = folderWith(t, policies, { 'objects.yaml': objects.slice(-1) })
  const ignored = await runPortcullis(['check', alone.path('objects.yaml'), ...alone.args])
  t.match(ignored, { code: 0, stderr: /^warning: .*failurePolicy is Ignore/, stdout: '1 object: 1 ignored error.' })
  for (const [format, stdout] of Object.entries({
    json: /"errors": 0,\s+"ignored": 1/,
    junit: /errors="0"[^]*<system-out>.*failurePolicy is Ignore/,
    sarif: /"executionSuccessful": true[^]*"level": "warning"/,
    github: /^::warning .*failurePolicy is Ignore/,
  })) {
    const run = await runPortcullis(['check', alone.path('objects.yaml'), ...alone.args, '-o', format])
    t.match(run, { code: 0, stdout }, `an ignored error fails nothing in ${format}`)
  }
})

t.test('test passes a case whose error is ignored, with a notice', { timeout }, async (t) => {
  const spec = { failurePolicy: 'Ignore', validations: [{ expression: "object.data.a == 'yes'" }] }
  const cases = [
    { name: 'wrong', object: configMap({}, { a: 'other' }), expect: ['lax'] },
    { name: 'absent', object: configMap({}), expect: [] },
  ]
  const folder = t.testdir({
    'lax.yaml': toYaml([policy('lax', spec), binding('lax')]),
    'lax.test.yaml': toYaml([{ apiVersion: 'portcullis/v1', kind: 'Test', cases }]),
  })
  t.match(await runPortcullis(['test', folder]), { code: 0, stdout: /^notice: .*no such key: data\s+2 passed/ })
})

t.test('the definition in --state gives parameters their defaults', { timeout }, async (t) => {
  const spec = { ...sizeLimit[0].spec, validations: [{ expression: "params.data == {'most': '3'}" }] }
  const policies = boundByLabel('size', spec, { paramRef: { name: 'loose' } })
  const { path, args } = folderWith(t, policies, { 'state.yaml': [LIMIT_DEFINITION, ...LIMITS], 'large.yaml': [large] })
  t.match(await runPortcullis(['check', path('large.yaml'), ...args, '--state', path('state.yaml')]), { code: 0 })
})

t.test('a new object is created now', { timeout }, async (t) => {
  const expression = 'timestamp(object.data.expires) > timestamp(object.metadata.creationTimestamp)'
  const expiring = (name, hours) =>
    configMap({}, { expires: new Date(Date.now() + hours * 3_600_000).toISOString() }, { name })
  const { path, args } = folderWith(t, [policy('expiry', { validations: [{ expression }] }), binding('expiry')], {
    'objects.yaml': [expiring('past', -1), expiring('future', 1)],
  })
  const { report } = await runPortcullis(['check', path('objects.yaml'), '-o', 'json', ...args])
  t.match(report.findings, { length: 1, 0: { name: 'past', message: 'failed expression' } })
})

t.test('a public library loads as it is laid out', { timeout }, async (t) => {
  const spec = { ...sizeLimit[0].spec, validations: [{ expression: "params.data == {'most': '3'}" }] }
  const folder = t.testdir({
    library: {
      'README.md': '# Policies',
      'kustomization.yaml': 'resources: [release.yaml]',
      'tests.json': '[{ "name": "A CustomResourceDefinition is allowed", "expected": "pass" }]',
      'release.yaml': toYaml([
        LIMIT_DEFINITION,
        LIMITS[0],
        ...boundByLabel('size', spec, { paramRef: { name: 'loose' } }),
      ]),
      'params.yaml': toYaml([LIMITS[1]]),
    },
    'large.yaml': toYaml([large]),
  })
  const args = ['--no-bundled', '--policies', join(folder, 'library'), '--state', join(folder, 'library/params.yaml')]
  t.match(await runPortcullis(['check', join(folder, 'large.yaml'), ...args]), {
    code: 0,
    stdout: '1 note',
    stderr: /^(warning: .*(params|release).yaml:.*give this file to --state too.\n){2}$/,
  })
})

t.test('a paramKind that a live cluster lacks fails the policy', { skip, timeout }, async (t) => {
  const plane = await startControlPlane(t)
  const policies = boundByLabel('size', sizeLimit[0].spec, {
    paramRef: { name: 'any', parameterNotFoundAction: 'Allow' },
  })
  const folder = folderWith(t, policies, { 'large.yaml': [large], 'definition.yaml': [LIMIT_DEFINITION] })
  const args = [...folder.args, '--kubeconfig', plane.kubeconfig]
  const check = (...files) => runPortcullis(['check', ...files.map(folder.path), ...args])
  const message = 'failed to find resource referenced by paramKind'
  t.match(await check('large.yaml'), { code: 1, stdout: message })
  t.match(await check('large.yaml', 'definition.yaml'), { code: 0 }, 'unless it is applied with the object')

  const server = await startServer(t, { args })
  const review = () => server.review('/validate', reviewOf(large))
  t.match(await review(), { allowed: false, status: { message } })
  await plane.apply(LIMIT_DEFINITION)
  await eventually('installing it is noticed', async () => (await review()).allowed)
  t.match(await check('large.yaml'), { code: 0 })
})

t.test('a Namespace that serve has not seen yet is unknown', { skip, timeout }, async (t) => {
  const namespaceSelector = { matchExpressions: [{ key: 'exempt', operator: 'DoesNotExist' }] }
  const policies = [
    policy('none', { validations: [{ expression: 'false' }] }),
    binding('none', { matchResources: { namespaceSelector } }),
  ]
  const { path, args } = folderWith(t, policies, { 'state.yaml': [large] })
  const allows = async (server, namespace) =>
    (await server.review('/validate', reviewOf(configMap({}, {}, { namespace })))).allowed

  const plane = await startControlPlane(t)
  const live = await startServer(t, { args: [...args, '--kubeconfig', plane.kubeconfig] })
  t.equal(await allows(live, 'default'), false)
  t.equal(await allows(live, 'new'), true)
  await plane.createNamespace('new')
  await eventually('it is judged once it is seen', async () => !(await allows(live, 'new')))

  const fixed = await startServer(t, { args: [...args, '--state', path('state.yaml')] })
  t.equal(await allows(fixed, 'new'), false, 'one that written state leaves out is bare')
})

t.test('test runs the example', { timeout }, async (t) => {
  t.match(await runPortcullis(['test', join(example, 'policies')]), { code: 0, stdout: '2 passed' })
})

t.test('helm-values asks for the requests and the parameters', { timeout }, async (t) => {
  const { stdout } = await runPortcullis(['helm-values', ...folderWith(t, sizeLimit).args])
  const { lenient, claims, read } = parse(stdout).policies.needs
  const rules = [{ resources: ['configmaps'], operations: ['CREATE', 'DELETE'] }]
  t.match(lenient, rules)
  t.match(claims, [{ action: 'deny', rules }], 'which fail closed, since the policy may deny them')
  t.same(read.at(-1), { apiGroups: ['example.com'], resources: ['limits'] })
})

t.test('scan and serve read parameters from a live cluster', { skip, timeout }, async (t) => {
  const plane = await startControlPlane(t)
  await plane.apply(LIMIT_DEFINITION, large)
  await eventually(
    'the kind is served',
    async () => (await plane.request('POST', '/apis/example.com/v1/limits', LIMITS[0])).ok,
  )
  const args = [...folderWith(t, sizeLimit).args, '--kubeconfig', plane.kubeconfig]

  const { report } = await runPortcullis(['scan', '-o', 'json', ...args])
  t.match(
    report.findings.filter(({ action }) => action === 'deny'),
    [{ name: 'subject', message: '2 keys' }],
  )

  const server = await startServer(t, { args })
  const response = await server.review('/validate', reviewOf(large))
  t.match(response, { allowed: false, status: { message: '2 keys' }, auditAnnotations: { 'size.keys': '2' } })

  const rules = sizeLimit[0].spec.matchConstraints.resourceRules
  const isDenied = async () =>
    (await plane.request('DELETE', '/api/v1/namespaces/default/configmaps/subject?dryRun=All')).body.message?.includes(
      '2 keys',
    )
  await plane.registerWebhook({ url: server.url, caBundle: server.caBundle, rules, isCalled: isDenied })
  t.match((await plane.delete(large)).body.message, '2 keys', 'a deletion is judged by the old object')

  await plane.request(
    'PATCH',
    '/apis/example.com/v1/limits/strict',
    { data: { most: '2' } },
    { contentType: 'application/merge-patch+json' },
  )
  await eventually('the changed parameter admits it', async () => (await plane.delete(large)).ok)
})
