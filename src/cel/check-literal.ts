// Finds a string that a field with a fixed set of values can never hold, such as `imagePullPolicy == 'always'`.
import { ExpressionError, type Binary, type Call, type Expression } from './ast.js'
import { didYouMean } from './nearest.js'
import { canBeEqual, describe } from './type-relations.js'
import { dyn, enumOf, quantityText, type Type } from './types.js'

export function stringLiteralOf(expression: Expression): string | undefined {
  return expression.kind === 'literal' && typeof expression.value === 'string' ? expression.value : undefined
}

/** Why a value of this type is never this text, if that is so. An empty string is what Go makes of an absent one. */
export function impossibleValue(text: string, type: Type): string | undefined {
  if (type.kind !== 'string' || type.values === undefined || text === '' || type.values.includes(text)) return undefined
  const values = type.values.filter((value) => value !== '')
  return `This is never "${text}".${didYouMean(text, values) || ` It is one of ${values.join(', ')}.`}`
}

export function requirePossibleLiterals({ operator, left, right }: Binary, leftType: Type, rightType: Type): void {
  if (operator === '==' || operator === '!=') {
    requirePossible(left, rightType)
    requirePossible(right, leftType)
  } else if (operator === 'in') {
    if (right.kind === 'list') for (const { value } of right.items) requirePossible(value, leftType)
    if (rightType.kind === 'list') requirePossible(left, rightType.element)
  }
}

function requirePossible(expression: Expression, type: Type): void {
  const fault = impossibleValue(stringLiteralOf(expression) ?? '', type)
  if (fault !== undefined) throw new ExpressionError(fault, expression)
}

/** The type of `optional.orValue(fallback)` where a join would lose something: a quantity, or a fixed set of values. */
export function checkFallback({ args: [fallback] }: Call, [optional, given]: readonly Type[]): Type | undefined {
  if (fallback === undefined || given === undefined || optional?.kind !== 'optional') return undefined
  const { value } = optional
  if (!canBeEqual(value, given)) {
    if (value.allowsAnyFallback) return dyn
    throw new ExpressionError(`The optional holds ${describe(value)}, but this is ${describe(given)}.`, fallback)
  }
  if (value === quantityText) return value
  const text = stringLiteralOf(fallback)
  return text !== undefined && value.kind === 'string' && value.values ? enumOf([...value.values, text]) : undefined
}
