// Where the pods of workloads can run, and whose host ports are in their way.
//
// A workload is {kind, replicas, placement}, where `placement` is the part of its pod spec that nodeObstacle reads.
import { CHARACTERS_PER_STEP } from '../cel/meter.js'
import { LabelledItems } from './label-search.js'
import type { Charge } from '../cel/meter.js'
import { lazy, perObject, remembered } from './remembered.js'
import { nodeObstacle } from './node-eligibility.js'
import { child, isJsonObject, listAt, objectAt, stringAt, type Json } from './object.js'

export type PortContest = {
  readonly port: Json
  readonly holders: readonly Json[]
  /** How many of the holders' pods cannot be anywhere but on the workload's nodes. */
  readonly taken: number
}

const REQUIRED_TERMS = [
  'affinity',
  'nodeAffinity',
  'requiredDuringSchedulingIgnoredDuringExecution',
  'nodeSelectorTerms',
]
const CLAIMS_PER_STEP = 4

const searchByLabel = perObject(
  (nodes: readonly Json[]) => new LabelledItems(nodes, (node) => objectAt(node, 'metadata', 'labels')),
)
const nodesByName = perObject(
  (nodes: readonly Json[]) => new Map(nodes.map((node) => [stringAt(node, 'metadata', 'name'), node])),
)

const isDaemonSet = (workload: Json): boolean => child(workload, 'kind') === 'DaemonSet'

/** The nodes on which any of the workloads can run, in their own order. A cordon does not stop a DaemonSet. */
export function usableNodes(workloads: readonly Json[], nodes: readonly Json[], charge: Charge): readonly Json[] {
  const nodesOf = placer(nodes, charge)
  const lists = [...new Set(workloads.map(nodesOf))]
  if (lists.length <= 1) return lists[0] ?? []
  const usable = new Set(lists.flat())
  charge(nodes.length)
  return nodes.filter((node) => usable.has(node))
}

/**
 * For each of a workload's `claims`, the holders that are certain to have the port on some of its nodes. A claim is
 * {hostPort, protocol, hostIP}, and `holdersByClaim` has for each the workloads that claim its number and protocol.
 */
export function portContests(
  workload: Json,
  holdersByClaim: readonly Json[],
  nodes: readonly Json[],
  charge: Charge,
): PortContest[] {
  const nodesOf = placer(nodes, charge)
  const ownNodes = lazy(() => new Set(nodesOf(workload)))
  const countOwn = remembered((theirs: readonly Json[]) => theirs.filter((node) => ownNodes().has(node)).length)
  const podsInTheWay = remembered((holder: Json): number => {
    const theirs = nodesOf(holder)
    const replicas = child(holder, 'replicas')
    const running = isDaemonSet(holder) || typeof replicas !== 'number' ? theirs.length : replicas
    return Math.min(running, theirs.length) - (theirs.length - countOwn(theirs))
  })

  return listAt(workload, 'claims').map((claim, position) => {
    const candidates = listAt(holdersByClaim, position)
    charge(1 + candidates.length)
    const holders = candidates.filter((holder) => sharesAddress(holder, claim, charge) && podsInTheWay(holder) > 0)
    const taken = holders.reduce<number>((pods, holder) => pods + podsInTheWay(holder), 0)
    return { port: child(claim, 'hostPort') ?? null, holders, taken }
  })
}

/** An empty hostIP stands for every address of the node. */
function sharesAddress(holder: Json, claim: Json, charge: Charge): boolean {
  const address = stringAt(claim, 'hostIP')
  if (address === '') return true
  const claims = listAt(holder, 'claims')
  charge(Math.ceil(claims.length / CLAIMS_PER_STEP))
  return claims.some(
    (held) =>
      child(held, 'hostPort') === child(claim, 'hostPort') &&
      child(held, 'protocol') === child(claim, 'protocol') &&
      ['', address].includes(stringAt(held, 'hostIP')),
  )
}

/** Gives the nodes of a workload: the same list for all that are placed alike. */
function placer(nodes: readonly Json[], charge: Charge): (workload: Json) => readonly Json[] {
  const byPlacement = new Map<string, readonly Json[]>()
  return (workload) => {
    const key = JSON.stringify([isDaemonSet(workload), objectAt(workload, 'placement')], withoutBigInts)
    charge(Math.ceil(key.length / CHARACTERS_PER_STEP))
    const usable =
      byPlacement.get(key) ?? candidatesFor(workload, nodes, charge).filter((node) => canRunOn(workload, node, charge))
    byPlacement.set(key, usable)
    return usable
  }
}

/** A CEL integer beyond 2^53 is a bigint, which JSON cannot write. */
function withoutBigInts(_key: string, value: unknown): unknown {
  return typeof value === 'bigint' ? String(value) : value
}

/** The nodes that have the name or the labels that a workload asks for. */
function candidatesFor(workload: Json, nodes: readonly Json[], charge: Charge): readonly Json[] {
  const placement = objectAt(workload, 'placement')
  const name = stringAt(placement, 'nodeName')
  if (name !== '') return [nodesByName(nodes).get(name) ?? null]
  const matchLabels = objectAt(placement, 'nodeSelector')
  const selectors = listAt(placement, ...REQUIRED_TERMS).map((term) => ({
    matchLabels,
    matchExpressions: listAt(term, 'matchExpressions'),
  }))
  return searchByLabel(nodes).selectedBy(selectors.length > 0 ? selectors : [{ matchLabels }], charge)
}

function canRunOn(workload: Json, node: Json, charge: Charge): boolean {
  if (!isJsonObject(node)) return false
  const placement = objectAt(workload, 'placement')
  const terms = listAt(placement, ...REQUIRED_TERMS).length
  charge(1 + terms + listAt(node, 'spec', 'taints').length * (1 + listAt(placement, 'tolerations').length))
  const obstacle = nodeObstacle(placement, node)
  return obstacle === '' || (obstacle === 'cordon' && isDaemonSet(workload))
}
