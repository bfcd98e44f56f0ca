// What a placeholder may come to, so that `explain` can show and search a text that depends on the object.
import type { Expression } from '../../cel/ast.js'
import { isList, isStringMap, type Value } from '../../cel/values.js'
import { Code } from '../source/code.js'
import type { Scope } from './scope.js'

/** Stands for what only an object can tell. */
export const GAP = '\u2026'

/** Any element of a list, or any value of a map. */
const ANY = Symbol('any')

/** The way from an expression's value to the part of it that is asked for. */
type Trail = readonly (string | typeof ANY)[]

/** `bound` are the variables of the macros around an expression, which hide the scope's. */
interface Context {
  readonly scope: Scope
  readonly bound: readonly string[]
}

/** The texts that the source spells out for an expression, with a `GAP` for each part that it does not. */
export function possibleTexts(expression: Expression, scope: Scope): string[] {
  return [...new Set(textsOf(expression, [], { scope, bound: [] }))]
}

function textsOf(expression: Expression, trail: Trail, context: Context): string[] {
  const of = (part: Expression | undefined, way = trail): string[] => (part ? textsOf(part, way, context) : [GAP])
  const [step, ...rest] = trail
  switch (expression.kind) {
    case 'literal':
      return textsIn(expression.value, trail)
    case 'conditional':
      return [...of(expression.whenTrue), ...of(expression.whenFalse)]
    case 'binary':
      if (expression.operator !== '+') return [GAP]
      if (step !== undefined) return [...of(expression.left), ...of(expression.right)]
      return of(expression.left).flatMap((opening) => opening + soleText(of(expression.right)))
    case 'identifier':
      return context.bound.includes(expression.name) ? [GAP] : textsOfVariable(expression.name, trail, context.scope)
    case 'select':
      return of(expression.target, [expression.field, ...trail])
    case 'index':
      return of(expression.target, [ANY, ...trail])
    case 'list':
      return expression.items.flatMap(({ value }) => of(value, rest))
    case 'map':
      return expression.entries
        .filter(({ key }) => step === ANY || key.kind !== 'literal' || key.value === step)
        .flatMap(({ value }) => of(value, rest))
    case 'macro': {
      const { name, target, variables, args } = expression
      const body = args.at(-1)
      const inner = { ...context, bound: [...context.bound, ...variables] }
      if (name === 'optMap' && body) return textsOf(body, trail, inner)
      if (name === 'map' && body) return textsOf(body, rest, inner)
      return name === 'filter' ? of(target) : name === 'findFirst' ? of(target, [ANY, ...trail]) : [GAP]
    }
    case 'call': {
      const { target, name, args } = expression
      if (name === 'orValue') return [...of(target), ...of(args[0])]
      if (name === 'value') return of(target)
      if (name === 'first') return of(target, [ANY, ...trail])
      if (name === 'format') return of(target).map((text) => text.replace(/%(\.\d+)?[a-z]/g, GAP))
      const called = target === undefined ? context.scope.vocabulary.functions.get(name) : undefined
      if (called === undefined) return [GAP]
      const inner = { scope: called.scope, bound: [] }
      if (called.body instanceof Code) return textsOf(called.body.expression, trail, inner)
      const field = typeof step === 'string' ? called.body.get(step) : undefined
      return field === undefined ? [GAP] : textsOf(field.expression, rest, inner)
    }
    default:
      return [GAP]
  }
}

function textsOfVariable(name: string, trail: Trail, scope: Scope): string[] {
  const variable = scope.lookUp(name)
  if (variable?.role === 'constant') return textsIn(variable.value, trail)
  if (variable?.role !== 'step' && variable?.role !== 'loop') return [GAP]
  if (variable.role === 'step') return textsOf(variable.code.expression, trail, { scope: variable.scope, bound: [] })
  // The element itself may be a key of a map, whose values would mislead.
  if (trail.length === 0) return [GAP]
  return textsOf(variable.list.code.expression, [ANY, ...trail], { scope: variable.list.scope, bound: [] })
}

function textsIn(value: Value, [step, ...rest]: Trail): string[] {
  if (step === undefined) return typeof value === 'string' || typeof value === 'number' ? [String(value)] : [GAP]
  if (isList(value)) return value.flatMap((item) => textsIn(item, rest))
  if (!isStringMap(value)) return [GAP]
  return Object.entries(value).flatMap(([key, item]) => (step === ANY || step === key ? textsIn(item, rest) : []))
}

/** One text in place of several: nothing for a part that may be left out, and a gap for a choice. */
export function soleText(texts: readonly string[]): string {
  const [first = GAP] = texts
  if (texts.includes('') && texts.every((text) => /^($|[\s,.;:])/.test(text))) return ''
  return texts.every((text) => text === first) ? first : GAP
}
