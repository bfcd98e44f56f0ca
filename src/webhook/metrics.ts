import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client'
import type { ClusterSource, KindStatus } from '../cluster/cluster-source.js'
import { mayDeny, type PolicySet, type Rule } from '../policy/policy-set.js'
import { OPERATIONS } from './admission-review.js'
import { DECISIONS, type Decided } from './decision.js'
import { STAGES, type Stage } from './stage.js'
import { labelOf, type Label } from './wording.js'

export type ReloadSource = 'policies' | 'certificate' | 'client_ca'

// From a typical review up to the API server's default timeout.
const DURATION_BUCKETS = [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10]

// A run of observations finds prom-client's code and data in the cache, which a single one does not.
const DURATION_BATCH = 128

// A preview (`--dry-run=server`) stores nothing, so what it was told is not counted as having happened.
const COUNTED_DECISIONS = [...DECISIONS, 'preview'] as const

/** No label takes its value from a request, apart from the four operations, so callers cannot add series. */
export class Metrics {
  readonly registry = new Registry()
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
  private readonly ruleSkips = this.counter('rule_skips_total', 'Rules that lacked cluster state.', ['policy', 'rule'])
  private readonly rejected = this.counter('rejected_requests_total', 'Requests given an HTTP error.', ['code'])
  private readonly handshakes = this.counter('tls_handshake_errors_total', 'Callers that could not connect.', [])
  private readonly reloads = this.counter('reloads_total', 'Reloads after start-up.', ['source', 'result'])
  private readonly lastReload = this.gauge('last_reload_successful', '0 while a bad edit is being ignored.', ['source'])
  private readonly expiry = this.gauge('certificate_expiry_timestamp_seconds', 'When the certificate in use ends.', [])
  private readonly policies = this.gauge('policies', 'Policies in force.', ['mode'])
  private readonly droppedLines = this.counter('log_lines_dropped_total', 'Lines that the log would not take.', [])

  constructor() {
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

  describeProcess(version: string): void {
    this.gauge('build_info', 'Always 1.', ['version']).set({ version }, 1)
    collectDefaultMetrics({ register: this.registry })
    // Gauges that are named like counters, which promtool refuses. Each has a twin without the suffix.
    for (const name of ['handles', 'requests', 'resources'])
      this.registry.removeSingleMetric(`nodejs_active_${name}_total`)
  }

  describeCluster(cluster: Pick<ClusterSource, 'status' | 'indexFailures'>, backlogSize: () => number): void {
    const gauge = (name: string, help: string, read: (kind: KindStatus) => number): Gauge =>
      new Gauge({
        ...this.describe(name, help, ['kind']),
        collect() {
          this.reset()
          for (const each of cluster.status()) this.set({ kind: each.kind }, read(each))
        },
      })
    gauge('cluster_kind_synced', '0 while rules that read this kind are skipped.', ({ synced }) => Number(synced))
    gauge('cluster_objects', 'Objects in the cluster view.', ({ objects }) => objects)
    new Gauge({
      ...this.describe('dependents_backlog', 'Stored objects whose dependencies are still to be worked out.', []),
      collect() {
        this.set(backlogSize())
      },
    })
    new Counter({
      ...this.describe('index_errors_total', 'Objects left out of an index because it failed on them.', ['index']),
      collect() {
        this.reset()
        for (const [index, count] of cluster.indexFailures()) this.inc({ index }, count)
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
      const outcome = labelOf(finding)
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

  countDroppedLines(lines: number): void {
    this.droppedLines.inc(lines)
  }

  /** What is in force is what the source holds. */
  markCurrent(source: ReloadSource): void {
    for (const result of ['success', 'failure']) this.reloads.inc({ source, result }, 0)
    this.lastReload.set({ source }, 1)
  }

  countReload(source: ReloadSource, result: 'success' | 'failure'): void {
    this.reloads.inc({ source, result })
    this.lastReload.set({ source }, Number(result === 'success'))
  }

  setCertificateExpiry(expires: Date): void {
    this.expiry.set(expires.getTime() / 1000)
  }

  setPolicies({ policies }: PolicySet): void {
    const enforced = policies.filter(({ rules }) => rules.some(({ mode }) => mode === 'enforce')).length
    this.policies.set({ mode: 'enforce' }, enforced)
    this.policies.set({ mode: 'dry-run' }, policies.length - enforced)
    // increase() cannot see the first increment of a series that did not exist before it.
    for (const rule of policies.flatMap(({ rules }) => rules)) {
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

  private counter<L extends string>(name: string, help: string, labelNames: L[]): Counter<L> {
    return new Counter(this.describe(name, help, labelNames))
  }

  private gauge<L extends string>(name: string, help: string, labelNames: L[]): Gauge<L> {
    return new Gauge(this.describe(name, help, labelNames))
  }

  private describe<L extends string>(
    name: string,
    help: string,
    labelNames: L[],
  ): { name: string; help: string; labelNames: L[]; registers: Registry[] } {
    return { name: `portcullis_${name}`, help, labelNames, registers: [this.registry] }
  }
}

/** In either mode, since a namespace can be in dry-run while the rule is not. */
function possibleOutcomes(rule: Rule): Label[] {
  const outcomes: Label[] = mayDeny(rule) ? ['denied', 'would_deny'] : []
  if (rule.action === 'mutate') outcomes.push('patched', 'would_patch')
  return rule.action === 'note' ? outcomes : [...outcomes, 'warned']
}
