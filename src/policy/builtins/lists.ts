import { spend } from '../../cel/meter.js'
import { bool, dyn, int, listOf, mapOf, string } from '../../cel/types.js'
import { EvaluationError, Unknown, type Value } from '../../cel/values.js'
import { groupBy } from '../../kube/group-by.js'
import type { Builtin } from './builtin.js'

/** How the reason starts when a rule is skipped for a limit, and not for want of cluster state. */
export const OVER_LIMIT = 'there are more than'

export const listBuiltins: readonly Builtin[] = [
  {
    name: 'atMost',
    usage: 'atMost(list, limit, what) -> list',
    summary:
      'The list, or unknown if it is longer than the limit. A rule that needs it is then skipped, with a reason that ' +
      'names `what`. Filter first, and use this in place of cutting a list short.',
    parameters: [listOf(dyn), int, string],
    returns: ([list = dyn]) => list,
    run(args) {
      const [list, limit, what] = args as [readonly Value[], number, string]
      return list.length <= limit ? list : new Unknown(`${OVER_LIMIT} ${limit} ${what}`)
    },
  },
  {
    name: 'grouped',
    usage: 'grouped(items, keys) -> map of lists',
    summary: 'A map from each key to its items, in their order. `keys` has one string for each item.',
    parameters: [listOf(dyn), listOf(string)],
    returns: ([items = dyn]) => mapOf(items),
    run(args, meter) {
      const [items, keys] = args as [readonly Value[], readonly Value[]]
      spend(meter, items.length)
      if (keys.length !== items.length || !keys.every((key) => typeof key === 'string')) {
        return new EvaluationError('grouped takes one string as a key for each item')
      }
      const positions = groupBy([...items.keys()], (position) => keys[position] as string)
      return Object.fromEntries([...positions].map(([key, ofKey]) => [key, ofKey.map((at) => items[at] as Value)]))
    },
  },
  {
    name: 'setOf',
    usage: 'setOf(names) -> map',
    summary: 'A map with the names as its keys, in which `in` finds one at once, however many there are.',
    parameters: [listOf(string)],
    returns: mapOf(bool),
    run(args, meter) {
      const [names] = args as [readonly Value[]]
      spend(meter, names.length)
      if (!names.every((name) => typeof name === 'string')) return new EvaluationError('setOf takes strings')
      return Object.fromEntries(names.map((name) => [name, true]))
    },
  },
]
