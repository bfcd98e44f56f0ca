import { chargeTo, spend, spendOnText } from '../../cel/meter.js'
import { bool, dyn, listOf, mapOf, recordOf, string } from '../../cel/types.js'
import { child, stringAt, type Json } from '../../kube/object.js'
import { handoversBetween, stemOf, stemsOf } from '../../routing/handovers.js'
import { isRewritten, locationKey, shadows } from '../../routing/path-rules.js'
import type { Builtin } from './builtin.js'

function pathRuleOf(location: Json): { path: string; exact: boolean } {
  return { path: stringAt(location, 'path'), exact: child(location, 'exact') === true }
}

export const pathBuiltins: readonly Builtin[] = [
  {
    name: 'pathKey',
    usage: 'pathKey(location) -> string',
    summary: "A key that is equal for two of an Ingress's paths `{host, path, exact}` of which only the older is used.",
    parameters: [mapOf(dyn)],
    returns: string,
    run(args, meter) {
      const [location] = args as [Json]
      const key = locationKey(pathRuleOf(location), stringAt(location, 'host'))
      spendOnText(meter, key.length)
      return key
    },
  },
  {
    name: 'pathIsRewritten',
    usage: 'pathIsRewritten(location, target) -> bool',
    summary: 'Whether a rewrite-target changes such a path, and so makes every path of its host a regular expression.',
    parameters: [mapOf(dyn), string],
    returns: bool,
    run: ([location, target]) => isRewritten(pathRuleOf(location as Json), target as string),
  },
  {
    name: 'pathShadows',
    usage: 'pathShadows(pattern, path) -> bool',
    summary:
      'Whether, on such a host, one path is tried before another and matches it. False where `pcreFinds` cannot tell.',
    parameters: [string, string],
    returns: bool,
    run: (args, meter) => shadows(...(args as [string, string]), meter),
  },
  {
    name: 'pathStem',
    usage: 'pathStem(path) -> string',
    summary:
      "A path without a last slash, or a pattern without an ending that takes all below it. That of `/` is `''`.",
    parameters: [string],
    returns: string,
    run([path], meter) {
      spend(meter, (path as string).length)
      return stemOf(path as string)
    },
  },
  {
    name: 'pathStems',
    usage: 'pathStems(path) -> list of string',
    summary: 'The stem of a path, and those of all the paths above it.',
    parameters: [string],
    returns: listOf(string),
    run: ([path], meter) => stemsOf(path as string, chargeTo(meter)),
  },
  {
    name: 'pathHandovers',
    usage: 'pathHandovers(before, after) -> list of {from, to, isSamePath}',
    summary:
      'The pairs of paths, one of each list of `{path, exact}`, that win some same request. A pattern counts by its ' +
      'text. A path that `isPartial` leaves some requests to the next.',
    parameters: [listOf(dyn), listOf(dyn)],
    returns: listOf(recordOf('Handover', { from: dyn, to: dyn, isSamePath: bool })),
    run: (args, meter) => handoversBetween(...(args as [readonly Json[], readonly Json[]]), chargeTo(meter)),
  },
]
