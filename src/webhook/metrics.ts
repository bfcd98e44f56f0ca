import { Counter, Histogram } from 'prom-client'
import { mayDeny, rulesOf, type PolicySet, type Rule } from '../policy/policy-set.js'
import type { OutcomeLabel } from '../report/wording.js'
import { DECISIONS, type Decided } from './decision.js'
import { ProcessMetrics } from './process-metrics.js'
import { shownOutcome } from './wording.js'
import { OPERATIONS } from '../kube/admission-request.js'
import { STAGES, type Stage } from './admission-review.js'

// From a typical review up to the API server's default timeout.
const DURATION_BUCKETS = [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10]

// A run of observations finds prom-client's code and data in the cache, which a single one does not.
const DURATION_BATCH = 128

// A preview (`--dry-run=server`) stores nothing, so what it was told is not counted as having happened.
const COUNTED_DECISIONS = [...DECISIONS, 'preview'] as const

/** No label takes its value from a request, apart from the four operations, so callers cannot add series. */
export class Metrics extends ProcessMetrics {
  // Counted here and handed over at each scrape: prom-client sorts and joins the labels at every increment.
  private readonly reviewCounts = STAGES.flatMap((stage) =>
    OPERATIONS.flatMap((operation) =>
      COUNTED_DECISIONS.map((decision) => ({ labels: { stage, operation, decision }, count: 0 })),
    ),
  )
  private readonly duration = new Histogram({
    ...this.describe('review_duration_seconds', 'Time to parse, evaluate and answer a review.', ['stage']),
    buckets: DURATION_BUCKETS,
    collect: () => this.observeDurations(),
  })
  private readonly unobservedSeconds: Record<Stage, number[]> = { mutate: [], validate: [] }
  private readonly findings = this.counter('findings_total', 'Findings, but for previews.', [
    'policy',
    'rule',
    'outcome',
  ])
  private readonly ruleErrors = this.counter('rule_errors_total', 'Rules that failed to run.', ['policy', 'rule'])
  private readonly ruleSkips = this.counter('rule_skips_total', 'Rules that lacked cluster state, or met a limit.', [
    'policy',
    'rule',
  ])
  private readonly rejected = this.counter('rejected_requests_total', 'Requests given an HTTP error.', ['code'])
  private readonly handshakes = this.counter('tls_handshake_errors_total', 'Callers that could not connect.', [])
  private readonly expiry = this.gauge('certificate_expiry_timestamp_seconds', 'When the certificate in use ends.', [])

  constructor() {
    super()
    // rate() cannot see the first increment of a series that did not exist before it.
    for (const stage of STAGES) this.duration.zero({ stage })
    const reviews: Counter = new Counter({
      ...this.describe('reviews_total', 'Reviews answered.', ['stage', 'operation', 'decision']),
      collect: () => {
        reviews.reset()
        for (const { labels, count } of this.reviewCounts) reviews.inc(labels, count)
      },
    })
  }

  countReview({ stage, request, verdict, decision, milliseconds }: Decided): void {
    const row = STAGES.indexOf(stage) * OPERATIONS.length + OPERATIONS.indexOf(request.operation)
    const column = COUNTED_DECISIONS.indexOf(request.dryRun && decision !== 'error' ? 'preview' : decision)
    const series = this.reviewCounts[row * COUNTED_DECISIONS.length + column]
    if (series !== undefined) series.count++
    if (this.unobservedSeconds[stage].push(milliseconds / 1000) >= DURATION_BATCH) this.observeDurations()
    for (const finding of request.dryRun ? [] : verdict.findings) {
      const outcome = shownOutcome(finding)
      if (outcome !== undefined) this.findings.inc({ policy: finding.policy, rule: finding.rule, outcome })
    }
    for (const { policy, rule } of verdict.errors) this.ruleErrors.inc({ policy, rule })
    for (const { policy, rule } of verdict.skipped) this.ruleSkips.inc({ policy, rule })
  }

  countRejection(code: number): void {
    this.rejected.inc({ code })
  }

  countHandshakeFailure(): void {
    this.handshakes.inc()
  }

  setCertificateExpiry(expires: Date): void {
    this.expiry.set(expires.getTime() / 1000)
  }

  override setPolicies(set: PolicySet): void {
    super.setPolicies(set)
    // increase() cannot see the first increment of a series that did not exist before it.
    for (const rule of rulesOf(set)) {
      const labels = { policy: rule.policy, rule: rule.name }
      this.ruleErrors.inc(labels, 0)
      this.ruleSkips.inc(labels, 0)
      for (const outcome of possibleOutcomes(rule)) this.findings.inc({ ...labels, outcome }, 0)
    }
  }

  private observeDurations(): void {
    for (const stage of STAGES) {
      for (const seconds of this.unobservedSeconds[stage].splice(0)) this.duration.observe({ stage }, seconds)
    }
  }
}

/** In either mode, since a namespace can be in dry-run while the rule is not. */
function possibleOutcomes(rule: Rule): OutcomeLabel[] {
  const outcomes: OutcomeLabel[] = mayDeny(rule) ? ['denied', 'would_deny'] : []
  if (rule.action === 'mutate') outcomes.push('patched', 'would_patch')
  return rule.action === 'note' ? outcomes : [...outcomes, 'warned']
}
