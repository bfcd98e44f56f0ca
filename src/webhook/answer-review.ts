import { withBreakage, type ChangeOptions } from '../audit/change-review.js'
import { turnClock } from '../audit/turn-clock.js'
import type { WatchedCluster } from '../audit/watched-cluster.js'
import { evaluate } from '../engine/evaluate.js'
import type { RuleError, Verdict } from '../engine/finding.js'
import type { AdmissionRequest } from '../kube/admission-request.js'
import { rulesOf, type PolicySet } from '../policy/policy-set.js'
import { readAdmissionReview, type Stage } from './admission-review.js'
import { parseJson } from './bounded-json.js'
import { logDecision } from './decision-log.js'
import { decisionOf, type Decision } from './decision.js'
import { Refusal } from './refusal.js'
import { buildResponse, type AnsweredReview } from './response.js'
import type { Telemetry } from './telemetry.js'

/** From the text of an AdmissionReview to its answer. Throws `Refusal` instead. */
export function answerReview(
  text: string,
  stage: Stage,
  inForce: WatchedCluster,
  { log, metrics }: Telemetry,
): AnsweredReview {
  const { policies, view } = inForce
  const started = performance.now()
  const clock = turnClock()
  const request = readAdmissionReview(parseJson(text))
  const conclude = (verdict: Verdict, decision: Decision): AnsweredReview => {
    const answer = buildResponse(request.uid, stage, verdict)
    const decided = { stage, request, verdict, decision, milliseconds: performance.now() - started }
    metrics.countReview(decided)
    logDecision(log, decided)
    return answer
  }
  try {
    const now = Date.now()
    const own = evaluate(request, policies, view, { stage, now, clock })
    const verdict = stage === 'validate' ? withWhatBreaks(own, request, inForce, { now, clock }) : own
    return conclude(verdict, decisionOf(verdict))
  } catch (error) {
    const answer = conclude(
      { findings: [], skipped: [], errors: [crash(request, error)], object: request.object },
      'error',
    )
    // Dry-run must never stand in a request's way. Otherwise the operator's failurePolicy decides.
    if (isAllDryRun(policies, request)) return answer
    throw new Refusal(500, 'the review could not be evaluated; the log has the cause')
  }
}

/** What a change breaks is only a warning, so a failure to tell must not refuse the request. */
function withWhatBreaks(
  own: Verdict,
  request: AdmissionRequest,
  inForce: WatchedCluster,
  options: ChangeOptions,
): Verdict {
  try {
    return withBreakage(own, request, inForce, options)
  } catch (error) {
    return { ...own, errors: [...own.errors, crash(request, error)] }
  }
}

/** The engine contains the failures of rules, so this is a fault of its own. */
function crash({ kind, namespace, name }: AdmissionRequest, error: unknown): RuleError {
  return { policy: 'portcullis', rule: 'engine', kind: kind.kind, namespace, name, message: String(error) }
}

function isAllDryRun(set: PolicySet, { namespace }: AdmissionRequest): boolean {
  return set.isDryRunNamespace(namespace) || rulesOf(set).every(({ mode }) => mode === 'dry-run')
}
