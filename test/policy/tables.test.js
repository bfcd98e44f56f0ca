import t from 'tap'
import { library, load, loadErrors, pod, policy, review, workload } from '../support/inline-policies.js'

const controller = workload('Deployment', {
  containers: [
    {
      name: 'c',
      image: 'corp.example/platform/edge-proxy:v1.11.8',
      args: ['/nginx-ingress-controller'],
      securityContext: { runAsUser: 33 },
    },
  ],
})
const ingress = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'Ingress',
  metadata: { name: 'web', annotations: { 'nginx.ingress.kubernetes.io/corp-waf': 'true' } },
  spec: { ingressClassName: 'nginx', defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
}
const withTables = (tables) => ({ bundled: true, config: { tables } })
const rulesOf = (set, object) => review(set, object).findings.map(({ policy, rule }) => `${policy}/${rule}`)

t.test('two lines of config add a private image or an annotation', async (t) => {
  const plain = load([], { bundled: true })
  const set = load(
    [],
    withTables({
      controllerRepositories: { '/platform/edge-proxy': 'upstream' },
      knownAnnotations: { 'corp-waf': { type: 'bool' } },
    }),
  )
  t.same(
    [plain, set].map((one) => rulesOf(one, controller).includes('controller-user/wrong-uid')),
    [false, true],
  )
  t.same(
    [plain, set].map((one) => rulesOf(one, ingress)),
    [['annotation-name/unknown'], []],
  )
  t.not(set.needs.indexDigest, plain.needs.indexDigest, 'and a reload builds the indexes again')
})

t.test('maps merge, lists are appended to, and a qualified name picks one module', async (t) => {
  const data = { zones: ['a'], teams: { shop: { tags: ['x'], lead: 'one' } } }
  const modules = ['m', 'n'].map((name) => library({ exports: ['zones', 'teams'], data }, name))
  const user = policy(
    'p',
    { kinds: ['Pod'], imports: ['m', 'n'] },
    { action: 'warn', message: '${[m.zones, n.zones, m.teams]}' },
  )
  const tables = { zones: ['b'], 'n.zones': ['c'], teams: { shop: { tags: ['y'], lead: 'two' }, docs: {} } }
  t.same(JSON.parse(review(load([...modules, user], { config: { tables } }), pod()).findings[0].message), [
    ['a', 'b'],
    ['a', 'b', 'c'],
    { shop: { tags: ['x', 'y'], lead: 'two' }, docs: {} },
  ])
})

t.test('a wrong entry is refused at load, at its line in the config', async (t) => {
  const cases = [
    [{ controllerRepositorys: {} }, 'Did you mean "controllerRepositories"?', 'controllerRepositorys'],
    [{ controllerRepos: {} }, 'Did you mean "controllerRepositories"?', 'controllerRepos'],
    [{ controllerRepositories: ['/edge'] }, 'This is a list, but the table has a mapping here.', '/edge'],
    [{ controllerRepositories: { '/edge': 1 } }, 'This is a number, but the table has a string here.', '/edge'],
    [{ controllerRepositories: { '/edge': 'upstrem' } }, 'controllerRepositories cannot take this entry', 'upstrem'],
    [{ knownAnnotations: { waf: { tpye: 'bool' } } }, 'Did you mean "type"?', 'tpye'],
    [{ knownAnnotations: { waf: { type: 'boolean' } } }, 'knownAnnotations cannot take this entry', 'waf'],
  ]
  for (const [tables, reason, excerpt] of cases) {
    t.match(loadErrors([], withTables(tables)), [{ reason, position: { file: /config.yaml$/, excerpt } }])
  }
})

t.test("a library's check runs on its own entries too", async (t) => {
  const checks = { ranges: "isCIDR(value) ? '' : 'Write a CIDR block.'" }
  const documents = library({ data: { ranges: ['10.0.0.0/8', '10.0.0.0/33'] }, checks })
  t.match(loadErrors(documents), [{ reason: 'Write a CIDR block.', position: { excerpt: '10.0.0.0/33' } }])
  t.match(loadErrors(library({ checks })), [{ reason: 'This library has no table "ranges".' }])
})

t.test("a table with a bundled one's name says that it does not add to it", async (t) => {
  const { notices } = load(library({ data: { controllerRepositories: { '/edge': 'upstream' } } }), { bundled: true })
  t.match(notices, [{ message: 'use "tables" in the config', position: { file: /0.yaml$/ } }])
})

t.test('an error that comes from a table names its file and line', async (t) => {
  const errorOf = (data, when) =>
    review(load([library({ data }), policy('p', { kinds: ['Pod'] }, { action: 'warn', when })]), pod()).errors[0]
      .message
  t.match(
    errorOf({ broken: { web: { versions: ['1.0..', '1.x'] } } }, "inVersions('0.1.0', broken.web.versions)"),
    /"1.x" is not a version range.*this value is in the table broken, at \S+0.yaml:11\)$/,
  )
  t.match(
    errorOf({ owners: { web: {}, db: { team: 'a' } } }, "owners[object.metadata.name].team == 'a'"),
    /no such key: team \(it reads the table owners, at \S+0.yaml:7\)$/,
  )
  t.notMatch(errorOf({ unread: [] }, "podSpec.nodeName == 'a'"), 'table')
})

t.test('an override that keeps no bundled entry of a table draws a notice', async (t) => {
  const noticesOf = (controllerRepositories) =>
    load(library({ exports: [], data: { controllerRepositories } }, 'images'), { bundled: true }).notices
  t.match(noticesOf({ '/edge': 'upstream' }), [{ message: 'replaces every bundled entry of controllerRepositories' }])
  t.same(noticesOf({ '/edge': 'upstream', '/ingress-nginx/controller': 'upstream' }), [])
})
