// Runs the regular expressions of routing rules. JavaScript's engine backtracks as PCRE does, so it can tell what a
// look-ahead or a capture group gives, which RE2 cannot. Only commands use it: a review never runs such a pattern.
import { createContext, runInContext } from 'node:vm'

// A pattern that needs longer would also stall the proxy.
const TIME_LIMIT_MS = 250
// Within these, backtracking takes at most milliseconds, and needs no timer.
const TAME = { repeats: 3, choices: 8, textLength: 128 }

// Escapes and classes that JavaScript reads without complaint, but as something else.
const OTHER_DIALECT = /(?<!\\)(?:\\\\)*\\[^\Wdswb\d_]|\[:|\[\^?\]/i

/** The groups of a match, with the whole match first; null for no match; undefined where it cannot be told. */
export type Match = readonly (string | undefined)[] | null | undefined

type Compiled = { readonly regex: RegExp; readonly isTame: boolean }

const compiled = new Map<string, Compiled | undefined>()
const timed: { work?: () => unknown } = {}

/** A pattern may start with `(?i)`. */
export function matchPattern(pattern: string, text: string): Match {
  return run(pattern, text, (regex) => regex.exec(text))
}

/** Whether Go finds a pattern. It finds none that needs backtracking, since it cannot compile those. */
export function findsAsGo(pattern: string, text: string): boolean | undefined {
  if (needsBacktracking(pattern)) return false
  const found = matchPattern(pattern, text)
  return found === undefined ? undefined : found !== null
}

export function needsBacktracking(pattern: string): boolean {
  return /\(\?<?[=!]|\\[1-9]/.test(pattern)
}

/** Go's ReplaceAllString. A group's name runs on over letters and digits, so `$1x` gives nothing. */
export function replacedAsGo(pattern: string, text: string, replacement: string): string | undefined {
  const matches = run(pattern, text, (regex) => [...text.matchAll(new RegExp(regex, `${regex.flags}g`))])
  if (matches === undefined || needsBacktracking(pattern)) return undefined
  let [result, end] = ['', -1]
  for (const match of matches) {
    if (match[0] === '' && match.index === end) continue
    const valueOf = (name: string): string => (/^\d+$/.test(name) ? match[Number(name)] : match.groups?.[name]) ?? ''
    result += text.slice(Math.max(end, 0), match.index)
    result += replacement.replace(/\$(\w+|\{\w+\})/g, (_, name: string) => valueOf(name.replace(/[{}]/g, '')))
    end = match.index + match[0].length
  }
  return result + text.slice(Math.max(end, 0))
}

function run<Answer>(pattern: string, text: string, work: (regex: RegExp) => Answer): Answer | undefined {
  if (!compiled.has(pattern)) compiled.set(pattern, compile(pattern))
  const found = compiled.get(pattern)
  if (found === undefined) return undefined
  if (found.isTame && text.length <= TAME.textLength) return work(found.regex)
  try {
    timed.work = () => work(found.regex)
    return runInContext('work()', createContext(timed), { timeout: TIME_LIMIT_MS }) as Answer
  } catch {
    compiled.set(pattern, undefined)
    return undefined
  }
}

function compile(pattern: string): Compiled | undefined {
  const ignoresCase = pattern.startsWith('(?i)')
  const source = (ignoresCase ? pattern.replaceAll('(?i)', '') : pattern).replaceAll('(?P<', '(?<')
  try {
    const regex = new RegExp(source, ignoresCase ? 'i' : '')
    return OTHER_DIALECT.test(source) ? undefined : { regex, isTame: isTame(pattern) }
  } catch {
    return undefined
  }
}

function isTame(pattern: string): boolean {
  const count = (characters: RegExp): number => pattern.match(characters)?.length ?? 0
  return !/\)[*+{]/.test(pattern) && count(/[*+{]/g) <= TAME.repeats && count(/[?|]/g) <= TAME.choices
}
