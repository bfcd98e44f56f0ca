import { spawnSync } from 'node:child_process'
import t from 'tap'
import { check, checkJson, configMap, EXECUTABLE, SAMPLE_POLICY } from '../support/check.js'
import { policy } from '../support/inline-policies.js'

const STDIN = ['-', ...SAMPLE_POLICY]
const SERVICE = 'apiVersion: v1\nkind: Service\nmetadata: {name: web}\n'

t.test('JSON names the rule, the object, the field and the line', async (t) => {
  const cwd = t.testdir({ 'a.yaml': `${SERVICE}---\n${configMap('a', { deny: 'bad' })}` })
  const { code, findings, skipped, errors, summary } = await checkJson(['a.yaml', '-n', 'shop', ...SAMPLE_POLICY], {
    cwd,
  })
  t.equal(code, 1)
  t.strictSame(findings, [
    {
      ...{ policy: 'sample', rule: 'denies', action: 'deny', outcome: 'denied' },
      ...{ kind: 'ConfigMap', namespace: 'shop', name: 'a', field: 'data.deny' },
      ...{ message: 'It says bad.', symptom: 'a crash', fix: 'Say fine.', value: 'fine' },
      ...{ file: 'a.yaml', line: 10, column: 3 },
    },
  ])
  t.strictSame([skipped, errors], [[], []])
  t.match(summary, { objects: 2, denied: 1, warned: 0 })
})

t.test('text shows the source, without colour in a pipe', async (t) => {
  const { stdout } = await check(STDIN, { input: configMap('a', { deny: '"\\e[2J"' }) })
  t.strictSame(stdout.split('\n'), [
    'denied: ConfigMap default/a  [sample/denies]',
    '  <stdin>:6:3  data.deny',
    '  6 |   deny: "\\e[2J"',
    '    |   ^^^^',
    '  It says \\u001b[2J.',
    '  You would see: a crash',
    '  Fix: Say fine.',
    '',
    'Checked 1 object: 1 denial.',
    '',
  ])
})

const script = spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? ''
t.test('a terminal gets colour', { skip: !script.includes('util-linux') && "needs util-linux's script" }, async (t) => {
  const cwd = t.testdir({ 'a.yaml': `${SERVICE}kind: Service\n` })
  const onTerminal = (env) =>
    spawnSync('script', ['-qc', '"$NODE" "$MAIN" check a.yaml --no-bundled', '/dev/null'], {
      cwd,
      encoding: 'utf8',
      env: { PATH: process.env.PATH, TERM: 'xterm', NODE: process.execPath, MAIN: EXECUTABLE, ...env },
    }).stdout
  t.match(onTerminal({}), '\u001b[1;33mwarned:')
  t.match(onTerminal({ NO_COLOR: '1' }), /^warned:/)
})

t.test('--fail-on chooses the exit code', async (t) => {
  const expected = [
    ['warn', [], 0],
    ['warn', ['--fail-on', 'warn'], 1],
    ['patch', ['--fail-on', 'warn'], 1],
    ['note', ['--fail-on', 'warn'], 0],
    ['note', ['--fail-on', 'note'], 1],
    ['deny', ['--fail-on', 'never'], 0],
  ]
  for (const [key, args, code] of expected) {
    t.equal((await check([...STDIN, ...args], { input: configMap('a', { [key]: 'x' }) })).code, code, `${key} ${args}`)
  }
})

t.test('a rule that met a limit is skipped with that reason, and state is not asked for', async (t) => {
  const few = policy(
    'few',
    { kinds: ['ConfigMap'] },
    { action: 'warn', when: "size(atMost([1, 2], 1, 'numbers')) > 0" },
  )
  const args = ['--no-bundled', '--policies', t.testdir({ 'few.json': JSON.stringify(few) }), '-']
  const { stdout } = await check(args, { input: configMap('a', { key: 'x' }) })
  t.match(stdout, 'Skipped 1 check on 1 object (few), because there are more than 1 numbers.')
  t.notMatch(stdout, '--state')
})

t.test('without state a rule is skipped and counted; with it, the rule runs', async (t) => {
  const cwd = t.testdir({ 'empty.yaml': '', 'web.yaml': SERVICE })
  const input = configMap('a', { service: 'web' })
  t.match((await check(STDIN, { input })).stdout, /Skipped 1 check on 1 object for want of cluster state \(sample\)/)
  const run = async (...args) => {
    const { findings, skipped } = await checkJson([...STDIN, ...args], { input, cwd })
    return { found: findings.map(({ rule }) => rule), skipped: skipped.map(({ rule }) => rule) }
  }
  t.strictSame(await run(), { found: [], skipped: ['needs-service'] })
  t.strictSame(await run('web.yaml'), { found: [], skipped: [] }, 'the checked files are known')
  t.strictSame(await run('--state', 'web.yaml'), { found: [], skipped: [] })
  t.strictSame(await run('--state', 'empty.yaml'), { found: ['needs-service'], skipped: [] })
})

t.test('a broken file exits with 2, and the others are still checked', async (t) => {
  const cwd = t.testdir({ 'a.yaml': 'kind: a: b\n', 'b.yaml': configMap('b', { deny: 'x' }), 'values.yaml': 'a: 1' })
  const report = await checkJson(['.', ...SAMPLE_POLICY], { cwd })
  t.match(report, { code: 2, errors: [{ file: 'a.yaml', line: 1 }], findings: [{ name: 'b' }] })
  t.match(report.stderr, /^error: a.yaml:1:8: .*\n {2}1 \| kind: a: b\n/)
  t.strictSame(report.passedOver, [{ file: 'values.yaml', reason: 'no Kubernetes object inside' }])
})

t.test('nothing else passes for a clean result either', async (t) => {
  const cwd = t.testdir({ policies: { 'p.yaml': 'apiVersion: portcullis/v1\nkind: Policy\n' } })
  t.match(await checkJson(STDIN), { code: 2, errors: [{ message: 'no Kubernetes objects in standard input' }] })
  t.match(await checkJson(STDIN, { input: configMap('a', { number: 'x', warn: 'x' }) }), {
    code: 2,
    stderr: /rule sample\/breaks failed on ConfigMap default\/a/,
    errors: [{ policy: 'sample', rule: 'breaks', name: 'a' }],
    findings: [{ rule: 'warns' }],
  })
  t.match(await checkJson([...STDIN, '--policies', 'policies'], { cwd, input: SERVICE }), {
    code: 2,
    errors: [{ file: /p.yaml/ }],
  })
  t.match(await check([...STDIN, '-o', 'xml']), { code: 2, stderr: /Allowed choices/ })
  t.match(await check([...STDIN, '-n', 'Shop']), { code: 2, stderr: /lower-case/ })
})

t.test('policies see mended quoting, and never an object of the wrong shape', async (t) => {
  const input = [configMap('quoted', { warn: '1.10' }), configMap('shapeless', { number: '[1]' })].join('---\n')
  const { code, findings, errors } = await checkJson(STDIN, { input })
  t.equal(code, 1)
  t.strictSame(errors, [])
  t.match(findings, [
    { rule: 'wrong-type' },
    { message: 'It warns of 1.10.' },
    { rule: 'wrong-type', name: 'shapeless' },
  ])
  t.match(await checkJson([...STDIN, '--no-manifest-checks'], { input: `${SERVICE}sepc: {}` }), {
    code: 0,
    summary: { denied: 0 },
  })
})

t.test('the examples show what the manual says they do', async (t) => {
  const { code, findings } = await checkJson(['examples/manifests'], { cwd: new URL('../..', import.meta.url) })
  t.equal(code, 1)
  const outcomeAt = (field) => findings.find((finding) => finding.field.includes(field))?.outcome
  t.strictSame(['runAsUser', 'dnsPolicy', 'nodeSelector'].map(outcomeAt), ['denied', 'warned', 'denied'])
})
