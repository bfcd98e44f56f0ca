import type { Meter } from '../../cel/meter.js'
import type { Type } from '../../cel/types.js'
import type { Result, Value } from '../../cel/values.js'

/** A global function that policies get on top of CEL's own. */
export interface Builtin {
  readonly name: string
  /** For the generated reference: a call with named arguments, and what it answers. */
  readonly usage: string
  readonly summary: string
  /** Arguments are checked against these, at load and by their outermost type at each call. */
  readonly parameters: readonly Type[]
  readonly returns: Type | ((args: readonly Type[]) => Type)
  /** Pure. It returns an `EvaluationError` rather than throw, and spends in proportion to its work. */
  run(args: readonly Value[], meter: Meter): Result
}
