import { evaluate } from '../engine/evaluate.js'
import type { Verdict } from '../engine/finding.js'
import type { AdmissionRequest } from '../kube/admission-request.js'
import type { ClusterView } from '../kube/cluster-view.js'
import type { PolicySet } from '../policy/policy-set.js'
import { readAdmissionReview } from './admission-review.js'
import { parseBoundedJson } from './bounded-json.js'
import { logDecision } from './decision-log.js'
import { decisionOf, type Decision } from './decision.js'
import { Refusal } from './refusal.js'
import { buildResponse, type AnsweredReview } from './response.js'
import type { Stage } from './stage.js'
import type { Telemetry } from './telemetry.js'

/** A policy set and the view that serves its needs. They are replaced together. */
export interface InForce {
  readonly policies: PolicySet
  readonly view: ClusterView
}

/** From the bytes of an AdmissionReview to its answer. Throws `Refusal` instead. */
export function answerReview(
  body: Buffer,
  stage: Stage,
  { policies, view }: InForce,
  { log, metrics }: Telemetry,
): AnsweredReview {
  const started = performance.now()
  const request = readAdmissionReview(parseBoundedJson(body))
  const conclude = (verdict: Verdict, decision: Decision): AnsweredReview => {
    const answer = buildResponse(request.uid, stage, verdict)
    const decided = { stage, request, verdict, decision, milliseconds: performance.now() - started }
    metrics.countReview(decided)
    logDecision(log, decided)
    return answer
  }
  try {
    const verdict = evaluate(request, policies, view, { stage, now: Date.now() })
    return conclude(verdict, decisionOf(verdict))
  } catch (error) {
    const answer = conclude(crashVerdict(request, error), 'error')
    // Dry-run must never stand in a request's way. Otherwise the operator's failurePolicy decides.
    if (isAllDryRun(policies, request)) return answer
    throw new Refusal(500, 'the review could not be evaluated; the log has the cause')
  }
}

/** The engine contains the failures of rules, so this is a fault of its own. */
function crashVerdict(request: AdmissionRequest, error: unknown): Verdict {
  const { kind, namespace, name, object } = request
  const message = String(error)
  const failure = { policy: 'portcullis', rule: 'engine', kind: kind.kind, namespace, name, message }
  return { findings: [], skipped: [], errors: [failure], object }
}

function isAllDryRun(set: PolicySet, { namespace }: AdmissionRequest): boolean {
  const rules = set.policies.flatMap((policy) => policy.rules)
  return set.isDryRunNamespace(namespace) || rules.every(({ mode }) => mode === 'dry-run')
}
