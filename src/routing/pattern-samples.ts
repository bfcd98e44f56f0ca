// Texts that a regular expression matches, so that a request can be made for a rule that has one.
import { matchPattern } from './patterns.js'

// Enough for each choice of a path's usual groups. Beyond them, later choices are left out.
const MAX_SAMPLES = 12
const MAX_LENGTH = 1024
const TOKEN = /\(\?(?:<?[=!]|P?<\w+>|[a-z]*[:)]|>)|\[\^?\]?(?:\\.|[^\]\\])*\]|\\.|(?:[*+?]|\{\d+(?:,\d*)?\})[+?]?|./gs
// Those that a class is tried with, the most ordinary first.
const CHARACTERS = Array.from('x1X/-_.abcdefghijklmnopqrstuvwyz023456789ABCDEFGHIJKLMNOPQRSTUVWYZ~,:;=@+')

/** They are guessed from its syntax, and each is then tried. None means that it is beyond this reader. */
export function samplesOf(pattern: string): string[] {
  const tokens = pattern.length > MAX_LENGTH ? [] : (pattern.match(TOKEN) ?? []).reverse()
  return [...new Set(choicesIn(tokens))].filter((text) => matchPattern(pattern, text))
}

/** It takes tokens from the list's end, up to the end of the group. */
function choicesIn(tokens: string[]): string[] {
  const finished: string[] = []
  let texts = ['']
  for (let token = tokens.pop(); token !== undefined && token !== ')'; token = tokens.pop()) {
    if (token === '|') {
      finished.push(...texts)
      texts = ['']
      continue
    }
    const part = repeated(textsOf(token, tokens), tokens)
    // Each choice is tried once, beside the first of the others.
    const [first = ''] = texts
    texts = [...texts.map((text) => text + (part[0] ?? '')), ...part.slice(1).map((more) => first + more)]
    texts = texts.slice(0, MAX_SAMPLES).map((text) => text.slice(0, MAX_LENGTH))
  }
  return [...finished, ...texts]
}

function textsOf(token: string, rest: string[]): string[] {
  if (['^', '$', '\\b'].includes(token) || /^\(\?[a-z]*\)$/.test(token)) return ['']
  if (token.startsWith('(')) {
    const inside = choicesIn(rest)
    return /[=!]$/.test(token) ? [''] : inside
  }
  if (/^(\.|\[.+|\\[a-zA-Z])$/s.test(token)) return [CHARACTERS.find((one) => matchPattern(token, one)) ?? '']
  return [token.slice(-1)]
}

function repeated(texts: readonly string[], rest: string[]): readonly string[] {
  const [quantifier, count] = /^(?:[*+?]|\{(\d+).*\})/.exec(rest.at(-1) ?? '') ?? []
  if (quantifier === undefined) return texts
  rest.pop()
  const least = quantifier === '+' ? 1 : Math.min(Number(count ?? 0), MAX_LENGTH)
  // What may be left out is also tried as two segments, which tells a rewrite's captures apart.
  const deeper = quantifier === '*' ? texts.map((text) => `${text}/${text}`) : []
  if (least > 0) return texts.map((text) => text.repeat(least))
  return quantifier === '*' ? ['', ...texts, ...deeper] : [...texts, '']
}
