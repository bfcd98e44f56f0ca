import type { Call, Expression } from '../../cel/ast.js'
import type { Evaluator } from '../../cel/environment.js'
import { spend } from '../../cel/meter.js'
import { EvaluationError, Failure, Optional, type Result } from '../../cel/values.js'
import type { FieldPath } from '../../kube/field-path.js'
import { isJsonList, isJsonObject } from '../../kube/object.js'
import { Code } from '../source/code.js'
import type { Compiler } from './compiler.js'
import { placeByIdentity } from './place-by-identity.js'
import { formatPosition } from '../../manifests/input-error.js'
import type { Frame } from '../policy-set.js'
import { rootPlace } from './root-variables.js'
import type { Scope, Variable } from './scope.js'
import { Uses } from './uses.js'

/** Undefined for what is not part of the object. */
type Place = FieldPath | undefined | Failure

// The result's elements are the target's, in some order.
const REARRANGING = ['filter', 'sort', 'sortBy', 'distinct']

/** Turns a rule's `field` into a path in the object. */
export function compilePlace(
  code: Code,
  scope: Scope,
  compiler: Compiler,
  uses: Uses,
): (frame: Frame) => FieldPath | Failure {
  const own = new Uses()
  compiler.body(code, scope, own)
  uses.include(own)
  const readsObject = own.roots.has('object') || own.roots.has('podSpec') || own.roots.has('podMeta')
  if (!(readsObject && mayBePlace(code.expression, scope))) {
    throw code.error('"field" must be a place in the object, such as object.spec.replicas or podSpec.dnsPolicy.')
  }
  const evaluators = new Map<Expression, Evaluator<Frame>>()
  return (frame) =>
    new PlaceFinder(frame, compiler, evaluators).place(code.expression, scope) ??
    new EvaluationError(
      `"field" is not a place in the object, at ${formatPosition(code.site.position)}. A computed value has none, ` +
        'so name the field that it came from',
    )
}

function mayBePlace(expression: Expression, scope: Scope): boolean {
  switch (expression.kind) {
    case 'identifier':
      return scope.lookUp(expression.name)?.role !== 'constant' && !['oldObject', 'request'].includes(expression.name)
    case 'select':
    case 'index':
      return mayBePlace(expression.target, scope)
    case 'conditional':
      return mayBePlace(expression.whenTrue, scope) && mayBePlace(expression.whenFalse, scope)
    default:
      return expression.kind === 'call' || expression.kind === 'macro'
  }
}

/** True only where it is certain. */
export function startsInPodSpec(expression: Expression, scope: Scope): boolean {
  if (expression.kind === 'identifier') {
    const variable = scope.lookUp(expression.name)
    const step = variable?.role === 'loop' ? variable.list : variable
    return step?.role === 'step' ? startsInPodSpec(step.code.expression, step.scope) : expression.name === 'podSpec'
  }
  if (expression.kind === 'binary')
    return [expression.left, expression.right].every((side) => startsInPodSpec(side, scope))
  const keepsPlace =
    expression.kind === 'select' ||
    expression.kind === 'index' ||
    (expression.kind === 'macro' && expression.name === 'filter') ||
    (expression.kind === 'call' && expression.name === 'orValue' && expression.args[0]?.kind === 'list')
  return keepsPlace && expression.target !== undefined && startsInPodSpec(expression.target, scope)
}

/** Follows an expression back to the object. It runs only for a finding, so ordinary evaluation carries no places. */
class PlaceFinder {
  /** What was written for the arguments of the functions that it has entered. */
  private readonly written = new Map<Variable, { readonly expression: Expression; readonly scope: Scope }>()

  constructor(
    private readonly frame: Frame,
    private readonly compiler: Compiler,
    private readonly evaluators: Map<Expression, Evaluator<Frame>>,
  ) {}

  place(expression: Expression, scope: Scope): Place {
    const place = this.follow(expression, scope)
    if (place !== undefined) return place
    const value = this.unwrapped(expression, scope)
    return value instanceof Failure ? undefined : placeByIdentity(this.frame.request.object, value)
  }

  private follow(expression: Expression, scope: Scope): Place {
    switch (expression.kind) {
      case 'identifier':
        return this.variable(expression.name, scope)
      case 'select':
        return this.below(expression.target, expression.field, scope)
      case 'index': {
        const step = this.evaluate(expression.index, scope)
        if (typeof step === 'number') return this.element(expression.target, step, scope)
        if (typeof step === 'string') return this.below(expression.target, step, scope)
        return step instanceof Failure ? step : undefined
      }
      case 'conditional':
        return this.branch(expression, scope, (taken) => this.place(taken, scope))
      case 'call': {
        const { name, target, args } = expression
        const [argument] = args
        if (target === undefined && name === 'dyn' && argument) return this.place(argument, scope)
        if (target === undefined) return this.inside(expression, scope, (body, inner) => this.place(body, inner))
        if (name === 'value') return this.place(target, scope)
        if (name === 'first') return this.element(target, 0, scope)
        if ((name !== 'orValue' && name !== 'or') || argument === undefined) return undefined
        const absent = this.unwrapped(target, scope) === undefined
        return (absent ? this.place(argument, scope) : undefined) ?? this.place(target, scope)
      }
      default:
        return undefined
    }
  }

  private variable(name: string, scope: Scope): Place {
    const variable = scope.lookUp(name)
    if (variable?.role === 'root') return rootPlace(variable.name, this.frame)
    if (variable?.role === 'step') return this.follow(variable.code.expression, variable.scope)
    const argument = variable && this.written.get(variable)
    if (argument) return this.place(argument.expression, argument.scope)
    if (variable?.role !== 'loop') return undefined
    const { code, scope: listScope } = variable.list
    const element = this.frame.slots.get(variable.slot)
    if (typeof element === 'object' && element !== null) return undefined
    const overMap = isJsonObject(this.compiler.step(variable.list).evaluate(this.frame))
    if (overMap) return this.below(code.expression, element as string, listScope)
    return this.element(code.expression, this.frame.slots.get(variable.positionSlot) as number, listScope)
  }

  /** Goes on in the body of a library's function, whose result may be a place that does not exist yet. */
  private inside(call: Call, scope: Scope, next: (body: Expression, scope: Scope) => Place): Place {
    const called = scope.vocabulary.functions.get(call.name)
    // The call leaves its arguments in their slots.
    if (!(called?.body instanceof Code) || this.evaluate(call, scope) instanceof Failure) return undefined
    for (const [position, expression] of call.args.entries()) {
      const argument = called.args[position]
      if (argument) this.written.set(argument, { expression, scope })
    }
    return next(called.body.expression, called.scope)
  }

  private below(parent: Expression, step: string | number, scope: Scope): Place {
    const place = this.place(parent, scope)
    return place === undefined || place instanceof Failure ? place : [...place, step]
  }

  private element(list: Expression, position: number, scope: Scope): Place {
    if (list.kind === 'identifier') {
      const variable = scope.lookUp(list.name)
      if (variable?.role === 'step') return this.element(variable.code.expression, position, variable.scope)
    }
    if (list.kind === 'call' && list.target === undefined) {
      const place = this.inside(list, scope, (body, inner) => this.element(body, position, inner))
      if (place !== undefined) return place
    }
    if (list.kind === 'conditional') return this.branch(list, scope, (taken) => this.element(taken, position, scope))
    if (list.kind === 'list' && !list.items.some(({ optional }) => optional)) {
      const item = list.items[position]
      return item && this.place(item.value, scope)
    }
    if (list.kind === 'binary') {
      const left = this.evaluate(list.left, scope)
      if (!isJsonList(left)) return undefined
      if (position < left.length) return this.element(list.left, position, scope)
      return this.element(list.right, position - left.length, scope)
    }
    if ((list.kind === 'macro' || list.kind === 'call') && list.target && REARRANGING.includes(list.name)) {
      return this.rearranged(list, list.target, position, scope)
    }
    return this.below(list, position, scope)
  }

  /** Equal elements are treated alike, so the nth copy in the result is the nth copy in the source. */
  private rearranged(list: Expression, source: Expression, position: number, scope: Scope): Place {
    const results = this.evaluate(list, scope)
    const originals = this.evaluate(source, scope)
    if (!isJsonList(results)) return undefined
    const element = results[position]
    if (!isJsonList(originals)) return typeof element === 'string' ? this.below(source, element, scope) : undefined
    spend(this.frame, originals.length)
    let earlierCopies = results.slice(0, position).filter((other) => other === element).length
    const original = originals.findIndex((other) => other === element && earlierCopies-- === 0)
    return original < 0 ? undefined : this.element(source, original, scope)
  }

  private branch(
    choice: Expression & { kind: 'conditional' },
    scope: Scope,
    next: (taken: Expression) => Place,
  ): Place {
    const condition = this.evaluate(choice.condition, scope)
    if (condition instanceof Failure) return condition
    return next(condition === true ? choice.whenTrue : choice.whenFalse)
  }

  private unwrapped(expression: Expression, scope: Scope): Result | undefined {
    const result = this.evaluate(expression, scope)
    return result instanceof Optional ? result.value : result
  }

  private evaluate(expression: Expression, scope: Scope): Result {
    const evaluate = this.evaluators.get(expression) ?? this.compiler.expression(expression, scope, new Uses())
    this.evaluators.set(expression, evaluate)
    return evaluate(this.frame)
  }
}
