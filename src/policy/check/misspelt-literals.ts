// Types cannot tell that `request.operation == 'Create'` is always false.
import { ExpressionError, namesOf, partsOf, type Expression } from '../../cel/ast.js'
import { didYouMean, nearest } from '../../cel/nearest.js'
import { OPERATIONS, ORIGINS } from '../../kube/admission-request.js'

const CHOICES = new Map<string, readonly string[]>([
  ['request.operation', OPERATIONS],
  ['request.origin', ORIGINS],
])
const KIND_PATHS = new Set(['object.kind', 'oldObject.kind', 'request.kind.kind'])

/** Throws where the request's operation, origin or kind is compared with a string that it can never be. */
export function requireRealLiterals(expression: Expression, kindNames: () => string[], hidden: string[] = []): void {
  for (const [subject, literal] of comparedIn(expression)) {
    if (literal.kind !== 'literal' || typeof literal.value !== 'string') continue
    const names = namesOf(subject)
    if (hidden.includes(names[0] ?? '')) continue
    const fault = faultOf(names.join('.'), literal.value, kindNames)
    if (fault !== undefined) throw new ExpressionError(fault, literal)
  }
  const inner = expression.kind === 'macro' ? [...hidden, ...expression.variables] : hidden
  for (const part of partsOf(expression)) requireRealLiterals(part, kindNames, inner)
}

function faultOf(path: string, text: string, kindNames: () => string[]): string | undefined {
  const choices = CHOICES.get(path)
  if (choices?.includes(text) === false) {
    return `${path} is never "${text}".${didYouMean(text, choices) || ` It is one of ${choices.join(', ')}.`}`
  }
  if (!KIND_PATHS.has(path)) return undefined
  const known = kindNames()
  // A library may allow for a custom kind that nothing has declared yet.
  if (known.includes(text) || nearest(text, known) === undefined) return undefined
  return `Unknown kind "${text}".${didYouMean(text, known)}`
}

function comparedIn(expression: Expression): [Expression, Expression][] {
  if (expression.kind !== 'binary') return []
  const { operator, left, right } = expression
  if (operator === 'in' && right.kind === 'list') return right.items.map(({ value }) => [left, value])
  if (operator !== '==' && operator !== '!=') return []
  return [left.kind === 'literal' ? [right, left] : [left, right]]
}
