import type { Evaluator } from '../../cel/environment.js'
import { spend } from '../../cel/meter.js'
import { Failure, type Result } from '../../cel/values.js'
import { evaluateAll } from './evaluate-all.js'
import type { Frame } from '../policy-set.js'
import type { LibraryFunction } from './scope.js'

/**
 * Fixed slots are enough, because no function can be entered while it runs. Functions are pure, so the last result
 * answers a call with the same arguments: thirty policies may ask the same about one object.
 */
export function callFunction(
  definition: LibraryFunction,
  body: Evaluator<Frame>,
  resultSlot: number,
  args: readonly Evaluator<Frame>[],
): Evaluator<Frame> {
  const argumentSlots = definition.args.map(({ slot }) => slot)
  const stepSlots = definition.scope.steps().map(({ slot }) => slot)
  const enter = (frame: Frame): Result => {
    const { slots } = frame
    // The budget may end before there is a new one.
    slots.set(resultSlot, undefined)
    for (const slot of stepSlots) slots.set(slot, undefined)
    spend(frame, 1 + stepSlots.length)
    return slots.set(resultSlot, body(frame))
  }
  const [onlyArgument, onlySlot] = [args[0], argumentSlots[0]]
  if (args.length === 1 && onlyArgument !== undefined && onlySlot !== undefined) {
    return (frame) => {
      const value = onlyArgument(frame)
      const last = frame.slots.get(onlySlot) === value ? frame.slots.get(resultSlot) : undefined
      if (last !== undefined) return last
      if (value instanceof Failure) return value
      frame.slots.set(onlySlot, value)
      return enter(frame)
    }
  }
  return (frame) => {
    const values = evaluateAll(args, frame)
    if (values instanceof Failure) return values
    let last = frame.slots.get(resultSlot)
    let position = 0
    for (const slot of argumentSlots) {
      const value = values[position++]
      if (frame.slots.get(slot) !== value) last = undefined
      frame.slots.set(slot, value)
    }
    return last === undefined ? enter(frame) : last
  }
}
