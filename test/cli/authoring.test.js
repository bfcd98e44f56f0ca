// The commands of a policy author: test, eval and explain.
import { spawn, spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { stringify } from 'yaml'
import { binding, policy as nativePolicy, resourceRule, toYaml } from '../native/documents.js'
import { eventually } from '../support/eventually.js'
import { folderWith, library, pod, policy, workload } from '../support/inline-policies.js'
import { EXECUTABLE } from '../support/server.js'

function portcullis(args, input = '') {
  const { status, stdout, stderr } = spawnSync(process.execPath, [EXECUTABLE, ...args], { input, encoding: 'utf8' })
  return { code: status, output: stdout + stderr }
}

const named = policy(
  'named',
  { kinds: ['Pod'], params: { name: 'a' } },
  { action: 'mutate', when: '!has(podSpec.hostname)', field: 'podSpec.hostname', value: '${params.name}' },
)
const fires = { name: 'fires', expect: ['r0'], patched: { 'spec.hostname': 'a' } }
const quiet = { name: 'quiet', set: { 'spec.hostname': 'b' }, expect: [] }
const suite = (...cases) => ({ object: pod(), cases })
const testing = (tests, subject = named) =>
  portcullis(['test', '--no-bundled', folderWith({ 'named.yaml': subject, 'named.test.yaml': tests })])

t.test('test', async (t) => {
  const withParams = { ...fires, params: { name: 'c' }, patched: { 'spec.hostname': 'c' } }
  t.same(testing(suite(fires, quiet, withParams)), { code: 0, output: '3 passed, 0 failed\n' })
  t.match(testing(suite(quiet)), { code: 1, output: /named\.yaml:\d+: rule named\/r0: no case fires it/ })
  const otherKind = { name: 'not tried', object: workload('Deployment'), expect: [] }
  t.match(testing(suite(fires, otherKind)), { code: 1, output: /no case leaves it quiet/ })

  const wrong = { name: 'wrong', expect: [{ rule: 'r0', outcome: 'denied' }], patched: { 'spec.hostname': 'z' } }
  const { code, output } = testing(suite(wrong, quiet, { name: 'surprise', expect: [] }))
  t.equal(code, 1)
  t.match(
    output,
    /named\.test\.yaml:\d+: wrong\n {2}- expected r0 outcome: "denied"\n {2}\+ got +r0 outcome: "patched"/,
  )
  t.match(output, /- expected spec.hostname: "z"\n {2}\+ got +spec.hostname: "a"/)
  t.match(output, /surprise\n {2}\+ got +r0 patched at spec.hostname: found/)
})

t.test("test takes a policy's own file", async (t) => {
  const testFile = (files) => portcullis(['test', '--no-bundled', join(folderWith(files), 'named.yaml')])
  t.match(testFile({ 'named.yaml': named, 'named.test.yaml': suite(fires, quiet) }), { code: 0, output: /^2 passed/ })
  t.match(testFile({ 'named.yaml': named }), { code: 1, output: /no case fires it/ })
})

t.test('an empty policy file gets a notice', async (t) => {
  const folder = folderWith({ 'named.yaml': named, 'named.test.yaml': suite(fires, quiet), 'lost.yaml': '' })
  t.match(portcullis(['test', '--no-bundled', folder]), { code: 0, output: /lost\.yaml: This holds no policy/ })
})

t.test('a case that cannot mean what it says is bad input', async (t) => {
  const { code, output } = testing(
    suite(
      { ...fires, expect: ['r00'] },
      { ...quiet, set: { 'spec.hostnme': 'b' } },
      { ...quiet, set: { 'spec.subdomain': null } },
      { ...quiet, set: { kind: 'pod' } },
      { ...quiet, oldObject: { ...pod(), spec: { nodeNmae: 'a' } } },
      { ...quiet, state: [{ apiVersion: 'v1', kind: 'Servce', metadata: { name: 'web' } }] },
      { ...quiet, setState: { 'Service/web': null } },
    ),
  )
  t.equal(code, 2)
  for (const reason of [
    'Unknown rule "r00"',
    'Did you mean "hostname"',
    'no spec.subdomain to remove',
    'no Service/web',
    'Servce/web of the state',
    'Set kind to Pod',
    'Did you mean "nodeName"',
  ]) {
    t.match(output, reason)
  }
  const broken = policy('named', { kinds: ['Pod'] }, { action: 'warn', when: "podSpec.hostname == 'a'" })
  t.match(testing(suite({ name: 'a', expect: [] }), broken), { code: 2, output: /r0 failed to run/ })
  t.match(portcullis(['test', '--no-bundled', folderWith({})]), { code: 2, output: /no policy/ })
})

t.test('test --watch runs again after a bad edit and a good one', async (t) => {
  const folder = folderWith({ 'named.yaml': named, 'named.test.yaml': suite(fires, quiet) })
  const child = spawn(process.execPath, [EXECUTABLE, 'test', '--no-bundled', '--watch', folder])
  t.teardown(() => child.kill())
  let output = ''
  child.stdout.on('data', (chunk) => (output += chunk))
  const shows = (text) => eventually(text, () => output.includes(text))
  await shows('2 passed')
  writeFileSync(join(folder, 'named.test.yaml'), 'cases: [')
  await shows('Not valid YAML')
  writeFileSync(join(folder, 'named.test.yaml'), stringify(suite(fires, quiet, quiet)))
  t.ok(await shows('3 passed'))
})

t.test('eval', async (t) => {
  const evaluate = (expression, ...objects) =>
    portcullis(['eval', expression, '-'], objects.map((one) => stringify(one)).join('---\n'))
  t.same(evaluate('podSpec.dnsPolicy', pod()), { code: 0, output: '"ClusterFirst"\n' })
  t.equal(
    evaluate('size(podSpec.containers)', pod(), workload('DaemonSet')).output,
    'Pod default/web: 1\nDaemonSet default/web: 1\n',
  )
  t.match(evaluate('podSpec.dnsPolcy', pod()), { code: 2, output: /Did you mean "dnsPolicy"\?\n.*\n +\| {9}\^/ })
  t.match(evaluate('podSpec.hostname', pod()), { code: 2, output: /^error: .*hostname/ })
  t.match(evaluate("cluster.list('Service')", pod()), { code: 0, output: /^unknown: / })
  t.equal(evaluate('podSpec.?dnsPolicy', pod()).output, 'optional.of("ClusterFirst")\n')
  t.same(portcullis(['eval', '1 + 1']), { code: 0, output: '2\n' })
})

t.test('explain', async (t) => {
  t.match(portcullis(['explain']).output, /^host-network-dns +mutate +A pod/m)
  t.match(portcullis(['explain', 'host-network-dns']).output, /cluster-first \(mutate\)[^]*Fix: /)
  t.match(portcullis(['explain', 'manifest/wrong-type']), { code: 0, output: /^manifest: / })
  const pasted =
    'F0312 10:01:02.000 7 ssl.go:389] unexpected error storing fake SSL Cert: could not create PEM certificate file ' +
    '/etc/ingress-controller/ssl/default-fake-certificate.pem: open default-fake-certificate.pem: permission denied'
  t.match(portcullis(['explain', pasted]), { code: 0, output: /^controller-user: [^]*- Set runAsUser to / })
  t.match(portcullis(['explain', '413 Request Entity Too Large']).output, /annotation-prefix\/.*\n.*\n.*\n +- 413 /)
  t.match(portcullis(['explain', 'host-netwrok-dns']), { code: 1, output: /Did you mean "host-network-dns"/ })
  t.match(portcullis(['explain', 'the printer is out of paper']), { code: 1, output: /No policy has/ })
})

t.test('explain leads with the best match', async (t) => {
  const leaders = {
    'permission denied': 'controller-user',
    'nginx: [emerg] bind() to 0.0.0.0:80 failed (13: Permission denied)': 'controller-capabilities',
    '504 Gateway Time-out': 'network-policy',
  }
  for (const [line, name] of Object.entries(leaders))
    t.match(portcullis(['explain', line]).output, RegExp(`^${name}: `))
})

t.test('test says why a template was not patched', async (t) => {
  const patched = { 'spec.template.spec.hostname': 'a' }
  const cases = suite({ name: 'template', object: workload('Deployment'), expect: ['r0'], patched }, quiet)
  const { output } = testing(cases, { ...named, spec: { ...named.spec, kinds: ['Workload'] } })
  t.match(output, /hostname: \(absent\)\n +The template is left as it is, but its Pods will be patched/)
})

t.test('explain puts placeholders into words, and names the files behind a policy', async (t) => {
  const shared = library({
    data: { remedies: { a: { advice: 'Use a mirror.' }, b: { advice: 'Ask the platform team.' } } },
    functions: { remedyFor: { args: ['key'], return: 'remedies[key]' } },
  })
  const worded = policy(
    'worded',
    { kinds: ['Pod'], params: { zone: 'corp.io' }, for: { container: 'podSpec.containers' } },
    {
      action: 'warn',
      let: { hint: "container.name == 'a' ? ' Is it a typo?' : ''" },
      message: '${container.name} runs ${container.image}, not an image of ${params.zone}.${hint}',
      fix: '${remedyFor(container.name).advice}',
      symptom: '${container.image}',
    },
  )
  const folder = folderWith({ 'shared.yaml': shared, 'worded.yaml': worded })
  t.match(portcullis(['explain', 'worded', '--no-bundled', '--policies', folder]).output.split('\n').slice(4), [
    /^File: .*worded\.yaml:/,
    /^Uses: .*shared\.yaml$/,
    /^$/,
    'worded/r0 (warn)',
    /^ +The container runs \.\.\., not an image of corp\.io\.$/,
    'Fix, depending on the object:',
    '- Use a mirror.',
    '- Ask the platform team.',
  ])
})

t.test('test says why a denial was only a warning', async (t) => {
  const frozen = policy('named', { kinds: ['Pod'] }, { action: 'deny', when: 'oldObject != null' })
  const edited = { name: 'edited', oldObject: 'unchanged', expect: [{ rule: 'r0', outcome: 'denied' }] }
  t.match(testing(suite(edited), frozen), { code: 1, output: /"warned"\n +Tolerated .* "existing: judge"/ })
})

t.test('test can express a deletion, for a native policy too', async (t) => {
  const cases = (rule) => [
    { name: 'kept', operation: 'DELETE', set: { 'metadata.labels': { keep: 'yes' } }, expect: [rule] },
    { name: 'free', operation: 'DELETE', expect: [] },
  ]
  const own = policy(
    'named',
    { kinds: ['Pod'], operations: ['DELETE'] },
    { action: 'deny', when: 'has(object.metadata.labels)' },
  )
  t.same(testing(suite(...cases('r0')), own), { code: 0, output: '2 passed, 0 failed\n' })

  const native = [
    nativePolicy('keep', {
      matchConstraints: { resourceRules: [resourceRule('pods', { apiGroups: [''], operations: ['DELETE'] })] },
      validations: [{ expression: 'object == null && !has(oldObject.metadata.labels)' }],
    }),
    binding('keep', {}),
  ]
  t.same(testing(suite(...cases('keep')), toYaml(native)), { code: 0, output: '2 passed, 0 failed\n' })
  t.match(testing(suite({ ...cases('r0')[1], oldObject: 'unchanged' }), own), { code: 2, output: /cannot be a DELETE/ })
})

t.test('test can expect an appended element', async (t) => {
  const rule = { action: 'mutate', field: 'podSpec.tolerations', append: { key: 'spot' } }
  const present = { name: 'present', set: { 'spec.tolerations': [{ key: 'spot' }] }, expect: [] }
  const expecting = (key) =>
    testing(
      suite({ name: 'absent', expect: [{ rule: 'r0', append: { key } }] }, present),
      policy('named', { kinds: ['Pod'] }, rule),
    )
  t.match(expecting('spot'), { code: 0, output: '2 passed' })
  t.match(expecting('gpu'), { code: 1, output: 'r0 append: {"key":"spot"}' })
})

t.test('every command has help with an example, and bad usage exits 2', async (t) => {
  for (const command of ['serve', 'check', 'scan', 'test', 'eval', 'explain', 'helm-values']) {
    t.match(
      portcullis([command, '--help']),
      { code: 0, output: new RegExp(`Examples?:\n[^]*portcullis ${command}`) },
      command,
    )
  }
  t.match(portcullis(['--version']), { code: 0, output: /^\d+\.\d+\.\d+\n$/ })
  t.match(portcullis(['chek']), { code: 2, output: /Did you mean check/ })
})
