import type { Policy, Rule } from '../policy/policy-set.js'

// Weaker matches than this share of the best are only words in common.
const SHARE_OF_BEST = 0.6
// A pasted line must share a phrase of this many words, unless all of its own words are in the symptom.
const PHRASE_WORDS = 3

/** Placeholders, and what a log line fills in for them, are not part of a symptom. */
export function withoutPlaceholders(symptom: string): string {
  return symptom.replace(/\$\{(?:[^{}]|\{[^{}]*\})*\}/g, '...')
}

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
  const shared = (text: string): number => wordsOf(text).filter((word) => asked.has(word)).length
  return texts.toSorted((a, b) => shared(b) - shared(a))
}

/** The rules whose symptom a pasted line most likely is, best first. Rare words and pairs of words weigh most. */
export function rulesWithSymptom(line: string, policies: readonly Policy[]): Rule[] {
  const termsOf = (words: readonly string[]): Set<string> => new Set([...words, ...phrasesOf(words, 2)])
  const candidates = policies
    .flatMap(({ rules }) => rules)
    .map((rule) => {
      const symptom = [withoutPlaceholders(rule.symptom), ...(rule.formsOf?.('symptom') ?? [])].join('\n')
      const words = wordsOf(symptom)
      return {
        rule,
        terms: termsOf(words),
        phrases: new Set([...phrasesOf(words, PHRASE_WORDS), ...quotedOpenings(symptom)]),
      }
    })
  const asked = wordsOf(line)
  const askedPhrases = [...phrasesOf(asked, PHRASE_WORDS), ...phrasesOf(asked, 2)]
  const weights = [...termsOf(asked)].map((term) => {
    const holders = candidates.filter(({ terms }) => terms.has(term)).length
    return { term, weight: Math.log(1 + candidates.length / Math.max(holders, 1)) }
  })

  const scored = candidates
    .filter(
      ({ terms, phrases }) => askedPhrases.some((one) => phrases.has(one)) || asked.every((word) => terms.has(word)),
    )
    .map(({ rule, terms }) => ({
      rule,
      score: weights.reduce((sum, one) => sum + (terms.has(one.term) ? one.weight : 0), 0),
    }))
    .sort((a, b) => b.score - a.score)
  const best = scored[0]?.score ?? 0
  return scored.filter(({ score }) => score > 0 && score >= best * SHARE_OF_BEST).map(({ rule }) => rule)
}
