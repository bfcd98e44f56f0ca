import type { Logger } from 'pino'
import type { Finding, RuleError } from '../engine/finding.js'
import type { AdmissionRequest } from '../kube/admission-request.js'
import { stringAt } from '../kube/object.js'
import { clip } from '../report/printable.js'
import type { Decided } from './decision.js'
import { shownOutcome, MAX_NAME_LENGTH, MAX_TEXT_LENGTH, subjectOf, varietyFirst } from './wording.js'

// Container runtimes split lines at 16 KB, which this many findings of the usual length stay under.
const MAX_LOGGED = 25

/** A finding or an error can quote any value of the object, so those about a Secret are logged by name only. */
function holdsSecretData({ kind }: AdmissionRequest): boolean {
  return kind.kind === 'Secret'
}

export function logDecision(log: Logger, { stage, request, verdict, decision, milliseconds }: Decided): void {
  const quotes = !holdsSecretData(request)
  const findings = verdict.findings.filter(({ outcome }) => outcome !== 'noted')
  const { errors, skipped } = verdict
  const omitted = Math.max(0, findings.length - MAX_LOGGED) + Math.max(0, errors.length - MAX_LOGGED)
  const line: Record<string, unknown> = {
    decision,
    stage,
    uid: clip(request.uid, MAX_NAME_LENGTH),
    operation: request.operation,
    kind: clip(request.kind.kind, MAX_NAME_LENGTH),
    namespace: clip(request.namespace, MAX_NAME_LENGTH),
    name: clip(request.name || stringAt(request.object, 'metadata', 'generateName'), MAX_NAME_LENGTH),
    user: clip(request.userInfo.username, MAX_NAME_LENGTH),
    durationMs: Math.round(milliseconds * 1000) / 1000,
  }
  // Added only when present, since pino pays for an undefined key as well.
  if (request.dryRun) line.dryRunRequest = true
  if (findings.length > 0) line.findings = sample(findings).map((finding) => findingEntry(finding, quotes))
  if (errors.length > 0) line.errors = sample(errors).map((error) => errorEntry(error, quotes))
  if (omitted > 0) line.omitted = omitted
  if (skipped.length > 0) line.skipped = skipped.length
  if (verdict.dependents !== undefined) line.unjudgedDependents = verdict.dependents.unjudged

  if (errors.length > 0) log.error(line, 'review')
  else if (findings.some((finding) => (finding.wouldBe ?? finding.outcome) === 'denied')) log.warn(line, 'review')
  else log.info(line, 'review')
}

function sample<T extends Finding | RuleError>(items: readonly T[]): readonly T[] {
  return items.length > MAX_LOGGED ? varietyFirst(items).slice(0, MAX_LOGGED) : items
}

function findingEntry(finding: Finding, quotes: boolean): object {
  const { policy, rule, softened, field, message, breaks } = finding
  const text = quotes && { field: clip(field, MAX_NAME_LENGTH), message: clip(message, MAX_TEXT_LENGTH) }
  return { policy, rule, outcome: shownOutcome(finding), softened, breaks: breaks && subjectOf(breaks), ...text }
}

function errorEntry({ policy, rule, message }: RuleError, quotes: boolean): object {
  return { policy, rule, message: quotes ? clip(message, MAX_TEXT_LENGTH) : undefined }
}
