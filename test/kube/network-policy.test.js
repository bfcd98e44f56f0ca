import fc from 'fast-check'
import t from 'tap'
import { BudgetExhausted } from '#dist/cel/meter.js'
import { EvaluationError, Unknown } from '#dist/cel/values.js'
import { networkPolicyBuiltins } from '#dist/policy/builtins/network-policies.js'
import { searchBuiltins } from '#dist/policy/builtins/searches.js'

const builtins = [...networkPolicyBuiltins, ...searchBuiltins]
const run = (name, args, remainingSteps = 1e6) =>
  builtins.find((each) => each.name === name).run(args, { remainingSteps })

const CLIENT = { namespace: 'edge', labels: { app: 'proxy' }, ports: [{ name: 'http', port: 80 }] }
const WEB = { namespace: 'shop', labels: { app: 'web' }, ports: [{ name: 'http', port: 8080, protocol: 'TCP' }] }
const SERVICE = { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 'http' }] }
const NODES = [
  { podRanges: ['10.42.0.0/24'], addresses: ['192.0.2.1'] },
  { podRanges: ['10.42.1.0/24'], addresses: ['2001:db8::2'] },
]

function blocked(specs, { client = CLIENT, pods = [WEB], service = SERVICE, steps, ...facts } = {}) {
  const policies = [specs]
    .flat()
    .map((spec, n) => ({ metadata: { name: `p${n}` }, spec: { podSelector: {}, ...spec } }))
  const network = { direction: 'Ingress', policies, namespaces: { edge: { team: 'net' } }, nodes: NODES, ...facts }
  return run('blockedConnections', [network, [client], [service], pods], steps)
}
const passes = (...args) => blocked(...args).length === 0
const from = (...peers) => ({ ingress: [{ from: peers }] })
const labelled = (matchLabels) => ({ matchLabels })

t.test('a pod is open until a policy selects it, and policies add up', async (t) => {
  t.ok(passes([]))
  t.ok(passes({ podSelector: labelled({ app: 'db' }) }))
  t.ok(passes([{}, { ingress: [{}] }]))
  t.ok(passes({ ingress: [{ from: [], ports: [] }] }))
  t.ok(passes({}, { pods: [{ ...WEB, hostNetwork: true }] }))
  t.match(blocked([{}, { ingress: [] }]), [{ client: CLIENT, pod: WEB, port: 8080, policies: ['p0', 'p1'] }])
})

t.test('policyTypes, and their default', async (t) => {
  const elsewhere = [{ to: [{ podSelector: {} }] }]
  for (const [spec, ...expected] of [
    [{}, false, true],
    [{ egress: [] }, false, true],
    [{ egress: elsewhere }, false, false],
    [{ policyTypes: ['Egress'] }, true, false],
    [{ policyTypes: ['Ingress'], egress: elsewhere }, false, true],
  ]) {
    t.same([passes(spec), passes(spec, { direction: 'Egress' })], expected, JSON.stringify(spec))
  }
})

t.test('peers', async (t) => {
  const [net, proxy, other] = [labelled({ team: 'net' }), labelled({ app: 'proxy' }), labelled({ app: 'other' })]
  t.ok(passes(from({ namespaceSelector: {} })))
  t.ok(passes(from({ namespaceSelector: labelled({ 'kubernetes.io/metadata.name': 'edge' }) })))
  t.ok(passes(from({ namespaceSelector: net, podSelector: proxy })))
  t.notOk(passes(from({ namespaceSelector: net, podSelector: other })), 'one peer needs both')
  t.ok(passes(from({ namespaceSelector: net }, { podSelector: other })), 'two peers need either')
  t.notOk(passes(from({ podSelector: proxy })), "a podSelector alone is for the policy's namespace")
  t.notOk(passes(from({ podSelector: proxy, namespaceSelector: null })))
  t.ok(passes(from({ podSelector: proxy }), { client: { ...CLIENT, namespace: 'shop' } }))
  t.notOk(passes({ ingress: [{ from: [{ podSelector: other }] }, { ports: [{ port: 1 }] }] }), 'rules do not mix')
})

t.test("ports are the called pod's, in both directions", async (t) => {
  for (const [port, expected] of [
    [{ port: 8080 }, true],
    [{ port: 'http' }, true],
    [{ protocol: 'TCP' }, true],
    [{ port: 8000, endPort: 8080 }, true],
    [{ port: 8081, endPort: 9000 }, false],
    [{ port: 80 }, false],
    [{ port: 'admin' }, false],
    [{ port: 8080, protocol: 'UDP' }, false],
  ]) {
    const spec = { ingress: [{ ports: [port] }], egress: [{ ports: [port] }] }
    t.same([passes(spec), passes(spec, { direction: 'Egress' })], [expected, expected], JSON.stringify(port))
  }
  t.match(blocked({}, { service: { ...SERVICE, ports: [{ port: 81 }] } }), [{ port: 81 }], 'undeclared')
  t.ok(passes({}, { service: { ...SERVICE, ports: [{ port: 80, targetPort: 'none' }] } }), 'no endpoint')
  t.ok(passes({}, { service: { ...SERVICE, selector: {} } }), 'no selector')
})

t.test('addresses', async (t) => {
  const block = (cidr, ...except) => from({ ipBlock: { cidr, except } })
  const onHost = { client: { ...CLIENT, hostNetwork: true } }
  t.ok(passes(block('10.42.1.0/24')), "any node's pods")
  t.notOk(passes(block('0.0.0.0/0', '10.0.0.0/8')))
  t.notOk(passes(block('192.0.2.0/24')))
  t.ok(passes(block('192.0.2.0/24'), { nodes: [...NODES, {}] }), 'addresses that are not told')
  t.ok(passes(block('192.0.2.0/24'), onHost))
  t.ok(passes(block('2001:db8::/64'), onHost))
  t.notOk(passes(from({ namespaceSelector: {} }), onHost))
  t.ok(passes(from({ namespaceSelector: labelled({ 'policy-group.network.openshift.io/ingress': '' }) }), onHost))
  t.type(blocked(block('10.0.0.0/8'), { nodes: null }), Unknown)
  t.notOk(passes({}, { nodes: null }), 'nodes are needed only for an ipBlock')
})

t.test('bad input is an error or is passed over, and work is paid for', async (t) => {
  t.type(blocked({}, { direction: 'in' }), EvaluationError)
  t.throws(() => blocked(Array(100).fill({}), { steps: 100 }), new BudgetExhausted())
  const fields = ['spec', 'labels', 'selector', 'ports', 'port', 'ingress', 'from', 'policies', 'placement', 'claims']
  const map = fc.object({
    key: fc.constantFrom(...fields),
    values: [fc.string(), fc.integer(), fc.constant(null)],
    maxDepth: 3,
  })
  const byKind = {
    list: fc.array(fc.oneof(map, fc.jsonValue({ maxDepth: 1 })), { maxLength: 3 }),
    map: map.map((each) => ({ ...each, direction: 'Ingress' })),
    string: fc.constant('Ingress'),
    int: fc.integer(),
  }
  for (const { name, parameters } of builtins) {
    const args = fc.tuple(...parameters.map(({ kind }) => byKind[kind]))
    t.doesNotThrow(() => fc.assert(fc.property(args, (values) => run(name, values) !== undefined)), name)
  }
})
