// Runs the regular expressions of routing rules. JavaScript's engine backtracks as PCRE does, so it can tell what a
// look-ahead or a capture group gives, which RE2 cannot. Only commands use it: a review never runs such a pattern.
import { runInNewContext } from 'node:vm'

// A pattern that needs longer would also stall the proxy.
const TIME_LIMIT_MS = 250
// Within these, backtracking takes at most milliseconds, and needs no timer.
const TAME = { repeats: 3, choices: 8, textLength: 128 }

// Escapes and classes that JavaScript reads without complaint, but as something else.
const OTHER_DIALECT = /(?<!\\)(?:\\\\)*\\[^\Wdswb\d_]|\[:|\[\^?\]/i

/** The groups of a match, with the whole match first; null for no match; undefined where it cannot be told. */
export type Match = readonly (string | undefined)[] | null | undefined

const compiled = new Map<string, RegExp | undefined>()

/** A pattern may start with `(?i)`. */
export function matchPattern(pattern: string, text: string): Match {
  if (!compiled.has(pattern)) compiled.set(pattern, compile(pattern))
  const regex = compiled.get(pattern)
  if (regex === undefined) return undefined
  if (isTame(pattern) && text.length <= TAME.textLength) return regex.exec(text)
  try {
    return runInNewContext('regex.exec(text)', { regex, text }, { timeout: TIME_LIMIT_MS }) as Match
  } catch {
    compiled.set(pattern, undefined)
    return undefined
  }
}

function compile(pattern: string): RegExp | undefined {
  const ignoresCase = pattern.startsWith('(?i)')
  const source = (ignoresCase ? pattern.replaceAll('(?i)', '') : pattern).replaceAll('(?P<', '(?<')
  try {
    return OTHER_DIALECT.test(source) ? undefined : new RegExp(source, ignoresCase ? 'i' : '')
  } catch {
    return undefined
  }
}

function isTame(pattern: string): boolean {
  const count = (characters: RegExp): number => pattern.match(characters)?.length ?? 0
  return !/\)[*+{]/.test(pattern) && count(/[*+{]/g) <= TAME.repeats && count(/[?|]/g) <= TAME.choices
}

/** Whether a path is a prefix, or lies below it. A slash at the prefix's end does not count. */
export function isBelow(path: string, prefix: string): boolean {
  const stem = withoutLastSlash(prefix)
  return path === stem || path.startsWith(`${stem}/`)
}

export function withoutLastSlash(path: string): string {
  return path.endsWith('/') ? path.slice(0, -1) : path
}

/** What stands before the first sign of a glob or a regular expression. */
export function plainStartOf(path: string): string {
  return path.replace(/(\.?[*+?]|[([{\\|^$]).*/s, '')
}

/** Why a plain path does not take a request's, if a reader might expect it to; else ''. */
export function nearMiss(rulePath: string, path: string, isExact: boolean): string {
  const stem = withoutLastSlash(rulePath)
  if (plainStartOf(rulePath) !== rulePath) {
    return path.startsWith(withoutLastSlash(plainStartOf(rulePath))) ? 'it is taken literally, not as a pattern' : ''
  }
  if (!path.startsWith(stem)) return path.toLowerCase().startsWith(stem.toLowerCase()) ? 'its case differs' : ''
  return isExact ? 'it is Exact' : 'a prefix matches only whole segments'
}
