// What an expression may come to, and on which requests.
import type { Type } from '../../cel/types.js'
import type { Value } from '../../cel/values.js'
import { ALWAYS, and, NEVER, not, or, type Formula } from './formula.js'

/** A part of the request, as the API server names it. */
export interface Field {
  readonly is: 'field'
  readonly text: string
  readonly type: Type
  /** It is known to have its type. Any other field may be null, and one of a custom kind may be anything. */
  readonly isSure: boolean
}

export type Term =
  | Field
  | { readonly is: 'constant'; readonly value: Value }
  | { readonly is: 'optional'; readonly content?: Term }
  | { readonly is: 'request' }

/**
 * `doubt` holds wherever the expression may fail, or is not understood, and there every `when` holds too. Elsewhere
 * exactly one `when` holds, and its term can be read without an error. None of these formulas can fail.
 */
export interface Outcomes {
  readonly doubt: Formula
  readonly cases: readonly { readonly term: Term; readonly when: Formula }[]
}

export const ANYTHING: Outcomes = { doubt: ALWAYS, cases: [] }

// These only stop a derivation that would be too long to use from growing further.
const MAX_CASES = 8
const MAX_CHARACTERS = 4000

export function just(term: Term, doubt: Formula = NEVER): Outcomes {
  return { doubt, cases: [{ term, when: ALWAYS }] }
}

export function constant(value: Value): Outcomes {
  return just({ is: 'constant', value })
}

/** A bool. The formula is looked at only where there is no doubt. */
export function decidedBy(formula: Formula, doubt: Formula = NEVER): Outcomes {
  return truth(or(doubt, formula), or(doubt, not(formula)), doubt)
}

export function truth(whenTrue: Formula, whenFalse: Formula, doubt: Formula): Outcomes {
  const cases = [true, false].map((value) => ({
    term: { is: 'constant', value } as const,
    when: value ? whenTrue : whenFalse,
  }))
  return { doubt, cases: cases.filter(({ when }) => when !== NEVER) }
}

/** Where a bool is true, fails or is not understood. */
export function mayBeTrue(outcomes: Outcomes): Formula {
  return whenOf(outcomes, { is: 'constant', value: true })
}

/** Goes on with each term in turn. A doubt stays one, since the work that it stands for may use up a rule's budget. */
export function then(outcomes: Outcomes, next: (term: Term) => Outcomes): Outcomes {
  if (outcomes.doubt === ALWAYS) return ANYTHING
  const [only] = outcomes.cases
  if (outcomes.doubt === NEVER && only?.when === ALWAYS) return next(only.term)
  const branches = outcomes.cases.map(({ term, when }) => ({ when, result: next(term) }))
  const wherever = (part: (result: Outcomes) => Formula): Formula => {
    const covering = branches.find(({ result }) => part(result) === ALWAYS)?.when ?? outcomes.doubt
    return or(covering, ...branches.map(({ when, result }) => and(when, part(result))))
  }
  const terms = branches
    .flatMap(({ result }) => result.cases.map(({ term }) => term))
    .filter((term, position, all) => all.findIndex((other) => isSame(term, other)) === position)
  if (terms.length > MAX_CASES) return ANYTHING
  const doubt = wherever((result) => result.doubt)
  const cases = terms.map((term) => ({ term, when: wherever((result) => whenOf(result, term)) }))
  const isTooLong = [doubt, ...cases.map(({ when }) => when)].some(({ text }) => text.length > MAX_CHARACTERS)
  return isTooLong ? ANYTHING : { doubt, cases: cases.filter(({ when }) => when !== NEVER) }
}

export function thenAll(all: readonly Outcomes[], next: (terms: readonly Term[]) => Outcomes): Outcomes {
  const [first, ...rest] = all
  return first === undefined ? next([]) : then(first, (term) => thenAll(rest, (terms) => next([term, ...terms])))
}

/** `test ? whenTrue : whenFalse`, for a test that is already a bool. */
export function choose(test: Outcomes, whenTrue: () => Outcomes, whenFalse: () => Outcomes): Outcomes {
  return then(test, (term) => (term.is === 'constant' && term.value === true ? whenTrue() : whenFalse()))
}

export function negated(test: Outcomes): Outcomes {
  return choose(
    test,
    () => constant(false),
    () => constant(true),
  )
}

function whenOf({ doubt, cases }: Outcomes, wanted: Term): Formula {
  return cases.find(({ term }) => isSame(term, wanted))?.when ?? doubt
}

function isSame(a: Term | undefined, b: Term | undefined): boolean {
  if (a?.is === 'constant' && b?.is === 'constant') return a.value === b.value
  if (a?.is === 'field' && b?.is === 'field') return a.text === b.text
  return a?.is === 'optional' && b?.is === 'optional' ? isSame(a.content, b.content) : a === b
}
