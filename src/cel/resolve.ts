import { ExpressionError, type Call, type Expression, type Span } from './ast.js'
import { OVERLOADS } from './library/all.js'
import type { Overload } from './library/overload.js'
import { MACRO_FORMS } from './macro-forms.js'
import { didYouMean, qualifiedHint } from './nearest.js'
import { TypeValue } from './values.js'

/** A call of the standard library. A method's receiver is the first operand. */
export interface ResolvedCall {
  readonly name: string
  readonly operands: readonly Expression[]
  /** Those that take this many operands; never empty. */
  readonly overloads: readonly Overload[]
}

const overloadsByName = new Map<string, Overload[]>()
for (const overload of OVERLOADS) {
  overloadsByName.set(overload.name, [...(overloadsByName.get(overload.name) ?? []), overload])
}
const NAMESPACES = new Set(OVERLOADS.filter(({ name }) => name.includes('.')).map(({ name }) => name.split('.')[0]))

const TYPES: ReadonlyMap<string, TypeValue> = new Map(
  [
    ...'bool bytes double int list map null_type optional_type string type uint'.split(' '),
    ...'google.protobuf.Duration google.protobuf.Timestamp net.CIDR net.IP'.split(' '),
  ].map((name) => [name, new TypeValue(name)]),
)

/** What stands before a dot in CEL's own names: of functions, of types, and of the macro `cel.bind`. */
export const QUALIFIERS: readonly string[] = [...overloadsByName.keys(), ...TYPES.keys(), 'cel.bind']
  .filter((name) => name.includes('.'))
  .map((name) => name.slice(0, name.indexOf('.')))

/** The type that a name such as `int` or `google.protobuf.Duration` stands for. */
export function typeNamedBy(expression: Expression): TypeValue | undefined {
  let suffix = ''
  let root = expression
  for (; root.kind === 'select'; root = root.target) suffix = `.${root.field}${suffix}`
  return root.kind === 'identifier' ? TYPES.get(root.name + suffix) : undefined
}

export function nameSpan(call: Call): Span {
  return { start: call.nameStart, end: call.nameStart + call.name.length }
}

/** Undefined if the library has no function of that name. Throws if it has one, but not one to call this way. */
export function resolveCall(call: Call): ResolvedCall | undefined {
  const { target, args } = call
  const qualified = qualifiedName(call)
  const isQualified = qualified !== undefined && overloadsByName.has(qualified)
  const name = isQualified ? qualified : call.name
  const named = overloadsByName.get(name)
  if (named === undefined) return undefined
  const isMethod = target !== undefined && !isQualified
  const operands = isMethod ? [target, ...args] : args
  const overloads = named.filter(
    (overload) =>
      overload.isMethod === isMethod &&
      (overload.isVariadic
        ? operands.length >= overload.parameters.length
        : operands.length === overload.parameters.length),
  )
  if (overloads.length > 0) return { name, operands, overloads }
  throw new ExpressionError(misuse(name, named, isMethod, args.length), nameSpan(call))
}

function qualifiedName({ target, name }: Call): string | undefined {
  return target?.kind === 'identifier' && NAMESPACES.has(target.name) ? `${target.name}.${name}` : undefined
}

function misuse(name: string, named: readonly Overload[], isMethod: boolean, given: number): string {
  const alike = named.filter((overload) => overload.isMethod === isMethod)
  if (alike.length === 0) {
    return isMethod
      ? `${name} is not a method. Write ${name}(value).`
      : `${name} is a method. Write value.${name}(...).`
  }
  const counts = [...new Set(alike.map(({ parameters }) => parameters.length - Number(isMethod)))].sort()
  const wanted = counts.join(' or ')
  return `${name} takes ${wanted} ${wanted === '1' ? 'argument' : 'arguments'}, not ${given}.`
}

export function unknownFunction(call: Call, hostFunctions: Iterable<string>): ExpressionError {
  const candidates = [...hostFunctions, ...overloadsByName.keys(), ...MACRO_FORMS.keys(), 'has', 'cel.bind']
  const span = nameSpan(call)
  if (call.target === undefined && MACRO_FORMS.has(call.name)) {
    return new ExpressionError(`${call.name} is a method. Write value.${call.name}(...).`, span)
  }
  if (call.target !== undefined && candidates.includes(call.name)) {
    return new ExpressionError(`${call.name} is not a method. Write ${call.name}(...).`, span)
  }
  const prefix = call.target?.kind === 'identifier' ? `${call.target.name}.` : undefined
  const siblings = prefix === undefined ? [] : candidates.filter((candidate) => candidate.startsWith(prefix))
  const name = siblings.length > 0 ? `${prefix ?? ''}${call.name}` : call.name
  const hint = didYouMean(name, siblings) || qualifiedHint(call.name, candidates) || didYouMean(call.name, candidates)
  return new ExpressionError(`There is no function "${name}".${hint}`, span)
}
