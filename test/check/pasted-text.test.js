import t from 'tap'
import { parsePolicyDocuments } from '#dist/policy/source/policy-document.js'
import { check, checkJson, configMap } from '../support/check.js'

const SECRET = 'apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n'

t.test("a Secret's text that has lost its indent is not shown, in any format", async (t) => {
  const texts = {
    'top.yaml': 'stringData:\n  a: |\n    b\nhunter2: x\n',
    'no-bar.yaml': 'stringData:\n  a:\nhunter2: x\n',
    'key.yaml': 'stringData:\n  a: >- # c\n  hunter2: 5\n  hunter2: {hunter2: 1, hunter2: 2}\n',
    'metadata.yaml': '  annotations:\n    a: |\n    b: 2222222\n  hunter2: x\n',
    'kind.yaml': 'stringData:\n  a: |\napiVersion: v1\nkind: Pod\nhunter2: x\n',
    'object.yaml': `stringData:\n  a: |\n---\n${configMap('a', { hunter2: 2222222 })}`,
    'dashes.yaml': 'stringData:\n  a: |\n    b\n---\npassword: hunter2: x\n',
  }
  const cwd = t.testdir(Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, SECRET + text])))
  for (const args of [
    ...['text', 'json', 'sarif', 'junit', 'github', 'html'].map((o) => ['-o', o]),
    ['--state', '.'],
  ]) {
    const { stdout, stderr } = await check(['.', ...args], { cwd })
    t.notMatch(stdout + stderr, /hunter2|2222222/, args.join(' '))
  }
  const { findings, errors } = await checkJson(['.'], { cwd })
  t.strictSame([...new Set([...findings, ...errors].map(({ file }) => file))].sort(), Object.keys(texts).sort())
  t.match(
    findings.find(({ file }) => file === 'top.yaml'),
    { rule: 'unknown-field', line: 8, fix: /indent it/ },
  )
})

t.test('other slips in a Secret are still named', async (t) => {
  const { findings } = await checkJson(['-'], { input: `${SECRET}stringdata: {}\n---\n${SECRET}stringData: {port: 5}` })
  t.match(findings, [{ field: 'stringdata' }, { field: 'stringData.port' }])
})

t.test('a policy, config or test file names what was pasted into it', async (t) => {
  const refused = [
    ['```yaml\nmode: dry-run\n```\n', /^f:1:1: .*Markdown code fence/],
    ['mode: dry-run\n```\n', /^f:2:1: .*Markdown code fence/],
    ['mode:\u00a0dry-run\n', /^f:1:1: .*no-break space/],
    ['mode: \u00a0dry-run\n', /^f:1:7: .*no-break space/],
    ['policies:\n\u00a0\u00a0a: {}\n', /^f:2:1: .*no-break space/],
    ['cases:\n  - name:\u00a0a\n    object: {}\n', /^f:2:\d: .*no-break space/],
    ['cases:\n  -\u00a0name: a\n', /^f:2:3: .*no-break space/],
    ['a: 1\n<<<<<<< HEAD\nb: 1\n', /^f:2:1: .*merge conflict/],
  ]
  for (const [text, message] of refused) t.throws(() => parsePolicyDocuments(text, 'f'), { message }, text)
  const [{ value }] = parsePolicyDocuments('a: 10\u00a0MB\nb: |\n  ```\n  \u00a0c\n', 'f')
  t.strictSame(value, { a: '10\u00a0MB', b: '```\n\u00a0c\n' }, 'in text they are text')
})
