import type { Unread } from '../api/unread.js'
import type { Enforcement } from '../audit/enforcement.js'
import type { StoredFinding, Subject } from '../audit/roll-up.js'
import type { Finding, Outcome, RuleError, Skip } from '../engine/finding.js'
import type { ObjectName } from '../kube/object-name.js'
import type { InputError, SourcePosition } from '../manifests/input-error.js'
import type { PassedOver } from '../manifests/parse.js'

/** One of a stored object also has its `apiVersion`, its `uid` and the labels that the operator names. */
export interface PlacedFinding extends StoredFinding, Partial<Omit<Subject, keyof ObjectName>> {
  /** Absent for an object that was read from a cluster. */
  readonly position?: SourcePosition
}

/** One object and its verdict. Objects without a finding are listed too. */
export interface JudgedObject extends ObjectName {
  readonly position?: SourcePosition
  readonly findings: readonly PlacedFinding[]
  readonly skipped: readonly Skip[]
  readonly errors: readonly RuleError[]
}

/** A value that `check --fix` wrote, or could not write. */
export interface FixAttempt {
  readonly finding: PlacedFinding
  /** Absent if it was written. */
  readonly obstacle?: string
}

/** What `check`, `scan` or `audit` found. Every output format is a rendering of this. */
export interface Report {
  readonly command: 'check' | 'scan' | 'audit'
  /** What was looked at, in words: the paths given, or the cluster's context. */
  readonly target: string
  readonly policies: readonly { readonly name: string; readonly summary: string }[]
  readonly objects: readonly JudgedObject[]
  /** What the findings were narrowed to, as `team=payments`. */
  readonly filter?: string
  /** Given where `objects` leaves out those with nothing to say. */
  readonly objectCount?: number
  /** The names of the labels that tell whose an object is. */
  readonly ownerLabels?: readonly string[] | undefined
  /** Only for stored objects. */
  readonly enforcement?: readonly Enforcement[]
  readonly inputErrors?: readonly InputError[]
  readonly passedOver?: readonly PassedOver[]
  readonly unread?: readonly Unread[]
  readonly fixes?: readonly FixAttempt[]
}

/** The most serious first. */
export const OUTCOMES: readonly Outcome[] = ['denied', 'warned', 'patched', 'noted']

/** A patch counts as a warning, since admission announces it with one. */
export const FAILING_OUTCOMES = {
  deny: ['denied'],
  warn: ['denied', 'warned', 'patched'],
  note: OUTCOMES,
  never: [],
} satisfies Record<string, readonly Outcome[]>

export type FailOn = keyof typeof FAILING_OUTCOMES

export function fails(finding: Finding, failOn: FailOn): boolean {
  const failing: readonly Outcome[] = FAILING_OUTCOMES[failOn]
  return failing.includes(finding.outcome)
}

export function findingsOf(report: Report): PlacedFinding[] {
  return report.objects.flatMap((object) => object.findings)
}

/** Bad input and rules that failed to run, in one shape. */
export interface Problem extends Partial<RuleError> {
  readonly message: string
  readonly position?: SourcePosition
}

/** An error that a `failurePolicy` ignores is told of, but fails nothing. */
export function levelOf({ ignored }: Problem): 'warning' | 'error' {
  return ignored ? 'warning' : 'error'
}

export function problemsOf(report: Report): Problem[] {
  return [
    ...(report.inputErrors ?? []).map(({ reason, position }) => ({ message: reason, position })),
    ...(report.unread ?? []).flatMap(({ what, reason, failed }) =>
      failed ? { message: `could not read ${what}: ${reason}` } : [],
    ),
    ...report.objects.flatMap(({ errors, position }) => errors.map((error) => ({ ...error, position }))),
  ]
}
