import type { Meter } from '../cel/meter.js'
import { dynamicRegex, Regex } from '../cel/regex.js'
import { matchAt } from '../cel/regex-cost.js'

/** What can be said for certain of a Perl-compatible pattern, such as an ImplementationSpecific path, without PCRE. */
export interface PatternOutline {
  /** The number of capture groups. Where the syntax is beyond this reader, the most there can be. */
  readonly groups: number
  /** Why PCRE refuses it. Empty proves nothing. */
  readonly problem: string
  /** The look-aheads that are not inside another; `end` is just past the closing parenthesis. */
  readonly lookAheads: readonly { readonly start: number; readonly end: number }[]
}

// Quoting, control characters, braced escapes, verbs, POSIX classes, and any `(?` but the plain forms of group.
const BEYOND_THIS_READER = /\\[QEc]|\\[a-zA-Z]\{|\(\*[A-Za-z:]|\[[:.=]|\(\?(?![:=!>]|<[=!]|P?<\w+>|i[:)])/
// No real path is near this long. Counted repeats, which would soon use up a rule's budget, are left out too.
export const MAX_SEARCHED_PATTERN = 1000
const COUNTED_REPEAT = /\{\d/

const GROUP_OPENING = /\((\?([:=!>]|<[=!]|P?<\w+>|i[:)]))?/y
const CHARACTER_CLASS = /\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\\[^]|[^\]\\])*\]/y
const QUANTIFIER = /(?:[*+?]|\{(\d+)(?:,(\d*))?\})[+?]?/y

export function outlinePattern(pattern: string): PatternOutline {
  if (BEYOND_THIS_READER.test(pattern)) return { groups: pattern.split('(').length - 1, problem: '', lookAheads: [] }

  const open: { start: number; looksAhead: boolean }[] = []
  const lookAheads: { start: number; end: number }[] = []
  let groups = 0
  let openLookAheads = 0
  let repeatable = false
  const outline = (problem: string): PatternOutline => ({ groups, problem, lookAheads })

  for (let at = 0; at < pattern.length;) {
    const character = pattern.charAt(at)
    const quantifier = '*+?{'.includes(character) ? matchAt(QUANTIFIER, pattern, at) : null
    let length = 1
    if (quantifier !== null) {
      const [text, least, most] = quantifier
      if (most && Number(most) < Number(least)) return outline(`the numbers in ${text} are out of order`)
      // Releases of PCRE differ on what may stand before and after a count in braces.
      if (!repeatable && least === undefined) return outline(`the ${character} at offset ${at} has nothing to repeat`)
      repeatable = least !== undefined
      length = text.length
    } else if (character === '(') {
      const opening = matchAt(GROUP_OPENING, pattern, at)?.[0] ?? character
      const looksAhead = opening === '(?=' || opening === '(?!'
      if (opening === '(' || (opening.includes('<') && opening.endsWith('>'))) groups++
      if (looksAhead) openLookAheads++
      if (opening !== '(?i)') open.push({ start: at, looksAhead })
      repeatable = opening === '(?i)'
      length = opening.length
    } else if (character === ')') {
      const group = open.pop()
      if (group === undefined) return outline(`the ) at offset ${at} closes nothing`)
      if (group.looksAhead && --openLookAheads === 0) lookAheads.push({ start: group.start, end: at + 1 })
      repeatable = true
    } else {
      if (character === '[') length = matchAt(CHARACTER_CLASS, pattern, at)?.[0].length ?? 0
      if (length === 0) return outline(`the [ at offset ${at} is never closed`)
      if (character === '\\') length = 2
      if (at + length > pattern.length) return outline('it ends in a backslash')
      repeatable = character !== '|'
    }
    at += length
  }
  const unclosed = open.at(-1)
  return outline(unclosed === undefined ? '' : `the ( at offset ${unclosed.start} is never closed`)
}

/**
 * Whether the pattern is found in the text, or undefined where only backtracking could tell. RE2 has no look-aheads,
 * but one whose body occurs nowhere in the text has the same outcome at every position.
 */
export function searchPattern(pattern: string, text: string, meter: Meter): boolean | undefined {
  if (pattern.length > MAX_SEARCHED_PATTERN || COUNTED_REPEAT.test(pattern)) return undefined
  const flags = pattern.startsWith('(?i)') ? '(?i)' : ''
  let plain = ''
  let copied = 0
  for (const { start, end } of outlinePattern(pattern).lookAheads) {
    const body = pattern.slice(start + '(?='.length, end - 1)
    if (searchWithRe2(flags + body, text, meter) !== false) return undefined
    plain += pattern.slice(copied, start) + (pattern.startsWith('(?!', start) ? '(?:)' : '(?:\\b\\B)')
    copied = end
  }
  return searchWithRe2(plain + pattern.slice(copied), text, meter)
}

function searchWithRe2(pattern: string, text: string, meter: Meter): boolean | undefined {
  const regex = dynamicRegex(pattern, meter)
  const found = regex instanceof Regex ? regex.test(text, meter) : undefined
  return typeof found === 'boolean' ? found : undefined
}
