// The operators and functions that a condition can put to the API server, each behind the guards that it needs.
import type { Expression } from '../../cel/ast.js'
import { compile } from '../../cel/compile.js'
import { dyn, int, string } from '../../cel/types.js'
import { isList, isStringMap, type Value } from '../../cel/values.js'
import { isNot, isWholeObject, sure } from './fields.js'
import { ALWAYS, isOneOf, isPrintable, NEVER, not, or, quoted, relation, test, type Formula } from './formula.js'
import { ANYTHING, constant, decidedBy, just, mayBeTrue, then, truth, type Outcomes, type Term } from './outcomes.js'

// A longer list or text is sent unread. That bounds the API server's cost, past whose limit a condition would fail.
const MAX_ELEMENTS = 100
const MAX_TEXT = 500

// The API server charges a tenth for each character, and takes objects of up to 3 MB.
const COST_OF_A_TEXT = MAX_TEXT / 10 + 1
export const COST_OF_COMPARING_FIELDS = 320_000

const FOLDING_STEPS = 10_000
const SPAN = { start: 0, end: 0 }

export const TEXT_TESTS = ['startsWith', 'endsWith', 'contains', 'matches']

export function asBool(outcomes: Outcomes): Outcomes {
  if (outcomes.cases.every(({ term }) => term.is === 'constant' && typeof term.value === 'boolean')) return outcomes
  return then(outcomes, (term) => {
    if (term.is !== 'field') return term.is === 'constant' && typeof term.value === 'boolean' ? just(term) : ANYTHING
    if (term.type.kind !== 'bool' && term.type.kind !== 'dyn') return ANYTHING
    return decidedBy(relation(term.text, '==', 'true'), term.type.kind === 'bool' ? NEVER : isNot(term, 'bool'))
  })
}

export function equality(left: Term, right: Term): Outcomes {
  if (left.is === 'optional' && right.is === 'optional') {
    return left.content && right.content
      ? equality(left.content, right.content)
      : constant(left.content === right.content)
  }
  if (left.is === 'constant' && right.is === 'constant') {
    return folded({ ...SPAN, kind: 'binary', operator: '==', left: literal(left.value), right: literal(right.value) })
  }
  if (left.is === 'constant' && right.is === 'field') return equality(right, left)
  if (left.is !== 'field') return ANYTHING
  if (right.is === 'field') {
    if (isWholeObject(left) || left.type !== right.type || left.text === 'request.userInfo') return ANYTHING
    return decidedBy(relation(left.text, '==', right.text, COST_OF_COMPARING_FIELDS))
  }
  if (right.is !== 'constant') return ANYTHING
  if (right.value === null) return left.isSure ? constant(false) : decidedBy(relation(left.text, '==', 'null'))
  const written = scalar(right.value)
  // The API server refuses a comparison that it can tell to be of two types.
  if (written === undefined || (left.isSure && left.type.kind !== written.type)) return ANYTHING
  return decidedBy(relation(left.text, '==', written.text, written.text.length))
}

export function order(left: Term, operator: '<' | '<=' | '>' | '>=', right: Term): Outcomes {
  if (right.is !== 'constant') return ANYTHING
  if (left.is === 'constant') {
    return folded({ ...SPAN, kind: 'binary', operator, left: literal(left.value), right: literal(right.value) })
  }
  const bound = scalar(right.value)
  if (left.is !== 'field' || bound?.type !== 'int' || !['int', 'dyn'].includes(left.type.kind)) return ANYTHING
  return decidedBy(relation(left.text, operator, bound.text), isNot(left, 'int'))
}

/** `element in container`. */
export function membership(element: Term, container: Term): Outcomes {
  if (container.is === 'field' && container.type.kind === 'map') {
    if (element.is !== 'constant' || !isPrintable(element.value)) return ANYTHING
    return decidedBy(relation(quoted(element.value), 'in', container.text), isNot(container, 'map'))
  }
  if (container.is === 'constant' && element.is === 'field' && element.type.kind === 'string') {
    const { value } = container
    const members = isStringMap(value) && element.isSure ? Object.keys(value) : value
    if (isList(members) && members.every(isPrintable)) return decidedBy(isOneOf(element.text, members))
  }
  if (container.is === 'constant' && element.is === 'constant') {
    const [left, right] = [literal(element.value), literal(container.value)]
    return folded({ ...SPAN, kind: 'binary', operator: 'in', left, right })
  }
  return container.is === 'field' ? anyOf(container, 'item', (item) => equality(item, element)) : ANYTHING
}

export function textTest(name: string, subject: Term, argument: Term): Outcomes {
  if (argument.is !== 'constant' || !isPrintable(argument.value)) return ANYTHING
  const { value } = argument
  const on = (text: Value): Outcomes =>
    folded({ ...SPAN, kind: 'call', name, nameStart: 0, target: literal(text), args: [literal(value)] })
  if (subject.is === 'constant') return on(subject.value)
  // A param may hold a broken pattern, and older API servers lack this way of naming a group.
  if (subject.is !== 'field' || on('') === ANYTHING || value.includes('(?<')) return ANYTHING
  if (!['string', 'dyn'].includes(subject.type.kind)) return ANYTHING
  const cost = COST_OF_A_TEXT * (name.endsWith('With') ? 1 : Math.ceil(value.length / 4))
  const doubt = or(isNot(subject, 'string'), isLonger(subject.text, MAX_TEXT))
  return decidedBy(test(`${subject.text}.${name}(${quoted(value)})`, cost), doubt)
}

export function size(subject: Term): Outcomes {
  if (subject.is === 'constant') {
    const args = [literal(subject.value)]
    return folded({ ...SPAN, kind: 'call', name: 'size', nameStart: 0, target: undefined, args })
  }
  if (subject.is !== 'field') return ANYTHING
  const kind = subject.type.kind === 'dyn' ? 'list' : subject.type.kind
  if (kind !== 'list' && kind !== 'map' && kind !== 'string') return ANYTHING
  return just(sure(`size(${subject.text})`, int), isNot(subject, kind))
}

/** `range.exists(variable, body)`. The variable's name must not be in use around it. */
export function anyOf(range: Term, variable: string, body: (element: Term) => Outcomes): Outcomes {
  if (range.is === 'constant') {
    const elements = isStringMap(range.value) ? Object.keys(range.value) : range.value
    if (!isList(elements) || elements.length > MAX_ELEMENTS) return ANYTHING
    const results = elements.map((value) => body({ is: 'constant', value }))
    const doubt = or(...results.map((result) => result.doubt))
    return decidedBy(or(...results.map(mayBeTrue)), doubt)
  }
  if (range.is !== 'field' || !['list', 'map', 'dyn'].includes(range.type.kind)) return ANYTHING
  const { text, type } = range
  const elementType = type.kind === 'list' ? type.element : type.kind === 'map' ? string : dyn
  const result = body({ ...sure(variable, elementType), isSure: elementType === string })
  const isOther = isNot(range, type.kind === 'map' ? 'map' : 'list')
  const unread = or(isOther, isLonger(text, MAX_ELEMENTS))
  const some = (formula: Formula): Formula => {
    if (formula === ALWAYS) return or(isOther, isLonger(text, 0))
    if (formula === NEVER) return unread
    return or(unread, test(`${text}.exists(${variable}, ${formula.text})`, MAX_ELEMENTS * (formula.cost + 10)))
  }
  const [whenTrue, doubt] = [some(mayBeTrue(result)), some(result.doubt)]
  return truth(whenTrue, or(doubt, not(whenTrue)), doubt)
}

export function isLonger(text: string, limit: number): Formula {
  return relation(`size(${text})`, '>', String(limit))
}

function scalar(value: Value): { text: string; type: 'string' | 'bool' | 'int' } | undefined {
  if (isPrintable(value)) return { text: quoted(value), type: 'string' }
  if (typeof value === 'boolean') return { text: String(value), type: 'bool' }
  return typeof value === 'number' && Number.isSafeInteger(value) ? { text: String(value), type: 'int' } : undefined
}

function literal(value: Value): Expression {
  return { ...SPAN, kind: 'literal', value }
}

/** What the rules' own evaluator makes of an operation on constants. */
function folded(expression: Expression): Outcomes {
  const names = (): { variables: []; functions: [] } => ({ variables: [], functions: [] })
  try {
    const result = compile(expression, { variable: () => undefined, call: () => undefined, names })({
      remainingSteps: FOLDING_STEPS,
    })
    return typeof result === 'boolean' || typeof result === 'number' ? constant(result) : ANYTHING
  } catch {
    return ANYTHING
  }
}
