import type { Evaluator } from '../../cel/environment.js'
import { spend } from '../../cel/meter.js'
import { Failure, type Result, type Value } from '../../cel/values.js'
import { evaluateAll } from '../builtins/strict-call.js'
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
  const enter = (frame: Frame, isRepeated: boolean): Result => {
    const { slots } = frame
    const last = slots[resultSlot]
    if (isRepeated && last !== undefined) return last
    // The budget may end before there is a new one.
    slots[resultSlot] = undefined
    for (const slot of stepSlots) slots[slot] = undefined
    spend(frame, 1 + stepSlots.length)
    return (slots[resultSlot] = body(frame))
  }
  const [onlyArgument, onlySlot] = [args[0], argumentSlots[0]]
  if (args.length === 1 && onlyArgument !== undefined && onlySlot !== undefined) {
    return (frame) => {
      const value = onlyArgument(frame)
      if (value instanceof Failure) return value
      const isRepeated = frame.slots[onlySlot] === value
      frame.slots[onlySlot] = value
      return enter(frame, isRepeated)
    }
  }
  return (frame) => {
    const values = evaluateAll(args, frame)
    if (values instanceof Failure) return values
    let [position, isRepeated] = [0, true]
    for (const slot of argumentSlots) {
      const value = values[position++] as Value
      isRepeated &&= frame.slots[slot] === value
      frame.slots[slot] = value
    }
    return enter(frame, isRepeated)
  }
}
