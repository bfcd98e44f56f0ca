import type { Policy, Rule } from '../policy/policy-set.js'

// Weaker matches than this share of the best are only words in common.
const SHARE_OF_BEST = 0.6
// A pasted line must share a phrase of this many words, unless all of its keywords are found.
const PHRASE_WORDS = 3
// A shorter word is the start of too many others.
const MIN_PREFIX = 4
// These say that something is wrong, but not what.
const FILLERS = new Set(
  wordsOf("a an the my is are does doesn't isn't won't no not never why work works working broken problem"),
)

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
}

function phrasesOf(words: readonly string[], length: number): Set<string> {
  return new Set(words.slice(length - 1).map((_, start) => words.slice(start, start + length).join(' ')))
}

/** A quoted log line may have only two words of its own, as in "unknown flag: --...". */
function quotedOpenings(symptom: string): string[] {
  const quotes = symptom.split('"').filter((_, position) => position % 2 === 1)
  return quotes.map((quote) => wordsOf(quote.split('...')[0] ?? '').join(' '))
}

export function likestFirst(texts: readonly string[], line: string): string[] {
  const asked = new Set(wordsOf(line))
  const shared = (text: string): number => new Set(wordsOf(text).filter((word) => asked.has(word))).size
  return texts.toSorted((a, b) => shared(b) - shared(a))
}

function termsOf(words: readonly string[]): Set<string> {
  return new Set([...words, ...phrasesOf(words, 2)])
}

function stemOf(word: string): string {
  return word.replace(/(?<=.{3})(ing|e[ds]?|s)$/, '')
}

/** Finds a word in any form: `issued` as "issues", `cert` as "certificate", `timeout` as "timed out". */
function mentionsIn(text: string): (word: string) => boolean {
  const words = wordsOf(text)
  const compounds = words.slice(1).map((next, position) => (words[position] ?? '').replace(/(?<=e)[ds]$/, '') + next)
  const stems = new Set([...words, ...compounds].map(stemOf))
  return (word) => stems.has(stemOf(word)) || (word.length >= MIN_PREFIX && words.some((one) => one.startsWith(word)))
}

/** One way to find a policy: a form of a symptom, a quote in its description, or just its name and summary. */
interface Clue {
  readonly policy: Policy
  readonly rule?: Rule
  readonly text: string
}

/** Each form stands alone, or a rule with twenty of them would have every word. */
function cluesTo(policy: Policy): Clue[] {
  return [
    ...policy.rules.flatMap((rule) => (rule.formsOf?.('symptom') ?? []).map((text) => ({ policy, rule, text }))),
    ...['', ...(policy.description.match(/"[^"]+"/g) ?? [])].map((text) => ({ policy, text })),
  ]
}

export interface Match {
  readonly policy: Policy
  /** Those whose symptom matches, best first. None if only the policy's own words do. */
  readonly rules: readonly Rule[]
}

/** The policies that fit a pasted line or a few words, best first. Rare words and pairs weigh most. */
export function searchPolicies(line: string, policies: readonly Policy[]): Match[] {
  const clues = policies.flatMap(cluesTo).map((clue) => ({ ...clue, terms: termsOf(wordsOf(clue.text)) }))
  const asked = wordsOf(line)
  const keywords = asked.filter((word) => !FILLERS.has(word))
  const askedPhrases = [...phrasesOf(asked, PHRASE_WORDS), ...phrasesOf(asked, 2)]
  const weights = [...termsOf(asked)].map((term) => {
    const holders = new Set(clues.filter(({ terms }) => terms.has(term)).map(({ policy }) => policy)).size
    return { term, weight: Math.log(1 + policies.length / Math.max(holders, 1)) }
  })

  const matches = clues.flatMap(({ policy, rule, text, terms }) => {
    const [inText, inName, inSummary] = [mentionsIn(text), mentionsIn(policy.name), mentionsIn(policy.summary)]
    const isAbout = (word: string): boolean => inText(word) || inName(word) || inSummary(word)
    const hasAll = keywords.length > 0 && keywords.every(isAbout) && (text === '' || keywords.some(inText))
    const phrases = new Set([...phrasesOf(wordsOf(text), PHRASE_WORDS), ...quotedOpenings(text)])
    const isExact = askedPhrases.some((one) => phrases.has(one)) || asked.every((word) => terms.has(word))
    if (!isExact && !hasAll) return []
    // A loose match earns nothing for pairs of words, so it gives way to a line that is quoted exactly.
    const found = weights.filter(({ term }) => (isExact ? terms.has(term) : keywords.includes(term)))
    const opensText = wordsOf(text)[0] === asked[0]
    const places = [inName, inSummary, inText].filter((mentions) => keywords.every(mentions))
    const prominence = places.length + Number(places.includes(inName)) + Number(opensText)
    const score = found.reduce((sum, { weight }) => sum + weight, 0)
    return { policy, rule, score, prominence: hasAll ? prominence : 0, isVerbatim: text.includes(line) }
  })
  const best = Math.max(...matches.map(({ score }) => score))
  const close = matches.filter(({ score }) => score > 0 && score >= best * SHARE_OF_BEST)
  // Among equals come first: a policy that is named for the words or leads with them, the line's own spelling, a rule
  // with no other symptom, and the policy with most ways to it.
  const forms = (rule: Rule | undefined): number => clues.filter((one) => one.rule === rule).length
  const ways = (policy: Policy): number => close.filter((one) => one.policy === policy).length
  const ranked = close.toSorted(
    (a, b) =>
      b.score - a.score ||
      b.prominence - a.prominence ||
      Number(b.isVerbatim) - Number(a.isVerbatim) ||
      forms(a.rule) - forms(b.rule) ||
      ways(b.policy) - ways(a.policy),
  )
  return [...new Set(ranked.map(({ policy }) => policy))].map((policy) => ({
    policy,
    rules: [...new Set(ranked.flatMap((one) => (one.policy === policy ? (one.rule ?? []) : [])))],
  }))
}
