// What NetworkPolicies let through over TCP. Where the answer depends on the network plugin, or on an address that is
// not told, traffic is taken to pass.
//
// A pod is {namespace, labels, hostNetwork, ports}, with `ports` as declaredPorts gives them.
import { contains, overlaps, parseAddressRange, type AddressRange } from './address-range.js'
import { LabelledItems, SelectingItems, weightOf } from './label-search.js'
import type { Charge } from '../cel/meter.js'
import { perObject } from './remembered.js'
import { child, listAt, NAME_LABEL, objectAt, stringAt, type Json, type JsonObject } from './object.js'
import { matchesSelector } from './selector.js'

export type Direction = 'Ingress' | 'Egress'

/** What decides a connection, apart from its two ends. */
export interface Network {
  /** The NetworkPolicies of the namespace of the pod that they may isolate. */
  readonly policies: readonly Json[]
  /** The labels of each namespace, by its name. */
  readonly namespaces: JsonObject
  /** Each {addresses, podRanges}. It is called only for an ipBlock. */
  readonly nodes: () => readonly Json[]
}

export type BlockedConnection = {
  readonly client: Json
  readonly service: Json
  readonly servicePort: Json
  readonly pod: Json
  readonly port: number
  /** The names of the policies that isolate. Policies only add up, so any one of them could allow it. */
  readonly policies: readonly string[]
}

const RULES = { Ingress: 'ingress', Egress: 'egress' } as const
const PEERS = { Ingress: 'from', Egress: 'to' } as const
const STEPS_PER_ADDRESS = 25
const RANGES_PER_STEP = 8
const PORTS_PER_STEP = 4

const labelsOf = (pod: Json): JsonObject => objectAt(pod, 'labels')
const podSelectorOf = (policy: Json): Json => objectAt(policy, 'spec', 'podSelector')
const isOnHost = (pod: Json): boolean => child(pod, 'hostNetwork') === true
const isTcp = (port: Json): boolean => ['', 'TCP'].includes(stringAt(port, 'protocol'))

const podSearch = perObject((pods: readonly Json[]) => new LabelledItems(pods, labelsOf))
const policySearch = perObject((policies: readonly Json[]) => new SelectingItems(policies, podSelectorOf))
const rangesOfNodes = perObject((nodes: readonly Json[]) => {
  const ofPods = nodes.flatMap((node) => parseRanges(listAt(node, 'podRanges')))
  return {
    // One node that does not tell may give its pods any address.
    ofPods: nodes.every((node) => listAt(node, 'podRanges').length > 0) ? ofPods : [],
    // A node may also send from its address on the pod network.
    ofHosts: [...ofPods, ...nodes.flatMap((node) => parseRanges(listAt(node, 'addresses')))],
  }
})

/** Without policyTypes, a policy is for Ingress, and for Egress too if it has such rules. */
function governs(policy: Json, direction: Direction): boolean {
  const types = listAt(policy, 'spec', 'policyTypes')
  if (types.length > 0) return types.includes(direction)
  return direction === 'Ingress' || listAt(policy, 'spec', 'egress').length > 0
}

/** Policies do not apply to a pod on the host network. */
export function isolatingPolicies(policies: readonly Json[], pod: Json, direction: Direction, charge: Charge): Json[] {
  if (isOnHost(pod)) return []
  return policySearch(policies)
    .selecting([labelsOf(pod)], charge)
    .filter((policy) => governs(policy, direction))
}

export function podsIsolatedBy(policy: Json, pods: readonly Json[], direction: Direction, charge: Charge): Json[] {
  if (!governs(policy, direction)) return []
  return podSearch(pods)
    .selectedBy([podSelectorOf(policy)], charge)
    .filter((pod) => !isOnHost(pod))
}

/** Whether a rule covers a port of the pod that is called. A name means what that pod declares. */
export function ruleCoversPort(rule: Json, pod: Json, port: number, charge: Charge): boolean {
  const entries = listAt(rule, 'ports')
  charge(1 + entries.length)
  return (
    entries.length === 0 ||
    entries.filter(isTcp).some((entry) => {
      const first = child(entry, 'port') ?? undefined
      if (typeof first !== 'number') return first === undefined || numberNamed(first, pod, charge) === port
      const last = child(entry, 'endPort')
      return first <= port && port <= (typeof last === 'number' ? last : first)
    })
  )
}

/** Answers questions about one direction of one network. */
export class Reachability {
  private readonly isolatingByPod = new Map<Json, Json[]>()
  private readonly rulesByPeer = new Map<Json, Map<Json, Json[]>>()

  constructor(
    private readonly network: Network,
    private readonly direction: Direction,
    private readonly charge: Charge,
  ) {}

  /**
   * For each client and each TCP port of a Service, the first pod behind it that the client cannot reach. A Service is
   * {selector, ports}, in the namespace of the pods.
   */
  blocked(clients: readonly Json[], services: readonly Json[], pods: readonly Json[]): BlockedConnection[] {
    return clients.flatMap((client) =>
      services.flatMap((service) => {
        const behind = this.podsBehind(service, pods)
        return listAt(service, 'ports')
          .filter(isTcp)
          .flatMap((servicePort) => this.firstBlocked({ client, service, servicePort }, behind) ?? [])
      }),
    )
  }

  /** The rules of the policies that isolate a pod which let the other end through, on whichever ports. */
  rulesFor(isolated: Json, other: Json): Json[] {
    return this.isolating(isolated).flatMap((policy) => this.rulesOf(policy, isolated, other))
  }

  private podsBehind(service: Json, pods: readonly Json[]): Json[] {
    const matchLabels = objectAt(service, 'selector')
    this.charge(1 + listAt(service, 'ports').length)
    return Object.keys(matchLabels).length === 0 ? [] : podSearch(pods).selectedBy([{ matchLabels }], this.charge)
  }

  private firstBlocked(
    call: Pick<BlockedConnection, 'client' | 'service' | 'servicePort'>,
    pods: readonly Json[],
  ): BlockedConnection | undefined {
    for (const pod of pods) {
      this.charge(1)
      const [isolated, other] = this.direction === 'Ingress' ? [pod, call.client] : [call.client, pod]
      const isolating = this.isolating(isolated)
      const port = isolating.length === 0 ? undefined : targetPort(call.servicePort, pod, this.charge)
      if (port === undefined) continue
      const covers = (rule: Json): boolean => ruleCoversPort(rule, pod, port, this.charge)
      if (isolating.some((policy) => this.rulesOf(policy, isolated, other).some(covers))) continue
      return { ...call, pod, port, policies: isolating.map((policy) => stringAt(policy, 'metadata', 'name')) }
    }
    return undefined
  }

  private isolating(pod: Json): Json[] {
    const found =
      this.isolatingByPod.get(pod) ?? isolatingPolicies(this.network.policies, pod, this.direction, this.charge)
    this.isolatingByPod.set(pod, found)
    return found
  }

  /** The rules of a policy that cover the other end. They are the same for every pod that it isolates. */
  private rulesOf(policy: Json, isolated: Json, other: Json): Json[] {
    this.charge(1)
    const byPolicy = this.rulesByPeer.get(other) ?? new Map<Json, Json[]>()
    const rules =
      byPolicy.get(policy) ??
      listAt(policy, 'spec', RULES[this.direction]).filter((rule) => this.coversPeer(rule, isolated, other))
    this.rulesByPeer.set(other, byPolicy.set(policy, rules))
    return rules
  }

  private coversPeer(rule: Json, isolated: Json, other: Json): boolean {
    const peers = listAt(rule, PEERS[this.direction])
    this.charge(1)
    return peers.length === 0 || peers.some((peer) => this.isPeer(peer, stringAt(isolated, 'namespace'), other))
  }

  private isPeer(peer: Json, policyNamespace: string, pod: Json): boolean {
    const [block, ofPods, ofNamespaces] = ['ipBlock', 'podSelector', 'namespaceSelector'].map(
      (field) => child(peer, field) ?? undefined,
    )
    this.charge(weightOf(ofPods) + weightOf(ofNamespaces))
    if (block !== undefined) return this.mayHold(block, pod)
    // Traffic on the host network is the node's, which no selector matches. OpenShift has labels that stand for it.
    if (isOnHost(pod)) return Object.keys(objectAt(ofNamespaces, 'matchLabels')).some(isOpenShiftLabel)
    if (!matchesSelector(ofPods ?? {}, labelsOf(pod))) return false
    const namespace = stringAt(pod, 'namespace')
    if (ofNamespaces === undefined) return namespace === policyNamespace
    const labels = { [NAME_LABEL]: namespace, ...objectAt(this.network.namespaces, namespace) }
    return matchesSelector(ofNamespaces, labels)
  }

  /** The pod may be on any node, so a block that holds one node's addresses is taken to hold it. */
  private mayHold(block: Json, pod: Json): boolean {
    const { ofPods, ofHosts } = rangesOfNodes(this.network.nodes())
    const ranges = isOnHost(pod) ? ofHosts : ofPods
    if (ranges.length === 0) return true
    this.charge(STEPS_PER_ADDRESS * (1 + listAt(block, 'except').length))
    const cidr = parseAddressRange(stringAt(block, 'cidr'))
    const holes = parseRanges(listAt(block, 'except'))
    const position = ranges.findIndex(
      (range) => cidr !== undefined && overlaps(cidr, range) && !holes.some((hole) => contains(hole, range)),
    )
    this.charge(Math.ceil(((position < 0 ? ranges.length : position) * (1 + holes.length)) / RANGES_PER_STEP))
    return position >= 0
  }
}

function isOpenShiftLabel(labelKey: string): boolean {
  return labelKey.includes('openshift.io')
}

/** The pod's port to which a Service's port leads. A number need not be declared, but a name must. */
function targetPort(servicePort: Json, pod: Json, charge: Charge): number | undefined {
  const target = child(servicePort, 'targetPort') || child(servicePort, 'port')
  return typeof target === 'number' ? target : numberNamed(target, pod, charge)
}

function numberNamed(name: Json | undefined, pod: Json, charge: Charge): number | undefined {
  const ports = listAt(pod, 'ports')
  charge(Math.ceil(ports.length / PORTS_PER_STEP))
  const declared = ports.find((port) => child(port, 'name') === name && isTcp(port))
  const number = child(declared, 'port')
  return typeof number === 'number' ? number : undefined
}

function parseRanges(texts: readonly Json[]): AddressRange[] {
  return texts.flatMap((text) => (typeof text === 'string' ? (parseAddressRange(text) ?? []) : []))
}
