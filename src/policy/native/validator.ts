import { typeNameOf } from '../../cel/convert.js'
import { BudgetExhausted } from '../../cel/meter.js'
import { bool, string } from '../../cel/types.js'
import { EvaluationError, Failure, Unknown, type Result } from '../../cel/values.js'
import type { Manifest } from '../../manifests/read.js'
import type { Faults } from '../source/faults.js'
import { asApiServerWords } from './error-wording.js'
import { NativeExpressions, type Activation, type Compiled } from './expressions.js'
import type { PolicySpec } from './formats.js'

// Both are the API server's. A longer message falls back to the static one, and a longer annotation is cut.
const MAX_MESSAGE_BYTES = 5 * 1024
const MAX_ANNOTATION_LENGTH = 10 * 1024

/** What one run of a policy can come to. The binding decides what each means for the request. */
export interface Outcomes {
  violation(message: string): void
  /** A validation or a match condition failed to run. */
  error(message: string): void
  annotation(key: string, value: string): void
  /** An audit annotation failed to run, or the binding has no parameters. */
  fault(message: string): void
  unknown(reason: string): void
}

interface Validation {
  readonly condition: Compiled
  readonly messageExpression: Compiled | undefined
  readonly message: string
}

/** The expressions of one policy, run as the API server runs them. */
export class Validator {
  readonly readsNamespace: boolean
  private readonly matchConditions: readonly Compiled[]
  private readonly validations: readonly Validation[]
  private readonly annotations: readonly { readonly key: string; readonly value: Compiled }[]

  constructor(spec: PolicySpec, manifest: Manifest, faults: Faults) {
    const expressions = new NativeExpressions(manifest, spec.paramKind !== undefined)
    faults.map((spec.variables ?? []).entries(), ([position, { name, expression }]) =>
      expressions.define(name, expression, ['spec', 'variables', position, 'expression']),
    )
    this.matchConditions = faults.map((spec.matchConditions ?? []).entries(), ([position, { expression }]) =>
      expressions.compile(expression, ['spec', 'matchConditions', position, 'expression'], bool),
    )
    this.validations = faults.map((spec.validations ?? []).entries(), ([position, validation]) => {
      const { expression, message = '', messageExpression = '' } = validation
      const path = ['spec', 'validations', position]
      return {
        condition: expressions.compile(expression, [...path, 'expression'], bool),
        messageExpression:
          messageExpression === ''
            ? undefined
            : expressions.compile(messageExpression, [...path, 'messageExpression'], string),
        message: message.trim() || `failed expression: ${expression.trim()}`,
      }
    })
    this.annotations = faults.map((spec.auditAnnotations ?? []).entries(), ([position, { key, valueExpression }]) => {
      const path = ['spec', 'auditAnnotations', position, 'valueExpression']
      return { key, value: expressions.compile(valueExpression, path, string, { kind: 'null' }) }
    })
    this.readsNamespace = expressions.readsNamespace
  }

  run(activation: Activation, outcomes: Outcomes): void {
    if (!this.meetsConditions(activation, outcomes)) return
    activation.hasMatched = true
    for (const validation of this.validations) {
      const result = attempt(validation.condition, activation)
      if (result instanceof Unknown) outcomes.unknown(result.message)
      else if (result instanceof EvaluationError) outcomes.error(result.message)
      else if (result !== true) outcomes.violation(messageOf(validation, activation))
    }
    for (const { key, value } of this.annotations) annotate(key, value, activation, outcomes)
  }

  /** One false condition settles it, whatever became of the others. */
  private meetsConditions(activation: Activation, outcomes: Outcomes): boolean {
    if (this.matchConditions.length === 0) return true
    const errors = new Set<string>()
    let unknown: Unknown | undefined
    for (const condition of this.matchConditions) {
      const result = attempt(condition, activation)
      if (result === false) return false
      if (result instanceof Unknown) unknown ??= result
      else if (result instanceof EvaluationError) errors.add(result.message)
    }
    const joined = [...errors].join(', ')
    if (unknown !== undefined) outcomes.unknown(unknown.message)
    else if (errors.size > 0) outcomes.error(errors.size > 1 ? `[${joined}]` : joined)
    return unknown === undefined && errors.size === 0
  }
}

function attempt({ source, evaluate }: Compiled, activation: Activation): Result {
  const failed = (cause: string): Result => new EvaluationError(`expression '${source}' resulted in error: ${cause}`)
  try {
    const result = evaluate(activation)
    return result instanceof EvaluationError ? failed(asApiServerWords(result.message)) : result
  } catch (thrown) {
    // The API server has no such time limit, so the engine tells of it in its own words.
    if (!(thrown instanceof BudgetExhausted) || activation.clock?.isLate) throw thrown
    // A variable that was being evaluated has no value.
    activation.variables.length = 0
    return failed('operation cancelled: actual cost limit exceeded')
  }
}

function messageOf({ messageExpression, message }: Validation, activation: Activation): string {
  const result = messageExpression && attempt(messageExpression, activation)
  const computed = typeof result === 'string' ? result.trim() : ''
  return computed === '' || computed.includes('\n') || Buffer.byteLength(computed) > MAX_MESSAGE_BYTES
    ? message
    : computed
}

function annotate(key: string, value: Compiled, activation: Activation, outcomes: Outcomes): void {
  const result = attempt(value, activation)
  if (result instanceof Unknown) {
    outcomes.unknown(result.message)
  } else if (result instanceof Failure) {
    outcomes.fault(result.message)
  } else if (typeof result === 'string') {
    if (result.trim() !== '') outcomes.annotation(key, result.trim().slice(0, MAX_ANNOTATION_LENGTH))
  } else if (result !== null) {
    const fault = `valueExpression '${value.source}' resulted in unsupported return type: ${typeNameOf(result)}.`
    outcomes.fault(`${fault} Return type must be either string or null.`)
  }
}
