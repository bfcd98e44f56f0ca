import {
  ExpressionError,
  type Call,
  type Expression,
  type Index,
  type Macro,
  type MapLiteral,
  type Select,
  type Span,
} from './ast.js'
import { checkFallback, requirePossibleLiterals, stringLiteralOf } from './check-literal.js'
import { checkBinary, expectBool, isOrdered, typeError } from './check-operator.js'
import type { Overload } from './library/overload.js'
import { didYouMean } from './nearest.js'
import { nameSpan, resolveCall } from './resolve.js'
import {
  asMap,
  canBeEqual,
  describe,
  INFERRED_RECORD,
  isAssignable,
  join,
  lazyRecord,
  nothing,
  typeOfValue,
} from './type-relations.js'
import {
  bool,
  double,
  dyn,
  int,
  listOf,
  mapOf,
  optionalOf,
  string,
  type RecordType,
  type Type,
  type TypeEnvironment,
} from './types.js'

export { describe, isAssignable, join, typeOfValue } from './type-relations.js'

// A longer list of fields would bury the error.
const MAX_FIELDS_SHOWN = 8

/**
 * The type of an expression. Throws `ExpressionError` for a part that can never work, whatever the values. A variable
 * or function that does not exist is `dyn` here, and is the compiler's to report.
 */
export function check(expression: Expression, environment: TypeEnvironment): Type {
  return new Checker(environment).check(expression)
}

class Checker {
  private readonly scope: { readonly name: string; readonly type: Type }[] = []

  constructor(private readonly environment: TypeEnvironment) {}

  check(expression: Expression): Type {
    switch (expression.kind) {
      case 'literal':
        return expression.value === null ? { kind: 'null' } : typeOfValue(expression.value)
      case 'identifier': {
        const { name } = expression
        return this.scope.findLast((variable) => variable.name === name)?.type ?? this.environment.variable(name) ?? dyn
      }
      case 'select':
      case 'index':
        return this.access(expression)
      case 'has':
        this.access(expression.select)
        return bool
      case 'call':
        return this.environment.call(expression, (argument) => this.check(argument)) ?? this.call(expression)
      case 'macro':
        return this.macro(expression)
      case 'unary': {
        const operand = this.check(expression.operand)
        if (expression.operator === '!') return expectBool(operand, expression.operand)
        if (isAssignable(operand, int) || isAssignable(operand, double)) return operand
        throw typeError(`Only a number can be negated, but this is ${describe(operand)}.`, expression.operand, operand)
      }
      case 'binary': {
        const left = this.check(expression.left)
        const right = this.check(expression.right)
        requirePossibleLiterals(expression, left, right)
        const isNullTest =
          ['==', '!='].includes(expression.operator) && [left, right].some(({ kind }) => kind === 'null')
        if (isNullTest && this.environment.isKubernetes === true) return checkBinary(expression, dyn, dyn)
        return checkBinary(expression, left, right)
      }
      case 'conditional':
        expectBool(this.check(expression.condition), expression.condition)
        return join([this.check(expression.whenTrue), this.check(expression.whenFalse)])
      case 'list':
        return listOf(join(expression.items.map((item) => this.element(item))))
      case 'map':
        return this.map(expression)
    }
  }

  private element({ value, optional }: { value: Expression; optional: boolean }): Type {
    return optional ? contentsOf(this.check(value), value) : this.check(value)
  }

  private map({ entries }: MapLiteral): Type {
    const keys = entries.map(({ key }) => this.check(key))
    const values = entries.map((entry) => this.element(entry))
    const names = entries.map(({ key }) => stringLiteralOf(key))
    const isMap = names.length === 0 || this.environment.isKubernetes === true
    if (isMap || !names.every((name) => name !== undefined)) return mapOf(join(values), join(keys))
    return lazyRecord(
      INFERRED_RECORD,
      () => names,
      (name) => values[names.indexOf(name)],
    )
  }

  private access(access: Select | Index): Type {
    const target = this.check(access.target)
    const container = target.kind === 'optional' ? target.value : target
    const key = access.kind === 'select' ? string : this.check(access.index)
    const found = memberType(container, key, access)
    return access.optional || target.kind === 'optional' ? optionalOf(found) : found
  }

  private call(call: Call): Type {
    const resolved = resolveCall(call)
    if (resolved === undefined) return dyn
    const { name, overloads } = resolved
    const operands = resolved.operands.map((operand) => this.check(operand))
    const matching = overloads.filter(({ parameters }) =>
      operands.every((operand, position) =>
        isAssignable(operand, (parameters[position] ?? parameters.at(-1))?.type ?? dyn),
      ),
    )
    if (matching.length === 0) throw noOverload(call, name, operands, overloads)
    const narrowed = name === 'orValue' ? checkFallback(call, operands) : undefined
    return (
      narrowed ??
      join(matching.map(({ returns }) => (typeof returns === 'function' ? returns(operands) : returns.type)))
    )
  }

  private macro(macro: Macro): Type {
    const { name, variables, args } = macro
    const target = this.check(macro.target)
    const variableTypes = variableTypesOf(macro, target)
    this.scope.push(
      ...variables.map((variable, position) => ({ name: variable, type: variableTypes[position] ?? dyn })),
    )
    const types = args.map((argument) => this.check(argument))
    this.scope.length -= variables.length

    const [first = dyn] = variableTypes
    const body = types.at(-1) ?? dyn
    const bodySpan = args.at(-1) ?? macro
    if (args.length > 1) expectBool(types[0] ?? dyn, args[0] ?? macro)
    switch (name) {
      case 'bind':
        return body
      case 'findFirst':
        expectBool(body, bodySpan)
        return optionalOf(first)
      case 'optMap':
        return optionalOf(body)
      case 'optFlatMap':
        return optionalOf(contentsOf(body, bodySpan))
      case 'map':
      case 'transformList':
        return listOf(body)
      case 'transformMap':
        return mapOf(body, first)
      case 'transformMapEntry': {
        const map = body.kind === 'dyn' ? { key: dyn, value: dyn } : asMap(body)
        if (map === undefined) throw typeError(`A map belongs here, but this is ${describe(body)}.`, bodySpan, body)
        return mapOf(map.value, map.key)
      }
      case 'sortBy':
        if (!isOrdered(body)) throw typeError(`Values of ${describe(body)} have no order.`, bodySpan, body)
        return listOf(first)
      case 'filter':
        expectBool(body, bodySpan)
        return listOf(first)
      default:
        return expectBool(body, bodySpan)
    }
  }
}

function contentsOf(type: Type, span: Span): Type {
  if (type.kind === 'optional') return type.value
  if (type.kind === 'dyn') return type
  throw new ExpressionError(`An optional belongs here, but this is ${describe(type)}.`, span)
}

function variableTypesOf({ name, variables, target: span }: Macro, target: Type): Type[] {
  if (name === 'bind') return [target]
  if (name === 'optMap' || name === 'optFlatMap') return [contentsOf(target, span)]
  if (target.kind === 'dyn') return [dyn, dyn]
  if (target.kind === 'list') return variables.length > 1 ? [int, target.element] : [target.element]
  const map = asMap(target)
  if (map === undefined)
    throw typeError(`${name} needs a list or a map, but this is ${describe(target)}.`, span, target)
  return [map.key, map.value]
}

function memberType(container: Type, key: Type, access: Select | Index): Type {
  if (container.kind === 'dyn') return container === nothing ? nothing : dyn
  const name = access.kind === 'select' ? access.field : stringLiteralOf(access.index)
  const span = access.kind === 'index' ? access.index : { start: access.end - access.field.length, end: access.end }
  if (container.kind === 'record' && name !== undefined) {
    const field = container.field(name)
    if (field === undefined) throw noField(container, name, span)
    return field
  }
  const members = container.kind === 'list' ? { key: int, value: container.element } : asMap(container)
  if (members !== undefined && key.kind !== 'null' && canBeEqual(key, members.key)) return members.value
  const wanted = name === undefined ? `cannot be indexed by ${describe(key)}` : `has no field "${name}"`
  const hint = container.kind === 'list' && name !== undefined ? ' Index it, or use all, exists or map.' : ''
  throw typeError(`${describe(container)} ${wanted}.${hint}`, span, key)
}

function noField(record: RecordType, name: string, span: Span): ExpressionError {
  const names = record.fieldNames()
  const listing = names.length > 0 && names.length <= MAX_FIELDS_SHOWN ? ` It has ${names.join(', ')}.` : ''
  const subject = record.name === INFERRED_RECORD ? 'This map' : record.name
  return new ExpressionError(`${subject} has no field "${name}".${didYouMean(name, names) || listing}`, span)
}

function noOverload(
  call: Call,
  name: string,
  operands: readonly Type[],
  overloads: readonly Overload[],
): ExpressionError {
  const signature = (types: readonly Type[]): string => {
    const names = types.map(describe)
    const receiver = overloads[0]?.isMethod ? `${names.shift() ?? ''}.` : ''
    return `${receiver}${name}(${names.join(', ')})`
  }
  const valid = overloads.map(({ parameters }) => signature(parameters.map(({ type }) => type)))
  const wantsOptional = overloads.some(({ parameters }) => parameters[0]?.type.kind === 'optional')
  const message = `There is no ${signature(operands)}, only ${valid.join(', ')}.`
  if (!wantsOptional) return typeError(message, nameSpan(call), ...operands)
  return new ExpressionError(`${message} Write .?field for a field that may be absent.`, nameSpan(call))
}
