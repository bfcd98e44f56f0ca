import { spend, type Meter } from '../../cel/meter.js'
import { bool, dyn, listOf, mapOf, optionalOf, string } from '../../cel/types.js'
import { Optional } from '../../cel/values.js'
import { contains, overlaps, parseAddressRange, type AddressRange } from '../../kube/address-range.js'
import { nodeObstacle, untoleratedTaints } from '../../kube/node-eligibility.js'
import { isJsonList, isJsonObject, listAt, objectAt, type Json, type JsonObject } from '../../kube/object.js'
import { parseSelector } from '../../kube/selector-text.js'
import { hasLabels, matchesSelector } from '../../kube/selector.js'
import type { Builtin } from './builtin.js'
import { mapKeys } from '../../cel/maps.js'

// Parsing two addresses takes about as long as this many steps.
const STEPS_PER_ADDRESS_PAIR = 50

/** One step for the value, and one for each part at any depth. Listing a map's keys pays for its parts. */
function spendOnParts(meter: Meter, value: Json | undefined, ownSteps = 1): void {
  spend(meter, ownSteps)
  if (isJsonList(value)) for (const item of value) spendOnParts(meter, item)
  if (isJsonObject(value)) for (const key of mapKeys(value, meter)) spendOnParts(meter, value[key as string], 0)
}

function spendOnNode(meter: Meter, podSpec: JsonObject, node: JsonObject): void {
  spendOnParts(meter, podSpec.nodeSelector)
  spendOnParts(meter, objectAt(podSpec, 'affinity').nodeAffinity)
  spend(meter, listAt(node, 'spec', 'taints').length * (1 + listAt(podSpec, 'tolerations').length))
}

function addressTest(test: (a: AddressRange, b: AddressRange) => boolean): Builtin['run'] {
  return (args, meter) => {
    spend(meter, STEPS_PER_ADDRESS_PAIR)
    const [a, b] = (args as readonly string[]).map(parseAddressRange)
    return a !== undefined && b !== undefined && test(a, b)
  }
}

export const selectionBuiltins: readonly Builtin[] = [
  {
    name: 'hasLabels',
    usage: 'hasLabels(labels, wanted) -> bool',
    summary: "Whether the labels hold every pair of a plain selector, such as a Service's.",
    parameters: [mapOf(dyn), mapOf(dyn)],
    returns: bool,
    run(args, meter) {
      const [labels, wanted] = args as [JsonObject, JsonObject]
      spendOnParts(meter, wanted)
      return hasLabels(labels, wanted)
    },
  },
  {
    name: 'matchesSelector',
    usage: 'matchesSelector(selector, labels) -> bool',
    summary: 'Whether a selector with `matchLabels` and `matchExpressions` selects the labels. An empty one does.',
    parameters: [mapOf(dyn), mapOf(dyn)],
    returns: bool,
    run(args, meter) {
      const [selector, labels] = args as [JsonObject, JsonObject]
      spendOnParts(meter, selector)
      return matchesSelector(selector, labels)
    },
  },
  {
    name: 'matchesSelectorText',
    usage: 'matchesSelectorText(text, labels) -> optional bool',
    summary: 'The same for a selector written as `tier=web,env in (dev, test)`. No answer if the text is not one.',
    parameters: [string, mapOf(dyn)],
    returns: optionalOf(bool),
    run(args, meter) {
      const [text, labels] = args as [string, JsonObject]
      spend(meter, text.length)
      const selector = parseSelector(text)
      return selector === undefined ? Optional.none : new Optional(matchesSelector(selector, labels))
    },
  },
  {
    name: 'nodeObstacle',
    usage: 'nodeObstacle(podSpec, node) -> string',
    summary:
      'What keeps a pod off a Node: `nodeName`, `nodeSelector`, `affinity`, `taint`, `cordon`, or empty for nothing. ' +
      'Taints that pass by themselves, such as not-ready, do not count; nor do resources, ports or other pods.',
    parameters: [mapOf(dyn), mapOf(dyn)],
    returns: string,
    run(args, meter) {
      const [podSpec, node] = args as [JsonObject, JsonObject]
      spendOnNode(meter, podSpec, node)
      return nodeObstacle(podSpec, node)
    },
  },
  {
    name: 'untoleratedTaints',
    usage: 'untoleratedTaints(podSpec, node) -> list of taints',
    summary: 'The taints for which `nodeObstacle` says `taint`.',
    parameters: [mapOf(dyn), mapOf(dyn)],
    returns: listOf(dyn),
    run(args, meter) {
      const [podSpec, node] = args as [JsonObject, JsonObject]
      spendOnNode(meter, podSpec, node)
      return untoleratedTaints(podSpec, node)
    },
  },
  {
    name: 'addressesOverlap',
    usage: 'addressesOverlap(a, b) -> bool',
    summary: 'Whether two IP addresses, CIDR blocks or `first-last` ranges share an address. False for any other text.',
    parameters: [string, string],
    returns: bool,
    run: addressTest(overlaps),
  },
  {
    name: 'addressesContain',
    usage: 'addressesContain(outer, inner) -> bool',
    summary: 'Whether the first of two such ranges holds all of the second.',
    parameters: [string, string],
    returns: bool,
    run: addressTest(contains),
  },
]
