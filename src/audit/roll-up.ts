import type { Encounter, Finding, RuleError, Skip } from '../engine/finding.js'
import { formatPath, startsWith, type FieldPath } from '../kube/field-path.js'
import { compareText } from '../kube/identity.js'
import type { Kind } from '../kube/kinds.js'
import { podPath } from '../kube/pod-spec.js'
import type { Labels, Reference } from './ownership.js'

/** The object that findings are reported at. */
export interface Subject extends Reference {
  /** Only those that the operator names. */
  readonly labels: Labels
}

export interface StoredFinding extends Finding {
  /** It held when it could last be checked, but a kind that it rests on cannot be read now. */
  readonly stale?: true
  /** It was found in something of this kind that the object makes. `message` names which; this one does not. */
  readonly seenIn?: { readonly kind: string; readonly message: string }
  /** The webhook is not called for its namespace. */
  readonly unguarded?: true
}

export interface Results {
  readonly findings: readonly StoredFinding[]
  readonly skipped: readonly Skip[]
  readonly errors: readonly RuleError[]
}

/** An object, with what was found in it and in everything that it made. */
export interface ScannedObject extends Subject, Results {
  readonly findings: readonly (StoredFinding & Subject)[]
}

export function compareSubjects(a: Subject, b: Subject): number {
  return compareText(a.namespace, b.namespace) || compareText(a.kind, b.kind) || compareText(a.name, b.name)
}

/** Gathers the results of a workload and of what it made, so that each fault is reported once, at the workload. */
export class RollUp {
  private readonly findings: StoredFinding[] = []
  private readonly skipped: Skip[] = []
  private readonly errors: RuleError[] = []
  private readonly faults = new Set<string>()
  private isJudged = false

  /** `templatePath` is where the subject keeps its pod template, if it was read and has one. */
  constructor(
    private readonly subject: Subject,
    private readonly templatePath: FieldPath | undefined,
  ) {}

  /** Owners come before what they made. `madeName` is given for all but the subject itself. */
  add(kind: Kind, results: Results, madeName: string | undefined): void {
    const isNewRule = (earlier: readonly Encounter[], { policy, rule }: Encounter): boolean =>
      !earlier.some((each) => each.policy === policy && each.rule === rule)
    const name = { kind: this.subject.kind, name: this.subject.name }
    this.isJudged = true
    for (const skip of results.skipped) if (isNewRule(this.skipped, skip)) this.skipped.push({ ...skip, ...name })
    for (const error of results.errors) if (isNewRule(this.errors, error)) this.errors.push({ ...error, ...name })

    for (const finding of results.findings.filter((one) => !this.faults.has(faultOf(kind, one)))) {
      this.faults.add(faultOf(kind, finding))
      this.findings.push(madeName === undefined ? finding : this.movedUp(kind, madeName, finding))
    }
  }

  /** Undefined if nothing was added. */
  result(): ScannedObject | undefined {
    if (!this.isJudged) return undefined
    const { subject, skipped, errors } = this
    return { ...subject, findings: this.findings.map((finding) => ({ ...finding, ...subject })), skipped, errors }
  }

  private movedUp(kind: Kind, madeName: string, finding: StoredFinding): StoredFinding {
    const inPod = withinPod(kind, finding.path)
    const path = this.templatePath && inPod ? [...this.templatePath, ...inPod] : finding.path
    return { ...seenIn(finding, kind.kind, `${kind.kind} ${madeName}`), path, field: formatPath(path) }
  }
}

export function seenIn(finding: StoredFinding, kind: string, title: string): StoredFinding {
  return { ...finding, message: `${finding.message} (Seen in ${title}.)`, seenIn: { kind, message: finding.message } }
}

// Without list indices, since an injected container shifts those of the template.
function faultOf(kind: Kind, { policy, rule, path }: Finding): string {
  return JSON.stringify([policy, rule, (withinPod(kind, path) ?? path).filter((step) => typeof step === 'string')])
}

function withinPod(kind: Kind, path: FieldPath): FieldPath | undefined {
  const prefix = podPath(kind)
  return prefix !== undefined && startsWith(path, prefix) ? path.slice(prefix.length) : undefined
}
