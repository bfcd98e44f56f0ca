import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { stringify } from 'yaml'
import { BUNDLED_DIRECTORY } from '#dist/policy/source/files.js'
import { loadInTurns, loadPolicySet } from '#dist/policy/load.js'
import { releasedFolder, releasedLibraries } from '../compat/release.js'
import { folderWith, library, load, loadErrors, pod, policy, review } from '../support/inline-policies.js'

const simple = (name) => policy(name, { kinds: ['Pod'] }, { action: 'warn', message: 'one\ntwo — three' })
const loadFolders = (...directories) => loadPolicySet({ directories, bundled: false })
const names = (set) => set.policies.map(({ name }) => name)

t.test('a file gives the same result however it was saved', async (t) => {
  const text = stringify(simple('p'))
  const forms = {
    CRLF: text.replaceAll('\n', '\r\n'),
    CR: text.replaceAll('\n', '\r'),
    'a BOM': `\ufeff${text}`,
    'UTF-16': Buffer.from(`\ufeff${text}`, 'utf16le'),
    'empty documents': `---\n---\n${text}---\n# nothing\n`,
    'JSON with tabs': JSON.stringify(simple('p'), null, '\t'),
  }
  for (const [name, content] of Object.entries(forms)) {
    t.equal(review(load([content]), pod()).findings[0].message, 'one\ntwo — three', name)
  }
})

t.test('nesting too deep for the parser is an error that names the file', async (t) => {
  const errors = loadErrors([`a:\n${'- '.repeat(20_000)}x\nb: 1\n`])
  t.match(errors, [{ reason: /more than 100 levels/, position: { file: /0\.yaml$/ } }])
})

t.test('the order of keys does not matter', async (t) => {
  const loops = { a: 'z.args', z: 'podSpec.containers' }
  const set = load(
    policy('p', { kinds: ['Pod'], for: loops, let: { b: 'c + a', c: 'z.name' } }, { action: 'warn', message: '${b}' }),
  )
  const { findings } = review(
    set,
    pod({
      containers: [
        { name: 'x', args: ['1', '2'] },
        { name: 'y', args: ['3'] },
      ],
    }),
  )
  t.same(
    findings.map(({ message }) => message),
    ['x1', 'x2', 'y3'],
  )
})

t.test('tests, state, hidden files and repeats are passed over', async (t) => {
  const others = {
    'a.test.yaml': '[',
    'a.state.yaml': '[',
    '.a.yaml': '[',
    'README.md': '[',
    'kustomization.yaml': '[',
  }
  const folder = folderWith({ '..data/a.yaml': simple('a'), 'deep/b.yml': simple('b'), ...others })
  symlinkSync('..data/a.yaml', join(folder, 'a.yaml'))
  symlinkSync(folder, join(folder, 'loop'))
  t.same(names(loadFolders(folder, join(folder, 'deep'))), ['a', 'b'])
})

t.test('a missing folder is an error', async (t) => {
  t.throws(() => loadFolders('/no/such/folder'), /\/no\/such\/folder: cannot be read: no such file or directory/)
})

t.test('a folder without a policy gets a notice', async (t) => {
  const folder = folderWith({ 'policy.txt': '' })
  t.match(loadFolders(folder).notices, [{ message: 'This holds no policy.', position: { file: folder } }])
})

t.test('a policy replaces the bundled one of its name', async (t) => {
  const bundled = loadPolicySet({ directories: [BUNDLED_DIRECTORY], bundled: true })
  const replaced = load(simple('host-network-dns'), { bundled: true })
  t.same(names(replaced), names(bundled))
  t.match(review(replaced, pod({ hostNetwork: true })).findings, [{ policy: 'host-network-dns', rule: 'r0' }])
})

t.test("a policy's own name hides a library's, for that policy alone", async (t) => {
  const shared = library({ let: { who: "'library'", greeting: "'hello ' + who" } })
  const own = policy(
    'p',
    { kinds: ['Pod'], let: { who: "'policy'" } },
    { action: 'warn', message: '${greeting} ${who}' },
  )
  t.equal(review(load([shared, own]), pod()).findings[0].message, 'hello library policy')
})

t.test("an author's names hide bundled and built-in ones, from the author's files alone", async (t) => {
  const own = library({
    data: { ingressPaths: 'a variable' },
    functions: { locationKey: { return: "'a function'" }, size: { args: ['x'], return: "'a built-in'" } },
    kinds: { Certificate: { group: 'a.io', plural: 'certificates', scope: 'Namespaced' } },
    indexes: { ingresses: { kinds: ['Certificate'], keys: "'all'", value: "'an index'" } },
  })
  const message = "${ingressPaths}, ${locationKey()}, ${size(1)}, ${cluster.find('ingresses', 'all')[0]}"
  const set = load([own, policy('p', { kinds: ['Pod'] }, { action: 'warn', message })], { bundled: true })
  const state = [{ apiVersion: 'a.io/v1', kind: 'Certificate', metadata: { name: 'a' } }]
  t.equal(review(set, pod(), { state }).findings.at(-1).message, 'a variable, a function, a built-in, an index')

  const backend = { service: { name: 'web', port: { number: 80 } } }
  const spec = {
    ingressClassName: 'nginx',
    rules: [{ host: 'a.io', http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
  }
  const ingress = (name) => ({ apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name }, spec })
  const verdictOf = (policies) => review(policies, ingress('new'), { state: [ingress('old')] })
  t.ok(verdictOf(set).findings.some((finding) => finding.policy === 'path-taken'))
  t.same(verdictOf(set), verdictOf(load([], { bundled: true })))
})

t.test("a replaced library serves the bundled policies, and may use the author's other libraries", async (t) => {
  const replacement = releasedLibraries().ingresses
  replacement.spec.let.ingressServices = `(${replacement.spec.let.ingressServices}).filter(s, judgesBackends)`
  const set = load([replacement, library({ data: { judgesBackends: false } })], { bundled: true })
  const spec = { ingressClassName: 'a', defaultBackend: { service: { name: 'web', port: { number: 80 } } } }
  const ingress = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name: 'web' }, spec }
  const missesBackend = (policies) =>
    review(policies, ingress, { state: [] }).findings.some((finding) => finding.policy === 'ingress-backend')
  t.same([load([], { bundled: true }), set].map(missesBackend), [true, false])
})

t.test('a copy of a bundled file sees the bundled names first', async (t) => {
  const released = releasedFolder()
  const copies = ['lib/services.yaml', 'service/service-target-port.yaml'].map((file) =>
    readFileSync(join(released, file), 'utf8'),
  )
  const index = { kinds: ['Pod'], keys: "'all'", value: "'text'" }
  const own = library({ data: { maxNeighbours: 0 }, indexes: { services: index, controllers: index } })
  const spec = { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 'htp' }] }
  const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' }, spec }
  const containers = [{ name: 'a', image: 'a', ports: [{ name: 'http', containerPort: 80 }] }]
  const state = [pod({ containers }, { labels: { app: 'web' } })]
  const { findings } = review(load([...copies, own], { bundled: true }), service, { state })
  t.match(findings, [{ policy: 'service-target-port' }])
})

t.test("a library that takes a bundled one's name by accident only adds to it", async (t) => {
  const user = policy('p', { kinds: ['Pod'] }, { action: 'warn', message: '${teams}' })
  const set = load([library({ data: { teams: ['shop'] } }, 'services'), user], { bundled: true })
  t.match(review(set, pod()).findings, [{ message: 'shop' }])
})

t.test('a copy that breaks the bundled policies is named as the cause', async (t) => {
  const [first] = loadErrors(library({ data: { standardPrefix: 1 } }, 'annotations'), { bundled: true })
  t.match(first, { reason: /overrides the bundled library/, position: { file: /0\.yaml$/ } })
})

t.test('a function may be called inside its own argument', async (t) => {
  const shared = library({ functions: { add: { args: ['a', 'b'], let: { sum: 'a + b' }, return: 'sum' } } })
  const own = policy('p', { kinds: ['Pod'] }, { action: 'warn', message: '${add(add(1, 2), add(3, 4))}' })
  t.equal(review(load([shared, own]), pod()).findings[0].message, '10')
})

t.test("each rule sees the steps of a policy's loops for the element in hand", async (t) => {
  const shared = { kinds: ['Pod'], for: { c: 'podSpec.containers', a: 'c.args' }, let: { both: 'c.name + a' } }
  const rule = { action: 'warn', message: '${both}' }
  const set = load(policy('p', shared, rule, rule))
  const messages = (...containers) => review(set, pod({ containers })).findings.map(({ message }) => message)
  t.same(messages({ name: 'x', args: ['1'] }), ['x1', 'x1'])
  t.same(messages({ name: 'x', args: ['1'] }, { name: 'y', args: ['1'] }), ['x1', 'y1', 'x1', 'y1'])
})

t.test('a load for a server lets other work run, and gives the same set or the same faults', async (t) => {
  const sources = { directories: [], bundled: true }
  let turns = 0
  const other = setInterval(() => turns++, 1)
  const set = await loadInTurns(sources).finally(() => clearInterval(other))
  t.ok(turns > 0)
  const compiled = set.slots.count
  t.same(set.needs.kinds, loadPolicySet(sources).needs.kinds)
  t.equal(set.slots.count, compiled, 'nothing is left to compile')
  const broken = t.testdir({ 'broken.yaml': 'kind: Policy' })
  await t.rejects(loadInTurns({ directories: [broken], bundled: false }), /broken\.yaml/)
})
