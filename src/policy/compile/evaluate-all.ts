import type { Evaluator } from '../../cel/environment.js'
import { Failure, Unknown, type Value } from '../../cel/values.js'
import type { Frame } from '../policy-set.js'

/** All the values, or else a failure among them; an unknown before an error. */
export function evaluateAll(evaluators: readonly Evaluator<Frame>[], frame: Frame): Value[] | Failure {
  const values = new Array<Value>(evaluators.length)
  let position = 0
  let error: Failure | undefined
  for (const evaluate of evaluators) {
    const result = evaluate(frame)
    if (!(result instanceof Failure)) values[position++] = result
    else if (result instanceof Unknown) return result
    else error ??= result
  }
  return error ?? values
}
