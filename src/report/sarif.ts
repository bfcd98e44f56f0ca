// SARIF 2.1.0, as code scanning on GitHub and the viewers in editors read it.
import { isAbsolute } from 'node:path'
import { pathToFileURL } from 'node:url'
import { objectLabel } from '../kube/object-name.js'
import type { SourcePosition } from '../manifests/input-error.js'
import { printable } from './printable.js'
import { findingsOf, levelOf, problemsOf, type PlacedFinding, type Report } from './report.js'
import { caveats, summarise } from './summary.js'
import { description, problemText, ruleLabel } from './wording.js'
import { workspacePath } from './workspace-path.js'

const LEVELS = { denied: 'error', warned: 'warning', patched: 'warning', noted: 'note' }

export function renderSarif(report: Report, { version }: { readonly version: string }): string {
  const findings = findingsOf(report)
  const problems = problemsOf(report)
  const summaries = new Map(report.policies.map(({ name, summary }) => [name, summary]))
  const policyOfRule = new Map(findings.map((finding) => [ruleLabel(finding), finding.policy]))
  const ruleIndices = new Map([...policyOfRule.keys()].map((id, index) => [id, index]))
  const rules = [...policyOfRule].map(([id, policy]) => ({
    id,
    shortDescription: message([summaries.get(policy) || id]),
  }))
  const toolExecutionNotifications = [
    ...problems.map((problem) => ({
      level: levelOf(problem),
      message: message([problemText(problem)]),
      locations: [{ physicalLocation: physicalLocation(problem.position) }],
    })),
    ...caveats(report).map((caveat) => ({ level: 'note', message: message([caveat]) })),
  ]
  const run = {
    tool: { driver: { name: 'Portcullis', version, rules } },
    invocations: [{ executionSuccessful: problems.every(({ ignored }) => ignored), toolExecutionNotifications }],
    columnKind: 'utf16CodeUnits',
    results: findings.map((finding) => result(finding, ruleIndices.get(ruleLabel(finding)))),
    properties: { summary: summarise(report) },
  }
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }
  return `${JSON.stringify(log, null, 2)}\n`
}

function result(finding: PlacedFinding, ruleIndex: number | undefined): object {
  const { action, outcome, name, field, position } = finding
  const logicalLocations = [{ kind: 'resource', name, fullyQualifiedName: objectLabel(finding) }]
  return {
    ruleId: ruleLabel(finding),
    ruleIndex,
    level: LEVELS[outcome],
    message: message(description(finding)),
    locations: [{ physicalLocation: physicalLocation(position), logicalLocations }],
    properties: { action, outcome, field },
  }
}

function physicalLocation(position: SourcePosition | undefined): object | undefined {
  if (position === undefined) return undefined
  // Code scanning refuses a result that has no file, so standard input gets a name.
  const path = workspacePath(position) ?? 'stdin'
  const uri = isAbsolute(path) ? pathToFileURL(path).href : path.split('/').map(encodeURIComponent).join('/')
  const region = position.line === undefined ? undefined : { startLine: position.line, startColumn: position.column }
  return { artifactLocation: { uri }, region }
}

/** `[text](target)` in a SARIF message is a link, and users' text must not become one. */
function message(lines: readonly string[]): { text: string } {
  return { text: lines.map((line) => printable(line).replaceAll('](', '\\](')).join('\n') }
}
