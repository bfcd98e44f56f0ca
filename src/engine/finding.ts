import type { FieldPath } from '../kube/field-path.js'
import type { ObjectName } from '../kube/object-name.js'
import type { Json, KubeObject } from '../kube/object.js'
import type { Action, Hit } from '../policy/policy-set.js'

export type Outcome = 'denied' | 'patched' | 'warned' | 'noted'

/** Which rule met which object. One without a name goes by its `generateName`. */
export interface Encounter extends ObjectName {
  readonly policy: string
  readonly rule: string
}

export interface PatchOperation {
  readonly op: 'add' | 'replace'
  readonly path: string
  readonly value: Json
}

export interface Finding extends Encounter {
  /** The rule's action. */
  readonly action: Action
  /** What admission does with it. */
  readonly outcome: Outcome
  /** Only in dry-run, where the outcome is `warned`: what enforcing would have done. */
  readonly wouldBe?: 'denied' | 'patched'
  /** Why a `deny` or `mutate` rule only warns here. */
  readonly softened?: 'existing' | 'maybe-existing' | 'terminating' | 'template' | 'not-patched'
  /** The fault is `existing`, and the rule's author has not said whether it should be spared. */
  readonly sparedByDefault?: true
  /** What becomes of the Pods of a `template`. */
  readonly pods?: 'patched' | 'would-be-patched' | 'unpatched'
  /** The `policy/rule` whose patch brings the field into the object, or into its Pods. */
  readonly addedBy?: string
  readonly path: FieldPath
  /** The path as people write it. */
  readonly field: string
  readonly message: string
  readonly fix: string
  readonly symptom: string
  readonly consequence: string
  /** What belongs in the field. */
  readonly value?: Json
  /** What the value adds, if it is a list or a map that keeps all that the field has. */
  readonly gain?: Json
  /** In place of a value: the element that belongs in the list at the field. */
  readonly append?: Json
  /** Only where the outcome is `patched`. The patches of a verdict apply in the order of its findings. */
  readonly patch?: PatchOperation
  readonly auditAnnotation?: Hit['auditAnnotation']
  /** The fault would be another object's, and this one's change is its cause. */
  readonly breaks?: ObjectName & { readonly field: string }
}

/** A rule that needed an answer the cluster view does not have, or that met a limit on its neighbours. */
export interface Skip extends Encounter {
  readonly reason: string
}

/** The message of a `RuleError` when the clock of a review ended the rule. */
export const OUT_OF_TIME = 'the review ran out of time'

/** A rule that failed to run. If it denies on error, there is a finding as well. */
export interface RuleError extends Encounter {
  readonly message: string
  /** A native policy's `failurePolicy` is `Ignore`: the error is shown, but fails nothing. */
  readonly ignored?: true
}

export interface Verdict {
  readonly findings: readonly Finding[]
  readonly skipped: readonly Skip[]
  readonly errors: readonly RuleError[]
  /** The request's object with the verdict's patches applied. */
  readonly object: KubeObject | null
  /** Only where time ran out before every stored object that depends on this one was judged. */
  readonly dependents?: {
    /** Absent if it ran out before they were even found. */
    readonly total?: number
    readonly unjudged: number
  }
}
