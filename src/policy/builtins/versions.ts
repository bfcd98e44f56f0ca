import { spend, type Meter } from '../../cel/meter.js'
import { bool, dyn, mapOf, optionalOf, string } from '../../cel/types.js'
import { EvaluationError, optionalValue, type StringMap, type Value } from '../../cel/values.js'
import { remembered } from '../../kube/remembered.js'
import { inRange, parseRange, parseVersion, releaseIn } from '../../kube/version.js'
import type { Builtin } from './builtin.js'

// Parsing a range takes about as long as this many steps.
const STEPS_PER_RANGE = 10

// The bundled tables have about a hundred, and a controller's review asks for most of them.
const rangeOf = remembered(parseRange, 1000)

/** The first of the ranges that holds the version. */
function findRange(text: string, ranges: readonly Value[], meter: Meter): string | undefined | EvaluationError {
  spend(meter, ranges.length * STEPS_PER_RANGE)
  const version = parseVersion(text)
  for (const written of ranges) {
    const range = typeof written === 'string' ? rangeOf(written) : undefined
    if (typeof written !== 'string' || range === undefined) {
      const shown = typeof written === 'string' ? `"${written}"` : 'A value that is no string'
      return new EvaluationError(`${shown} is not a version range such as "1.2.0..1.4.1", "1.22.." or "..1.21"`)
    }
    if (version !== undefined && inRange(version, range)) return written
  }
  return undefined
}

export const versionBuiltins: readonly Builtin[] = [
  {
    name: 'inVersions',
    usage: 'inVersions(version, ranges) -> bool',
    summary:
      'Whether a version is in a range (`a..b`, `a..`, `..b` or `a`) or in any of a list of them. Bounds are ' +
      'inclusive, and `..1.21` holds 1.21.14. False for a text that is no version, such as an empty one.',
    parameters: [string, dyn],
    returns: bool,
    run(args, meter) {
      const [version, ranges] = args as [string, Value]
      const found = findRange(version, Array.isArray(ranges) ? (ranges as Value[]) : [ranges], meter)
      return found instanceof EvaluationError ? found : found !== undefined
    },
  },
  {
    name: 'forVersion',
    usage: 'forVersion(version, table) -> optional',
    summary: 'The entry for a version in a map whose keys are ranges that do not overlap.',
    parameters: [string, mapOf(dyn)],
    returns: optionalOf(dyn),
    run(args, meter) {
      const [version, table] = args as [string, StringMap]
      const found = findRange(version, Object.keys(table), meter)
      if (found instanceof EvaluationError) return found
      return optionalValue(found === undefined ? undefined : table[found])
    },
  },
  {
    name: 'releaseIn',
    usage: 'releaseIn(text) -> string',
    summary: 'The first `major.minor.patch` in a text such as an image tag; empty if there is none.',
    parameters: [string],
    returns: string,
    run(args, meter) {
      const [text] = args as [string]
      spend(meter, text.length)
      return releaseIn(text)
    },
  },
]
