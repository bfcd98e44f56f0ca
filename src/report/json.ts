import type { SourcePosition } from '../manifests/input-error.js'
import { findingsOf, problemsOf, type PlacedFinding, type Report } from './report.js'
import { summarise } from './summary.js'

export function renderJson(report: Report): string {
  const document = {
    findings: findingsOf(report).map(findingJson),
    skipped: report.objects.flatMap(({ skipped, position }) =>
      skipped.map((skip) => ({ ...skip, ...place(position) })),
    ),
    errors: problemsOf(report).map(({ position, ...problem }) => ({ ...problem, ...place(position) })),
    passedOver: report.passedOver ?? [],
    unread: report.unread ?? [],
    fixes: report.fixes?.map(({ finding, obstacle }) => ({
      ...findingJson(finding),
      fixed: obstacle === undefined,
      obstacle,
    })),
    enforcement: report.enforcement,
    summary: summarise(report),
  }
  return `${JSON.stringify(document, null, 2)}\n`
}

/** Key by key, so that nothing becomes part of the interface by being added to `Finding`. */
function findingJson(finding: PlacedFinding): object {
  const { policy, rule, action, outcome, wouldBe, kind, namespace, name, field, message, symptom, fix, value } = finding
  const { apiVersion, uid, labels, stale } = finding
  const subject = { apiVersion, kind, namespace, name, uid: uid || undefined, labels, field }
  return {
    policy,
    rule,
    action,
    outcome,
    wouldBe,
    stale,
    ...subject,
    message,
    symptom,
    fix,
    value,
    append: finding.append,
    breaks: finding.breaks,
    ...place(finding.position),
  }
}

function place(position: SourcePosition | undefined): Partial<SourcePosition> {
  return { file: position?.file, line: position?.line, column: position?.column }
}
