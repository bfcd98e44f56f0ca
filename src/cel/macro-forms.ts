import { ExpressionError, type Call, type Expression } from './ast.js'

interface MacroForm {
  readonly usage: string
  /** How many of the arguments are variables, by the number of arguments. */
  readonly variableCounts: Readonly<Record<number, number>>
}

const QUANTIFIER: MacroForm = { usage: '(x, condition) or (key, value, condition)', variableCounts: { 2: 1, 3: 2 } }
const TRANSFORM: MacroForm = {
  usage: '(key, value, result) or (key, value, condition, result)',
  variableCounts: { 3: 2, 4: 2 },
}
const SELECTION: MacroForm = { usage: '(x, condition)', variableCounts: { 2: 1 } }
const MAPPING: MacroForm = { usage: '(x, result)', variableCounts: { 2: 1 } }

export const MACRO_FORMS: ReadonlyMap<string, MacroForm> = new Map([
  ['all', QUANTIFIER],
  ['exists', QUANTIFIER],
  ['exists_one', QUANTIFIER],
  ['existsOne', QUANTIFIER],
  ['filter', SELECTION],
  ['findFirst', SELECTION],
  ['map', { usage: '(x, result) or (x, condition, result)', variableCounts: { 2: 1, 3: 1 } }],
  ['transformList', TRANSFORM],
  ['transformMap', TRANSFORM],
  ['transformMapEntry', TRANSFORM],
  ['sortBy', { usage: '(x, key)', variableCounts: { 2: 1 } }],
  ['optMap', MAPPING],
  ['optFlatMap', MAPPING],
])

/** The macro that a call stands for, or else the call. `cel.bind(x, value, body)` becomes `value.bind(x, body)`. */
export function recognizeMacro(call: Call): Expression {
  const { name, target, args, start, end } = call
  if (target === undefined) return name === 'has' ? recognizeHas(call) : call
  if (name === 'bind' && target.kind === 'identifier' && target.name === 'cel') {
    const [variable, value, body] = args
    if (variable === undefined || value === undefined || body === undefined || args.length > 3) {
      throw new ExpressionError('cel.bind takes (name, value, expression).', call)
    }
    return { kind: 'macro', name, target: value, variables: [variableName(variable)], args: [body], start, end }
  }
  const form = MACRO_FORMS.get(name)
  if (form === undefined) return call
  const count = form.variableCounts[args.length]
  if (count === undefined) throw new ExpressionError(`${name} takes ${form.usage}.`, { start: call.nameStart, end })
  const variables = args.slice(0, count).map(variableName)
  if (variables[0] === variables[1])
    throw new ExpressionError('The two variables need different names.', args[1] ?? call)
  return { kind: 'macro', name, target, variables, args: args.slice(count), start, end }
}

function recognizeHas(call: Call): Expression {
  const [select] = call.args
  if (select?.kind !== 'select' || select.optional || call.args.length > 1) {
    throw new ExpressionError(`has takes one field, as in has(a.b). For a key, write 'key' in a.`, call)
  }
  return { kind: 'has', select, start: call.start, end: call.end }
}

function variableName(argument: Expression): string {
  if (argument.kind !== 'identifier') throw new ExpressionError('The name of a variable belongs here.', argument)
  return argument.name
}
