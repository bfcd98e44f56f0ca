import { typeNameOf } from '../../cel/convert.js'
import type { Evaluator } from '../../cel/environment.js'
import { spend } from '../../cel/meter.js'
import type { Type } from '../../cel/types.js'
import { EvaluationError, Failure, type Value } from '../../cel/values.js'
import type { Frame } from '../policy-set.js'
import { evaluateAll } from './evaluate-all.js'
import type { Builtin } from '../builtins/builtin.js'

export function callBuiltin(builtin: Builtin, args: readonly Evaluator<Frame>[]): Evaluator<Frame> {
  const expectedTypes = builtin.parameters.map(runTimeName)
  return (frame) => {
    const values = evaluateAll(args, frame)
    if (values instanceof Failure) return values
    spend(frame, 1)
    for (let position = 0; position < values.length; position++) {
      const expected = expectedTypes[position]
      const actual = typeNameOf(values[position] as Value)
      if (expected === undefined || actual === expected) continue
      return new EvaluationError(`argument ${position + 1} of ${builtin.usage} must be ${expected}, not ${actual}`)
    }
    return builtin.run(values, frame)
  }
}

function runTimeName(type: Type): string | undefined {
  switch (type.kind) {
    case 'dyn':
      return undefined
    case 'record':
      return 'map'
    case 'optional':
      return 'optional_type'
    case 'opaque':
      return type.name
    default:
      return type.kind
  }
}
