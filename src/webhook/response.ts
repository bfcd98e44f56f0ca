import type { Verdict } from '../engine/finding.js'
import { REVIEW_API_VERSION, type Stage } from './admission-review.js'
import { auditAnnotationsOf } from './audit-annotations.js'
import { denialMessage } from './denial.js'
import { warningsOf } from './warnings.js'

interface AdmissionResponse {
  uid: string
  allowed: boolean
  status?: { status: 'Failure'; code: number; reason: string; message: string }
  patchType?: 'JSONPatch'
  patch?: string
  warnings?: string[]
  auditAnnotations?: Record<string, string>
}

export interface AnsweredReview {
  readonly apiVersion: string
  readonly kind: 'AdmissionReview'
  readonly response: AdmissionResponse
}

/** Every AdmissionReview that the server sends is built here. */
export function buildResponse(uid: string, stage: Stage, verdict: Verdict): AnsweredReview {
  const response: AdmissionResponse = { uid, allowed: true }
  if (verdict.findings.length > 0 || verdict.errors.length > 0 || verdict.dependents !== undefined) {
    const denials = verdict.findings.filter(({ outcome }) => outcome === 'denied')
    const patches = verdict.findings.flatMap(({ patch }) => patch ?? [])
    if (denials[0] !== undefined) {
      response.allowed = false
      // With 422 Invalid, kubectl would print the causes and leave out the message.
      response.status = {
        status: 'Failure',
        code: 403,
        reason: 'Forbidden',
        message: denialMessage(denials[0], denials),
      }
    } else if (stage === 'mutate' && patches.length > 0) {
      response.patchType = 'JSONPatch'
      response.patch = Buffer.from(JSON.stringify(patches)).toString('base64')
    }
    const warnings = warningsOf(verdict, stage)
    if (warnings.length > 0) response.warnings = warnings
    response.auditAnnotations = auditAnnotationsOf(verdict)
  }
  return { apiVersion: REVIEW_API_VERSION, kind: 'AdmissionReview', response }
}
