// Whether NetworkPolicies let a proxy reach the pods behind a Service.
import { isolatingPolicies, Reachability, type Direction } from '../kube/network-policy.js'
import { listAt, nameOf, namespaceOf, objectAt, stringAt, type Json, type KubeObject } from '../kube/object.js'
import { servicePortOf } from './backends.js'
import type { Inventory } from './inventory.js'
import { networkEndOf, podsBehind, workloadsBehind } from './pods.js'
import { labelOf, type Backend, type Step } from './route.js'
import { someNames } from '../kube/object-name.js'

const free = (): void => undefined

/** There is no step where no policy isolates either end. */
export function networkStep(backend: Backend, proxies: readonly KubeObject[], inventory: Inventory): Step | undefined {
  const service = inventory.get('Service', backend.namespace, backend.name)
  const servicePort = servicePortOf(service, backend.port)
  if (service === undefined || servicePort === undefined) return undefined
  const pods = podsBehind(service, inventory)
  const servers = pods.length > 0 ? pods : workloadsBehind(service, inventory)
  const isolatingOf = (objects: readonly KubeObject[], direction: Direction): Json[] =>
    objects.flatMap((one) => isolatingPolicies(policiesOf(one, inventory), networkEndOf(one), direction, free))
  const isolating = [...new Set([...isolatingOf(servers, 'Ingress'), ...isolatingOf(proxies, 'Egress')])]
  if (isolating.length === 0 || servers.length === 0) return undefined

  const step = (state: Step['state'], policies: readonly Json[], ending: string): Step => {
    const objects = policies.map((policy) => objectAt(policy))
    const text = `${someNames(objects.map(labelOf))} ${ending}`
    return { hop: 'network', state, text, subjects: objects.map((object) => ({ object })) }
  }
  if (proxies.length === 0)
    return step('caution', isolating, "isolates the pods, and the proxy's own are not in sight.")

  const front = { selector: objectAt(service, 'spec', 'selector'), ports: [servicePort] }
  const blocks = proxies.flatMap((proxy) => servers.map((server) => blockBetween(proxy, server, front, inventory)))
  const [first] = blocks.filter((block) => block !== undefined)
  if (first === undefined) return step('ok', isolating, 'lets the proxy through.')
  const ending = `keeps ${labelOf(first.proxy)} from port ${first.port} of`
  // A node may always reach its own pods.
  const isTotal = blocks.every((block) => block !== undefined && networkEndOf(block.proxy).hostNetwork !== true)
  return step(isTotal ? 'fails' : 'caution', first.policies, `${ending} ${isTotal ? 'the pods' : 'some pods'}.`)
}

function policiesOf(object: KubeObject, inventory: Inventory): readonly KubeObject[] {
  return inventory.in(namespaceOf(object), 'NetworkPolicy')
}

function blockBetween(
  proxy: KubeObject,
  server: KubeObject,
  front: Json,
  inventory: Inventory,
): { readonly proxy: KubeObject; readonly port: number; readonly policies: readonly KubeObject[] } | undefined {
  const namespaces = Object.fromEntries(
    [proxy, server]
      .map(namespaceOf)
      .map((name) => [name, objectAt(inventory.get('Namespace', '', name), 'metadata', 'labels')]),
  )
  const nodes = (): Json[] => inventory.all('Node').map(addressesOf)
  for (const [direction, isolated] of [['Ingress', server] as const, ['Egress', proxy] as const]) {
    const policies = policiesOf(isolated, inventory)
    const reachability = new Reachability({ policies, namespaces, nodes }, direction, free)
    const [blocked] = reachability.blocked([networkEndOf(proxy)], [front], [networkEndOf(server)])
    if (blocked === undefined) continue
    return { proxy, port: blocked.port, policies: policies.filter((one) => blocked.policies.includes(nameOf(one))) }
  }
  return undefined
}

function addressesOf(node: KubeObject): Json {
  const ranges = listAt(node, 'spec', 'podCIDRs')
  return {
    addresses: listAt(node, 'status', 'addresses').map((address) => stringAt(address, 'address')),
    podRanges: ranges.length > 0 ? ranges : [stringAt(node, 'spec', 'podCIDR')].filter(Boolean),
  }
}
