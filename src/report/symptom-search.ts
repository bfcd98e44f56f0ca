import type { Policy, Rule } from '../policy/policy-set.js'

// Weaker matches than this share of the best are only words in common.
const SHARE_OF_BEST = 0.6
// A pasted line must share a phrase of this many words, unless all of its own words are in the symptom.
const PHRASE_WORDS = 3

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

/** The rules whose symptom a pasted line most likely is, best first. Rare words and pairs of words weigh most. */
export function rulesWithSymptom(line: string, policies: readonly Policy[]): Rule[] {
  // Each form stands alone, or a rule with twenty of them would have every word.
  const symptoms = policies
    .flatMap(({ rules }) => rules)
    .flatMap((rule) => (rule.formsOf?.('symptom') ?? []).map((text) => ({ rule, text, terms: termsOf(wordsOf(text)) })))
  const asked = wordsOf(line)
  const askedPhrases = [...phrasesOf(asked, PHRASE_WORDS), ...phrasesOf(asked, 2)]
  const weights = [...termsOf(asked)].map((term) => {
    const holders = new Set(symptoms.filter(({ terms }) => terms.has(term)).map(({ rule }) => rule.policy)).size
    return { term, weight: Math.log(1 + policies.length / Math.max(holders, 1)) }
  })

  const matches = symptoms
    .filter(({ text, terms }) => {
      const phrases = new Set([...phrasesOf(wordsOf(text), PHRASE_WORDS), ...quotedOpenings(text)])
      return askedPhrases.some((one) => phrases.has(one)) || asked.every((word) => terms.has(word))
    })
    .map(({ rule, text, terms }) => ({
      rule,
      score: weights.reduce((sum, one) => sum + (terms.has(one.term) ? one.weight : 0), 0),
      isVerbatim: text.includes(line),
    }))
  const best = Math.max(...matches.map(({ score }) => score))
  const close = matches.filter(({ score }) => score > 0 && score >= best * SHARE_OF_BEST)
  // Among equals come first: the line's own spelling, a rule with no other symptom, and the policy with most ways to it.
  const forms = (rule: Rule): number => symptoms.filter((one) => one.rule === rule).length
  const ways = ({ policy }: Rule): number => close.filter(({ rule }) => rule.policy === policy).length
  const ranked = close.toSorted(
    (a, b) =>
      b.score - a.score ||
      Number(b.isVerbatim) - Number(a.isVerbatim) ||
      forms(a.rule) - forms(b.rule) ||
      ways(b.rule) - ways(a.rule),
  )
  return [...new Set(ranked.map(({ rule }) => rule))]
}
