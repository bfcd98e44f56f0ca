import { chargeTo, spend } from '../../cel/meter.js'
import { dyn, int, listOf, mapOf, recordOf } from '../../cel/types.js'
import { SelectingItems } from '../../kube/label-search.js'
import { perObject } from '../../kube/remembered.js'
import { isJsonObject, objectAt, type Json } from '../../kube/object.js'
import { portContests, usableNodes } from '../../kube/placement.js'
import type { Builtin } from './builtin.js'

type List = readonly Json[]

/** A Service without a selector selects nothing, unlike an empty LabelSelector. */
function asLabelSelector(service: Json): Json {
  const matchLabels = objectAt(service, 'selector')
  return Object.keys(matchLabels).length === 0 ? null : { matchLabels }
}

const serviceSearch = perObject((services: readonly Json[]) => new SelectingItems(services, asLabelSelector))

export const searchBuiltins: readonly Builtin[] = [
  {
    name: 'selectingAny',
    usage: 'selectingAny(services, labelSets) -> list',
    summary:
      'The items whose plain `selector` is not empty and selects any of the sets of labels. Asking one long list ' +
      'many times costs little more than asking it once.',
    parameters: [listOf(dyn), listOf(dyn)],
    returns: ([services = dyn]) => services,
    run(args, meter) {
      const [services, labelSets] = args as [List, List]
      spend(meter, labelSets.length)
      return serviceSearch(services).selecting(labelSets.filter(isJsonObject), chargeTo(meter))
    },
  },
  {
    name: 'usableNodes',
    usage: 'usableNodes(workloads, nodes) -> list of nodes',
    summary:
      'The nodes on which any of the workloads can run, as `nodeObstacle` judges it; a cordon does not stop a ' +
      'DaemonSet. A workload is `{kind, placement}`, and `placement` is a pod spec or a part of one.',
    parameters: [listOf(dyn), listOf(dyn)],
    returns: ([, nodes = dyn]) => nodes,
    run: (args, meter) => usableNodes(...(args as [List, List]), chargeTo(meter)),
  },
  {
    name: 'portContests',
    usage: 'portContests(workload, holdersByClaim, nodes) -> list of {port, holders, taken}',
    summary:
      "For each of a workload's `claims`, as `declaredPorts` gives them, the holders that must have the host port on " +
      'some of its nodes, and on how many. `holdersByClaim` has for each claim the workloads with its number and ' +
      'protocol. Each workload is `{kind, replicas, placement, claims}`.',
    parameters: [mapOf(dyn), listOf(dyn), listOf(dyn)],
    returns: listOf(recordOf('PortContest', { port: int, holders: listOf(dyn), taken: int })),
    run: (args, meter) => portContests(...(args as [Json, List, List]), chargeTo(meter)),
  },
]
