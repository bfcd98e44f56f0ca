import { spend, type Meter } from '../../cel/meter.js'
import { didYouMean, nearest } from '../../cel/nearest.js'
import { dynamicRegex, Regex } from '../../cel/regex.js'
import { bool, int, listOf, optionalOf, recordOf, string } from '../../cel/types.js'
import { optionalValue, type Value } from '../../cel/values.js'
import { MAX_SEARCHED_PATTERN, outlinePattern, searchPattern } from '../../kube/pcre.js'
import type { Builtin } from './builtin.js'

// An edit distance between two names of usual length takes about as long as this many steps.
const STEPS_PER_CANDIDATE = 10

function nameAndCandidates(args: readonly Value[], meter: Meter): [string, string[]] {
  const [name, candidates] = args as [string, readonly Value[]]
  spend(meter, candidates.length * STEPS_PER_CANDIDATE)
  return [name, candidates.filter((candidate) => typeof candidate === 'string')]
}

export const textBuiltins: readonly Builtin[] = [
  {
    name: 'nearest',
    usage: 'nearest(name, candidates) -> optional string',
    summary: 'The candidate that the name is most likely a slip for, if one is close.',
    parameters: [string, listOf(string)],
    returns: optionalOf(string),
    run: (args, meter) => optionalValue(nearest(...nameAndCandidates(args, meter))),
  },
  {
    name: 'didYouMean',
    usage: 'didYouMean(name, candidates) -> string',
    summary: 'A space and the sentence `Did you mean "x"?`, to end a message with; empty if no candidate is close.',
    parameters: [string, listOf(string)],
    returns: string,
    run: (args, meter) => didYouMean(...nameAndCandidates(args, meter)),
  },
  {
    name: 'pcre',
    usage: 'pcre(pattern) -> {groups, problem}',
    summary:
      'The most capture groups that a Perl-compatible pattern can have, and why PCRE is certain to refuse it. ' +
      'An empty `problem` does not prove the pattern valid.',
    parameters: [string],
    returns: recordOf('Pattern', { groups: int, problem: string }),
    run(args, meter) {
      const [pattern] = args as [string]
      spend(meter, pattern.length)
      const { groups, problem } = outlinePattern(pattern)
      return { groups, problem }
    },
  },
  {
    name: 'isRe2',
    usage: 'isRe2(pattern) -> bool',
    summary: 'Whether `matches` would take a pattern, as a proxy that uses RE2 does.',
    parameters: [string],
    returns: bool,
    run: ([pattern], meter) => dynamicRegex(pattern as string, meter) instanceof Regex,
  },
  {
    name: 'pcreFinds',
    usage: 'pcreFinds(pattern, text) -> optional bool',
    summary:
      'Whether a Perl-compatible pattern is found in the text. Unlike `matches` it fails only for want of budget: there is no answer ' +
      `for a pattern that is invalid, needs backtracking, has a counted repeat or is over ${MAX_SEARCHED_PATTERN} characters.`,
    parameters: [string, string],
    returns: optionalOf(bool),
    run(args, meter) {
      const [pattern, text] = args as [string, string]
      return optionalValue(searchPattern(pattern, text, meter))
    },
  },
]
