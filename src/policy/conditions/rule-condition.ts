// Follows a rule's loops and conditions in the order in which they run, up to the first part that is not understood.
import type { Binary, Call, Expression, Macro } from '../../cel/ast.js'
import { constantOf } from '../../cel/compile-literal.js'
import type { CompiledRule } from '../compile/compile-policy.js'
import type { Loop, Scope, Step, Variable } from '../compile/scope.js'
import type { Rule } from '../policy-set.js'
import { Code } from '../source/code.js'
import { lookUp, podPart, root, select, type Setting } from './fields.js'
import { ALWAYS, type Formula } from './formula.js'
import { anyOf, asBool, equality, membership, order, size, TEXT_TESTS, textTest } from './operations.js'
import { ANYTHING, choose, constant, just, mayBeTrue, negated, then, thenAll } from './outcomes.js'
import type { Outcomes, Term } from './outcomes.js'

// An operator must be able to read the result, so a conjunction stops growing here.
const MAX_CHARACTERS = 400

// The API server allows an expression 1,000,000, which several rules may have to share.
const MAX_COST = 400_000

// Steps and functions are expanded at each use, which could take exponential time.
const MAX_EXPANSIONS = 2000

interface Context {
  readonly setting: Setting
  readonly scope: Scope
  /** The loops of the rule and the arguments of functions; and the variables of macros, by name. */
  readonly bound: ReadonlyMap<Variable | string, Term>
  /** How many loops lie around the expression. */
  readonly depth: number
  readonly allowance: { expansions: number }
}

/** Holds for every request on which the rule has a finding or fails. A native policy is not looked into. */
export function ruleCondition(rule: Rule | CompiledRule, setting: Setting): Formula {
  if (!('stages' in rule)) return ALWAYS
  const allowance = { expansions: MAX_EXPANSIONS }
  return mayBeTrue(ofStages(rule.stages(), { setting, scope: rule.block.scope, bound: new Map(), depth: 0, allowance }))
}

function ofStages([stage, ...rest]: readonly (Loop | Step)[], context: Context): Outcomes {
  if (stage === undefined) return constant(true)
  if (stage.role === 'step') return both(asBool(ofStep(stage, context)), () => ofStages(rest, context), 2)
  return then(ofStep(stage.list, context), (range) => loop(range, stage, context, (inner) => ofStages(rest, inner)))
}

function ofStep({ code, scope }: Step, context: Context): Outcomes {
  return derive(code.expression, entering(scope, context))
}

/** The variables of macros do not reach into a step or a function. */
function entering(scope: Scope, context: Context, args: readonly (readonly [Variable, Term])[] = []): Context {
  const kept = [...context.bound].filter(([key]) => typeof key !== 'string')
  return { ...context, scope, bound: new Map([...kept, ...args]) }
}

function derive(expression: Expression, context: Context): Outcomes {
  if (context.allowance.expansions-- <= 0) return ANYTHING
  const value = constantOf(expression)
  if (value !== undefined) return constant(value)
  const of = (part: Expression): Outcomes => derive(part, context)
  const { setting } = context
  switch (expression.kind) {
    case 'identifier':
      return ofVariable(expression.name, context)
    case 'select':
      return then(of(expression.target), (term) =>
        (expression.optional ? lookUp : select)(term, expression.field, setting),
      )
    case 'index':
      return thenAll([of(expression.target), of(expression.index)], ([term, key]) =>
        term !== undefined && key?.is === 'constant' && typeof key.value === 'string'
          ? (expression.optional ? lookUp : select)(term, key.value, setting)
          : ANYTHING,
      )
    case 'has':
      return then(of({ ...expression.select, optional: true }), hasValue)
    case 'unary':
      return expression.operator === '!' ? negated(asBool(of(expression.operand))) : ANYTHING
    case 'conditional':
      return choose(
        asBool(of(expression.condition)),
        () => of(expression.whenTrue),
        () => of(expression.whenFalse),
      )
    case 'binary':
      return ofBinary(expression, context)
    case 'call':
      return ofCall(expression, context)
    case 'macro':
      return ofMacro(expression, context)
    default:
      return ANYTHING
  }
}

function ofVariable(name: string, context: Context): Outcomes {
  const variable = context.scope.lookUp(name)
  const term = context.bound.get(name) ?? (variable && context.bound.get(variable))
  if (term !== undefined) return just(term)
  if (variable?.role === 'root') return root(variable.name, context.setting)
  if (variable?.role === 'step') return ofStep(variable, context)
  if (variable?.role !== 'constant') return ANYTHING
  context.setting.asked.add('trustsSettings')
  return context.setting.trustsSettings ? constant(variable.value) : ANYTHING
}

function ofBinary({ operator, left, right }: Binary, context: Context): Outcomes {
  const second = (): Outcomes => derive(right, context)
  const first = derive(left, context)
  if (operator === '&&') return both(asBool(first), () => asBool(second()))
  if (operator === '||')
    return choose(
      asBool(first),
      () => constant(true),
      () => asBool(second()),
    )
  return then(first, (a) =>
    then(second(), (b) => {
      if (operator === '==') return equality(a, b)
      if (operator === '!=') return negated(equality(a, b))
      if (operator === 'in') return membership(a, b)
      const isOrder = operator === '<' || operator === '<=' || operator === '>' || operator === '>='
      return isOrder ? order(a, operator, b) : ANYTHING
    }),
  )
}

/** `first && second`; or `first` alone, which holds more often, if the two need more than `room` times the limit. */
function both(first: Outcomes, second: () => Outcomes, room = 1): Outcomes {
  const followedBy = (next: () => Outcomes): Outcomes => choose(first, next, () => constant(false))
  const whole = followedBy(second)
  const { text, cost } = mayBeTrue(whole)
  const fits = whole.doubt !== ALWAYS && text.length <= room * MAX_CHARACTERS && cost <= MAX_COST
  return fits ? whole : followedBy(() => ANYTHING)
}

function ofCall({ name, target, args }: Call, context: Context): Outcomes {
  const of = (part: Expression): Outcomes => derive(part, context)
  const called = target === undefined ? context.scope.vocabulary.functions.get(name) : undefined
  if (called !== undefined) {
    const { body } = called
    if (!(body instanceof Code) || called.standIn?.() !== undefined) return ANYTHING
    return thenAll(args.map(of), (terms) => {
      const given = called.args.map((argument, position) => [argument, terms[position] as Term] as const)
      return derive(body.expression, entering(called.scope, context, given))
    })
  }
  if (target?.kind === 'identifier' && target.name === 'optional') {
    const makesOne = name === 'of' || name === 'none'
    return makesOne ? thenAll(args.map(of), ([content]) => just({ is: 'optional', content })) : ANYTHING
  }
  const [subject, argument] = target === undefined ? args : [target, ...args]
  if (subject === undefined) return ANYTHING
  return then(of(subject), (term) => {
    if (argument !== undefined && TEXT_TESTS.includes(name)) {
      return then(of(argument), (text) => textTest(name, term, text))
    }
    if (name === 'dyn') return just(term)
    if (name === 'size') return size(term)
    if (name === 'podSpecOf') return podPart(term, 'podSpec', context.setting)
    if (name === 'podMetaOf') return podPart(term, 'podMeta', context.setting)
    if (name === 'hasValue') return hasValue(term)
    if (term.is !== 'optional' || (name !== 'orValue' && name !== 'value')) return ANYTHING
    return term.content ? just(term.content) : argument ? of(argument) : ANYTHING
  })
}

function hasValue(term: Term): Outcomes {
  return term.is === 'optional' ? constant(term.content !== undefined) : ANYTHING
}

function ofMacro({ name, target, variables, args }: Macro, context: Context): Outcomes {
  const [[variable, secondVariable], [body]] = [variables, args]
  const isQuantifier = name === 'exists' || name === 'all'
  if (!isQuantifier || variable === undefined || secondVariable !== undefined || body === undefined) return ANYTHING
  const signed = (outcomes: Outcomes): Outcomes => (name === 'all' ? negated(outcomes) : outcomes)
  return then(derive(target, context), (range) =>
    signed(loop(range, variable, context, (inner) => signed(asBool(derive(body, inner))))),
  )
}

function loop(range: Term, variable: Loop | string, context: Context, body: (inner: Context) => Outcomes): Outcomes {
  const depth = context.depth + 1
  return anyOf(range, `e${depth}`, (element) =>
    body({ ...context, depth, bound: new Map([...context.bound, [variable, element]]) }),
  )
}
