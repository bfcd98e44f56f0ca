// Which parts of an object an index's entry depends on.
import { partsOf, type Call, type Expression, type Macro } from '../../cel/ast.js'
import type { LibraryIndex, Scope, Variable } from '../compile/scope.js'
import { Code, type Body } from '../source/code.js'
import { isPrintable } from './formula.js'

export interface Reads {
  /** Top-level fields such as `spec`, and those of the metadata such as `metadata.labels`. `object` is all of it. */
  readonly fields: Set<string>
  /** For a label or an annotation that is read alone, how its key starts. */
  readonly prefixes: { readonly labels: Set<string>; readonly annotations: Set<string> }
}

/** What an expression stands for, while it can still be narrowed. `keys` is a list of the keys of that map. */
type Part =
  | { readonly field: 'object' | 'metadata' }
  | { readonly field: 'labels' | 'annotations'; readonly form: 'optional' | 'map' | 'keys' }

interface Context {
  readonly scope: Scope
  readonly args: ReadonlyMap<Variable, Part | undefined>
  /** The variables of the macros around the expression, which hide the scope's. */
  readonly hidden: readonly string[]
  /** What each step and function gave, by its arguments. Following each call anew takes exponential time. */
  readonly followed: Map<Body, Map<string, Part | undefined>>
  readonly isPod: boolean
  readonly reads: Reads
}

export function indexReads(indexes: readonly LibraryIndex[], isPod: boolean): Reads {
  const reads: Reads = { fields: new Set(), prefixes: { labels: new Set(), annotations: new Set() } }
  const followed: Context['followed'] = new Map()
  for (const { when, keys, value, scope } of indexes) {
    const context = { scope, args: new Map(), hidden: [], followed, isPod, reads }
    for (const body of [when, keys, value]) if (body !== undefined) readWhole(ofBody(body, context), context)
  }
  return reads
}

function readWhole(part: Part | undefined, { reads }: Context): void {
  if (part !== undefined) reads.fields.add('form' in part ? `metadata.${part.field}` : 'object')
}

function ofBody(body: Body, context: Context): Part | undefined {
  if (body instanceof Code) return follow(body.expression, context)
  for (const code of body.values()) readWhole(ofBody(code, context), context)
  return undefined
}

/** Records what the expression reads, but for the part that it gives. */
function follow(expression: Expression, context: Context): Part | undefined {
  switch (expression.kind) {
    case 'identifier':
      return ofVariable(expression.name, context)
    case 'select':
      return ofMember(follow(expression.target, context), expression.field, expression.optional, context)
    case 'index': {
      const key = textOf(expression.index)
      if (key !== undefined) return ofMember(follow(expression.target, context), key, expression.optional, context)
      break
    }
    case 'binary': {
      const key = expression.operator === 'in' ? textOf(expression.left) : undefined
      if (key === undefined) break
      readWhole(ofMember(follow(expression.right, context), key, true, context), context)
      return undefined
    }
    case 'call':
      return ofCall(expression, context)
    case 'macro':
      return ofMacro(expression, context)
  }
  for (const part of partsOf(expression)) readWhole(follow(part, context), context)
  return undefined
}

function textOf(expression: Expression | undefined): string | undefined {
  return expression?.kind === 'literal' && isPrintable(expression.value) ? expression.value : undefined
}

function ofVariable(name: string, context: Context): Part | undefined {
  const variable = context.hidden.includes(name) ? undefined : context.scope.lookUp(name)
  if (variable?.role === 'step') return enter(variable.code, { ...context, scope: variable.scope })
  if (variable?.role !== 'root') return variable && context.args.get(variable)
  return name === 'object' ? { field: 'object' } : ofPod(name, context)
}

function enter(body: Body, context: Context): Part | undefined {
  const byArguments = context.followed.get(body) ?? new Map<string, Part | undefined>()
  context.followed.set(body, byArguments)
  const key = JSON.stringify([...context.args.values()])
  if (!byArguments.has(key)) byArguments.set(key, ofBody(body, { ...context, hidden: [] }))
  return byArguments.get(key)
}

function ofPod(name: string, context: Context): Part | undefined {
  const key = context.isPod && name.startsWith('podMeta') ? 'metadata' : 'spec'
  return ofMember({ field: 'object' }, key, false, context)
}

function ofMember(part: Part | undefined, key: string, isOptional: boolean, { reads }: Context): Part | undefined {
  if (part === undefined) return undefined
  if ('form' in part) reads.prefixes[part.field].add(isPrintable(key) ? key : '')
  else if (part.field === 'object' && key === 'metadata') return { field: 'metadata' }
  // Without `?`, it also matters whether the map is there at all.
  else if (part.field === 'metadata' && isOptional && (key === 'labels' || key === 'annotations')) {
    return { field: key, form: 'optional' }
  } else reads.fields.add(part.field === 'object' ? key : `metadata.${key}`)
  return undefined
}

function ofCall({ name, target, args }: Call, context: Context): Part | undefined {
  const parts = (target === undefined ? args : [target, ...args]).map((operand) => follow(operand, context))
  const [first] = parts
  const called = target === undefined ? context.scope.vocabulary.functions.get(name) : undefined
  if (called !== undefined) {
    if (called.standIn?.() !== undefined) context.reads.fields.add('object')
    const given = new Map(called.args.map((argument, position) => [argument, parts[position]]))
    return enter(called.body, { ...context, scope: called.scope, args: given })
  }
  if (name === 'dyn') return first
  if (first?.field === 'object' && (name === 'podSpecOf' || name === 'podMetaOf')) return ofPod(name, context)
  const isEmptyMap = args[0]?.kind === 'map' && args[0].entries.length === 0
  if (name === 'orValue' && isEmptyMap && first !== undefined && 'form' in first) return { ...first, form: 'map' }
  for (const part of parts) readWhole(part, context)
  return undefined
}

function ofMacro({ name, target, variables, args }: Macro, context: Context): Part | undefined {
  const range = follow(target, context)
  const [body] = args
  const isKey = (one: Expression | undefined): boolean => one?.kind === 'identifier' && one.name === variables[0]
  if (range !== undefined && 'form' in range && range.form !== 'optional' && variables.length + args.length === 2) {
    if (name === 'map' && isKey(body)) return { ...range, form: 'keys' }
    const asksStart = name === 'exists' && body?.kind === 'call' && body.name === 'startsWith' && isKey(body.target)
    const prefix = asksStart ? textOf(body.args[0]) : undefined
    if (prefix !== undefined) return ofMember(range, prefix, true, context)
  }
  readWhole(range, context)
  const inner = { ...context, hidden: [...context.hidden, ...variables] }
  for (const argument of args) readWhole(follow(argument, inner), context)
  return undefined
}
