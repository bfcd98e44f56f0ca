// What `check --fix` and `check -o yaml` make of patches.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { parse, parseAllDocuments } from 'yaml'
import { check, checkJson, configMap, SAMPLE_POLICY } from '../support/check.js'
import { folderWith, pod, policy, workload } from '../support/inline-policies.js'

const each = { for: { c: 'podSpec.containers' }, field: 'c.image' }
const house = policy(
  'house',
  { kinds: ['Workload'] },
  { action: 'mutate', field: 'podSpec.tolerations', append: { key: 'spot' } },
  { action: 'mutate', field: 'podSpec.tolerations', append: { key: 'on' } },
  { action: 'mutate', field: 'podSpec.containers', append: { name: 'proxy', image: 'proxy:1' } },
  { action: 'mutate', ...each, when: "!c.image.contains('/')", value: 'corp.io/${c.image}' },
  { action: 'deny', ...each, when: "!c.image.startsWith('corp.io/')" },
)
const using = (...policies) => [
  '--no-bundled',
  '--policies',
  folderWith(Object.fromEntries(policies.map((one, n) => [`${n}.yaml`, one]))),
]
const PATCHED = {
  containers: [
    { name: 'app', image: 'corp.io/app:1' },
    { name: 'proxy', image: 'corp.io/proxy:1' },
  ],
  tolerations: [{ key: 'spot' }, { key: 'on' }],
}
const objectsIn = (text) => parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS())

for (const [object, expected] of [
  [pod(), pod(PATCHED)],
  [workload('Deployment'), workload('Deployment', PATCHED)],
]) {
  t.test(`--fix appends to the lists of a ${object.kind}, and then mends what it added`, async (t) => {
    const folder = folderWith({ 'web.yaml': object })
    const { code, findings, fixes } = await checkJson([folder, '--fix', ...using(house)])
    t.same([code, findings, fixes.filter(({ fixed }) => !fixed)], [0, [], []])
    t.same(fixes.find(({ rule }) => rule === 'r0').append, { key: 'spot' })
    t.same(parse(readFileSync(join(folder, 'web.yaml'), 'utf8')), expected)
  })
}

t.test('--fix does not write into a container that only the Pods will have', async (t) => {
  const [, , sidecar, mirror] = house.spec.rules
  const folder = folderWith({ 'web.yaml': workload('Deployment') })
  const policies = using(policy('a', { kinds: ['Pod'] }, sidecar), policy('b', { kinds: ['Workload'] }, mirror))
  const { stdout } = await check([folder, '--fix', ...policies])
  t.match(stdout, /not fixed: .*containers\[1\]\.image: the field comes from the patch of a\/r2/)
  const containers = PATCHED.containers.slice(0, 1)
  t.same(parse(readFileSync(join(folder, 'web.yaml'), 'utf8')), workload('Deployment', { containers }))
})

t.test('-o yaml prints a Pod with its patches and a template without, and the report beside them', async (t) => {
  const input = [pod(), workload('Deployment')].map((object) => JSON.stringify(object)).join('\n')
  const { code, stdout, stderr } = await check(['-', '-o', 'yaml', ...using(house)], { input })
  t.equal(code, 0)
  t.strictSame(objectsIn(stdout), [pod(PATCHED), workload('Deployment')])
  t.match(stderr, 'When the object is created, it is patched to add {"key":"spot"}.')
  t.match(stderr, 'Checked 2 objects')
})

t.test('-o yaml marks a denied object, and keeps the exit codes', async (t) => {
  const denied = await check(['-', '-o', 'yaml', ...SAMPLE_POLICY], { input: configMap('a', { deny: 'bad' }) })
  t.match(denied, { code: 1, stdout: /^---\n# Denied.*\napiVersion: v1\n/, stderr: /^denied: ConfigMap/ })
  t.match(await check(['-', '-o', 'yaml', ...SAMPLE_POLICY]), { code: 2, stdout: /^$/, stderr: /no Kubernetes/ })
})
