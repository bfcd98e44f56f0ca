import type { ScannedObject } from '../audit/roll-up.js'
import type { Kind } from '../kube/kinds.js'
import { storedOutcome } from '../report/wording.js'
import { ProcessMetrics } from '../webhook/process-metrics.js'

/** A series exists only while it has a finding, so their number is bounded by the faults and not by the cluster. */
export class AuditMetrics extends ProcessMetrics {
  private readonly findings = this.gauge('audit_findings', 'Findings of stored objects.', [
    'namespace',
    'policy',
    'rule',
    'outcome',
  ])
  private readonly stale = this.gauge('audit_stale_findings', 'Those of them that cannot be checked now.', [])
  private readonly ruleErrors = this.gauge('audit_rule_errors', 'Stored objects that a rule fails on.', [
    'policy',
    'rule',
  ])
  private readonly writes = this.counter('audit_writes_total', 'Writes of Events and reports.', ['kind', 'result'])

  setFindings(objects: readonly ScannedObject[]): void {
    for (const gauge of [this.findings, this.stale, this.ruleErrors]) gauge.reset()
    for (const { namespace, findings, errors } of objects) {
      for (const finding of findings) {
        this.findings.inc({ namespace, policy: finding.policy, rule: finding.rule, outcome: storedOutcome(finding) })
        if (finding.stale) this.stale.inc()
      }
      for (const { policy, rule } of errors) this.ruleErrors.inc({ policy, rule })
    }
  }

  /** increase() cannot see the first increment of a series that did not exist before it. */
  expectWrites({ id }: Kind): void {
    for (const result of ['success', 'failure']) this.writes.inc({ kind: id, result }, 0)
  }

  countWrite({ id }: Kind, result: 'success' | 'failure'): void {
    this.writes.inc({ kind: id, result })
  }
}
