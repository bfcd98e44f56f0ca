import { mergeFailures } from '../../cel/compile-operator.js'
import { typeNameOf } from '../../cel/convert.js'
import type { Evaluator } from '../../cel/environment.js'
import { mapKeys } from '../../cel/maps.js'
import { spend } from '../../cel/meter.js'
import { EvaluationError, Failure, isList, isStringMap, Unknown, type Result, type Value } from '../../cel/values.js'
import type { Compiler } from './compiler.js'
import type { Frame, Hit, Rule, RuleListener } from '../policy-set.js'
import type { Loop, Step } from './scope.js'

/** `pending` is the failure of an outer condition, which a false inner one still absorbs, as `&&` would. */
type Stage = (frame: Frame, listener: RuleListener, pending: Failure | undefined) => void

/** A rule's loops and conditions from the outermost in, with each condition as soon as the loops it reads are bound. */
export function stagesOf(loops: readonly Loop[], conditions: readonly Step[], compiler: Compiler): (Loop | Step)[] {
  const ordered = orderLoops(loops, compiler)
  const gatesAfter = (position: number): Step[] =>
    conditions.filter((gate) => ordered.findLastIndex((loop) => compiler.step(gate).uses.loops.has(loop)) === position)
  return [...gatesAfter(-1), ...ordered.flatMap((loop, position) => [loop, ...gatesAfter(position)])]
}

export function compileRunner(
  loops: readonly Loop[],
  conditions: readonly Step[],
  makeHit: (frame: Frame) => Hit | Failure | undefined,
  compiler: Compiler,
): Rule['run'] {
  let stage: Stage = (frame, listener, pending) => {
    const hit = pending ?? makeHit(frame)
    if (hit instanceof Failure) report(hit, listener)
    else if (hit !== undefined) listener.hit(hit)
  }
  for (const part of stagesOf(loops, conditions, compiler).toReversed()) {
    stage = part.role === 'loop' ? looped(part, stage, compiler) : gated(compiler.step(part).evaluate, stage)
  }
  const first = stage
  return (frame, listener) => first(frame, listener, undefined)
}

/** Most objects fail a policy's own condition, or give its loop nothing, which then settles all its rules at once. */
export function compileGuard(
  loops: readonly Loop[],
  conditions: readonly Step[],
  compiler: Compiler,
): (frame: Frame) => boolean {
  const outermost = (steps: readonly Step[]): Evaluator<Frame> | undefined =>
    steps.map((step) => compiler.step(step)).find(({ uses }) => uses.loops.size === 0)?.evaluate
  const condition = outermost(conditions)
  const list = outermost(loops.map((loop) => loop.list))
  return (frame) => {
    if (condition?.(frame) === false) return false
    const elements = list?.(frame)
    return !Array.isArray(elements) || elements.length > 0
  }
}

/** A loop reads fewer loops than any loop that reads it. Ties go by name, since Helm sorts keys. */
function orderLoops(loops: readonly Loop[], compiler: Compiler): Loop[] {
  const depth = (loop: Loop): number => compiler.step(loop.list).uses.loops.size
  return loops.toSorted((a, b) => depth(a) - depth(b) || (a.name < b.name ? -1 : 1))
}

function gated(condition: Evaluator<Frame>, next: Stage): Stage {
  return (frame, listener, pending) => {
    const result = condition(frame)
    if (result === true) next(frame, listener, pending)
    else if (result !== false)
      next(frame, listener, mergeFailures(pending, failureOf(result, '"when"', 'true or false')))
  }
}

function looped(loop: Loop, next: Stage, compiler: Compiler): Stage {
  const { evaluate } = compiler.step(loop.list)
  const staleSlots = compiler.slotsStaleAfter(loop)
  return (frame, listener, pending) => {
    const result = evaluate(frame)
    const elements = elementsOf(result, frame)
    if (elements === undefined) {
      report(mergeFailures(pending, failureOf(result, `the loop "${loop.name}"`, 'a list or a map')), listener)
      return
    }
    const { slots } = frame
    for (let position = 0; position < elements.length; position++) {
      spend(frame, 1)
      // A policy's loop is run again for each rule. If it has one element, its steps still hold.
      if (slots.get(loop.positionSlot) !== position || slots.get(loop.slot) !== elements[position]) {
        slots.set(loop.slot, elements[position])
        slots.set(loop.positionSlot, position)
        for (const slot of staleSlots) slots.set(slot, undefined)
      }
      next(frame, listener, pending)
    }
  }
}

function elementsOf(result: Result, frame: Frame): readonly Value[] | undefined {
  if (isList(result)) return result
  return isStringMap(result) ? mapKeys(result, frame).toSorted() : undefined
}

function failureOf(result: Result, subject: string, expected: string): Failure {
  return result instanceof Failure
    ? result
    : new EvaluationError(`${subject} gave ${typeNameOf(result)}, not ${expected}`)
}

function report(failure: Failure, listener: RuleListener): void {
  if (failure instanceof Unknown) listener.skip(failure.message)
  else listener.fail(failure.message)
}
