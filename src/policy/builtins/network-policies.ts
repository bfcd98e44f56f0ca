import { chargeTo } from '../../cel/meter.js'
import type { Meter } from '../../cel/meter.js'
import { bool, dyn, int, listOf, mapOf, recordOf, string } from '../../cel/types.js'
import { EvaluationError, Unknown, type Result, type Value } from '../../cel/values.js'
import {
  isolatingPolicies,
  podsIsolatedBy,
  Reachability,
  ruleCoversPort,
  type Direction,
} from '../../kube/network-policy.js'
import { child, isJsonList, listAt, objectAt, type Json } from '../../kube/object.js'
import type { Builtin } from './builtin.js'

type List = readonly Json[]

const NO_NODES: List = []

function inDirection(direction: Json | undefined, answer: (direction: Direction) => Result): Result {
  if (direction === 'Ingress' || direction === 'Egress') return answer(direction)
  return new EvaluationError('a direction must be Ingress or Egress')
}

/** Unknown if the answer took nodes, and the network has none to give. */
function ask(network: Json, meter: Meter, question: (reachability: Reachability) => Value): Result {
  const given = child(network, 'nodes')
  let lack: Unknown | undefined
  const nodes = (): List => {
    if (isJsonList(given)) return given
    lack ??= new Unknown('Node objects are unknown, and an ipBlock is judged by their addresses')
    return NO_NODES
  }
  const facts = { policies: listAt(network, 'policies'), namespaces: objectAt(network, 'namespaces'), nodes }
  return inDirection(child(network, 'direction'), (direction) => {
    const answer = question(new Reachability(facts, direction, chargeTo(meter)))
    return lack ?? answer
  })
}

export const networkPolicyBuiltins: readonly Builtin[] = [
  {
    name: 'isolatingPolicies',
    usage: 'isolatingPolicies(policies, pod, direction) -> list of policies',
    summary:
      "The NetworkPolicies, of those of a pod's namespace, that isolate it for `Ingress` or `Egress`. A pod is " +
      '`{namespace, labels, hostNetwork, ports}`. None isolates one on the host network.',
    parameters: [listOf(dyn), mapOf(dyn), string],
    returns: listOf(dyn),
    run(args, meter) {
      const [policies, pod, written] = args as [List, Json, string]
      return inDirection(written, (direction) => isolatingPolicies(policies, pod, direction, chargeTo(meter)))
    },
  },
  {
    name: 'podsIsolatedBy',
    usage: 'podsIsolatedBy(policy, pods, direction) -> list of pods',
    summary: "The pods, of those of a NetworkPolicy's namespace, that it isolates for `Ingress` or `Egress`.",
    parameters: [mapOf(dyn), listOf(dyn), string],
    returns: listOf(dyn),
    run(args, meter) {
      const [policy, pods, written] = args as [Json, List, string]
      return inDirection(written, (direction) => podsIsolatedBy(policy, pods, direction, chargeTo(meter)))
    },
  },
  {
    name: 'ruleCoversPort',
    usage: 'ruleCoversPort(rule, pod, port) -> bool',
    summary: "Whether a NetworkPolicy's rule covers a TCP port of the pod that is called, by number, name or range.",
    parameters: [mapOf(dyn), mapOf(dyn), int],
    returns: bool,
    run: (args, meter) => ruleCoversPort(...(args as [Json, Json, number]), chargeTo(meter)),
  },
  {
    name: 'blockedConnections',
    usage:
      'blockedConnections(network, clients, services, pods) -> list of {client, service, servicePort, pod, port, policies}',
    summary:
      'For each client pod and each TCP port of a Service `{selector, ports}`, the first pod behind it that ' +
      'NetworkPolicies keep the client from, and their names. `network` is `{direction, policies, namespaces, nodes}`: ' +
      "the policies of the pods' namespace for `Ingress`, or of the clients' for `Egress`; a map from the other end's " +
      'namespaces to their labels; and a list of `{addresses, podRanges}`, without which an `ipBlock` is unknown.',
    parameters: [mapOf(dyn), listOf(dyn), listOf(dyn), listOf(dyn)],
    returns: listOf(
      recordOf('BlockedConnection', {
        client: dyn,
        service: dyn,
        servicePort: dyn,
        pod: dyn,
        port: int,
        policies: listOf(string),
      }),
    ),
    run(args, meter) {
      const [network, clients, services, pods] = args as [Json, List, List, List]
      return ask(network, meter, (reachability) => reachability.blocked(clients, services, pods))
    },
  },
  {
    name: 'rulesCoveringPeer',
    usage: 'rulesCoveringPeer(network, pod, peer) -> list of rules',
    summary:
      'The rules of the NetworkPolicies that isolate a pod which let another pod through, on whichever ports. ' +
      '`network` is as for `blockedConnections`.',
    parameters: [mapOf(dyn), mapOf(dyn), mapOf(dyn)],
    returns: listOf(dyn),
    run(args, meter) {
      const [network, pod, peer] = args as [Json, Json, Json]
      return ask(network, meter, (reachability) => reachability.rulesFor(pod, peer))
    },
  },
]
