// Media and TURN servers declare ranges of ports one by one.
import t from 'tap'
import { service, workload } from '../support/cluster-objects.js'
import { load, review } from '../support/inline-policies.js'

const PORTS = 1000
const bundled = load([], { bundled: true })
const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'only' } }
const ports = Array.from({ length: PORTS }, (_, offset) => ({ name: `p${offset}`, containerPort: 10_000 + offset }))
const relay = (name, podSpec) => workload('shop', name, { containers: [{ name, image: name, ports }], ...podSpec })

function serviceFor(targetOf) {
  const { metadata, spec, ...rest } = service('shop', 'relay')
  const servicePorts = ports.map((port) => ({ name: port.name, port: port.containerPort, targetPort: targetOf(port) }))
  return { ...rest, metadata: { ...metadata, uid: '1' }, spec: { ...spec, ports: servicePorts } }
}

function rulesFiredBy(t, object, ...state) {
  const { errors, findings } = review(bundled, object, { state: [node, ...state] })
  t.same(errors, [])
  return findings.map(({ rule }) => rule)
}

t.test('a Service and its workload fit, by number and by name', async (t) => {
  for (const matching of [serviceFor((port) => port.containerPort), serviceFor((port) => port.name)]) {
    t.same(rulesFiredBy(t, matching, relay('relay')), [])
  }
})

t.test('the one that does not is found', async (t) => {
  const slip = serviceFor(({ name }) => (name === 'p900' ? 'q900' : name))
  t.same(rulesFiredBy(t, slip, relay('relay')), ['unknown-name'])
})

t.test('and so is a rival for the host ports', async (t) => {
  const onHost = { hostNetwork: true, dnsPolicy: 'Default' }
  t.same(rulesFiredBy(t, relay('relay', onHost), relay('rival', onHost)), ['port-taken'])
})
