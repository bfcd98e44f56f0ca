// Boolean expressions for the API server. Every rewriting here keeps a guard in front of what it guards.
import type { Value } from '../../cel/values.js'

type Connective = '&&' | '||'

interface Written {
  /** CEL that Kubernetes 1.28 accepts, so without optionals. */
  readonly text: string
  /** The most that the API server charges for it. */
  readonly cost: number
}

interface Junction extends Written {
  readonly connective: Connective
  readonly parts: readonly Formula[]
}

export type Formula = Junction | (Written & { readonly opposite: string })

// The API server charges about one for each step of a path, and for each operator.
const COST_OF_A_TEST = 15

const DUAL = { '&&': '||', '||': '&&' } as const

export const ALWAYS: Formula = { connective: '&&', parts: [], text: 'true', cost: 0 }
export const NEVER: Formula = { connective: '||', parts: [], text: 'false', cost: 0 }

/** A call or a macro, which `!` negates without brackets. */
export function test(text: string, extraCost = 0): Formula {
  return { text, opposite: `!${text}`, cost: COST_OF_A_TEST + extraCost }
}

const OPPOSITES = { '==': '!=', '!=': '==', '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const

export type Relation = keyof typeof OPPOSITES | 'in'

export function relation(left: string, operator: Relation, right: string, extraCost = 0): Formula {
  const text = `${left} ${operator} ${right}`
  const opposite = operator === 'in' ? `!(${text})` : `${left} ${OPPOSITES[operator]} ${right}`
  return { text, opposite, cost: COST_OF_A_TEST + extraCost }
}

/** The texts must be printable ASCII. */
export function isOneOf(subject: string, texts: readonly string[]): Formula {
  const [first, ...others] = texts.map(quoted)
  if (first === undefined) return NEVER
  if (others.length === 0) return relation(subject, '==', first)
  return relation(subject, 'in', `[${[first, ...others].join(', ')}]`, texts.length)
}

export function quoted(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`
}

export function isPrintable(value: Value): value is string {
  return typeof value === 'string' && /^[ -~]*$/.test(value)
}

export function not(formula: Formula): Formula {
  if ('opposite' in formula) return { ...formula, text: formula.opposite, opposite: formula.text }
  return junction(DUAL[formula.connective], formula.parts.map(not))
}

export function and(...operands: readonly Formula[]): Formula {
  return simplified('&&', operands)
}

export function or(...operands: readonly Formula[]): Formula {
  return simplified('||', operands)
}

/** An operand matters only if those before it did not decide, so it is simplified on that assumption. */
function simplified(connective: Connective, operands: readonly Formula[]): Formula {
  const [neutral, decisive] = connective === '&&' ? [ALWAYS, NEVER] : [NEVER, ALWAYS]
  if (operands.includes(decisive)) return decisive
  const telling = operands.filter((operand) => operand !== neutral)
  if (telling.length < 2) return telling[0] ?? neutral
  const known = new Map<string, Formula>()
  const parts: Formula[] = []
  const waiting = telling.flatMap((operand) => partsOf(operand, connective))
  for (let next = waiting.shift(); next !== undefined; next = waiting.shift()) {
    const part = assuming(next, known)
    if (part === decisive) return decisive
    if ('parts' in part && part.connective === connective) {
      waiting.unshift(...part.parts)
      continue
    }
    const merged = factored(connective, parts.at(-1), part)
    if (merged !== undefined) parts.pop()
    parts.push(...partsOf(merged ?? part, connective))
    for (const fact of [part, merged ?? part]) known.set(fact.text, neutral).set(not(fact).text, decisive)
  }
  return junction(connective, parts)
}

function assuming(formula: Formula, known: ReadonlyMap<string, Formula>): Formula {
  if (!('parts' in formula)) return known.get(formula.text) ?? formula
  const { connective, parts } = formula
  for (let length = parts.length; length > 1; length--) {
    const start = known.get(junction(connective, parts.slice(0, length)).text)
    if (start !== undefined) return assuming(simplified(connective, [start, ...parts.slice(length)]), known)
  }
  const reduced = parts.map((part) => assuming(part, known))
  return reduced.every((part, position) => part === parts[position]) ? formula : simplified(connective, reduced)
}

/** `a && b || a && c` is `a && (b || c)`, and the same with the connectives exchanged. */
function factored(connective: Connective, earlier: Formula | undefined, later: Formula): Formula | undefined {
  const inner = DUAL[connective]
  const [head, ...rest] = earlier === undefined ? [] : partsOf(earlier, inner)
  const [laterHead, ...laterRest] = partsOf(later, inner)
  if (head === undefined || head.text !== laterHead?.text) return undefined
  return simplified(inner, [head, simplified(connective, [junction(inner, rest), junction(inner, laterRest)])])
}

function partsOf(formula: Formula, connective: Connective): readonly Formula[] {
  return 'parts' in formula && formula.connective === connective ? formula.parts : [formula]
}

function junction(connective: Connective, parts: readonly Formula[]): Formula {
  if (parts.length < 2) return parts[0] ?? (connective === '&&' ? ALWAYS : NEVER)
  const text = parts.map((part) => ('parts' in part ? `(${part.text})` : part.text)).join(` ${connective} `)
  return { connective, parts, text, cost: parts.reduce((sum, { cost }) => sum + cost, 0) }
}
