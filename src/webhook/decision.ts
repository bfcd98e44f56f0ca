import type { Verdict } from '../engine/finding.js'
import type { AdmissionRequest } from '../kube/admission-request.js'
import type { Stage } from './admission-review.js'

/** Gravest first. `error` is a review that got no verdict at all. */
export const DECISIONS = ['error', 'denied', 'patched', 'warned', 'allowed'] as const

export type Decision = (typeof DECISIONS)[number]

/** One finished review, as the log and the metrics see it. */
export interface Decided {
  readonly stage: Stage
  readonly request: AdmissionRequest
  readonly verdict: Verdict
  readonly decision: Decision
  readonly milliseconds: number
}

export function decisionOf({ findings, errors, dependents }: Verdict): Decision {
  const gravest = DECISIONS.find((decision) => findings.some(({ outcome }) => outcome === decision))
  return gravest ?? (errors.length > 0 || dependents !== undefined ? 'warned' : 'allowed')
}
