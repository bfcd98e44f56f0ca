import { formatPosition } from '../manifests/input-error.js'
import type { Difference } from '../testing/compare.js'
import type { CaseResult } from '../testing/run-case.js'
import type { Gap, TestRun } from '../testing/run-tests.js'
import { formatInputError } from './input-errors.js'
import { printable } from './printable.js'
import { softeningRemark } from './wording.js'

const GAP_WORDING = { firing: 'no case fires it', quiet: 'no case leaves it quiet' }

function hasFailed({ differences, errors }: CaseResult): boolean {
  return differences.length > 0 || errors.length > 0
}

export function failureCount({ results, gaps, faults }: TestRun): number {
  return results.filter(hasFailed).length + gaps.length + faults.length
}

export function formatTestRun(run: TestRun): string {
  const passed = run.results.filter((result) => !hasFailed(result)).length
  return [
    ...run.notices.map(({ message, position }) => printable(`notice: ${formatPosition(position)}: ${message}`)),
    ...run.results.flatMap(formatIgnored),
    ...run.faults.map(formatInputError),
    ...run.results.filter(hasFailed).map(formatFailure),
    ...run.gaps.map(formatGap),
    `${passed} passed, ${failureCount(run)} failed`,
  ].join('\n\n')
}

function formatIgnored({ case: { site }, ignored }: CaseResult): string[] {
  return ignored.map((error) => printable(`notice: ${formatPosition(site.position)}: ${error}`))
}

function formatFailure({ case: { spec, site }, differences, errors }: CaseResult): string {
  const lines = [
    `FAIL ${formatPosition(site.position)}: ${spec.name}`,
    ...errors.map((error) => `  ! ${error}`),
    ...differences.flatMap(differenceLines),
  ]
  return lines.map(printable).join('\n')
}

function differenceLines({ sign, text, finding }: Difference): string[] {
  const line = `  ${sign} ${sign === '-' ? 'expected' : 'got     '} ${text}`
  if (finding?.softened === undefined) return [line]
  // Its author is reading, so the advice is given even where the rule has made its choice.
  return [line, `             ${softeningRemark({ ...finding, sparedByDefault: true })}`]
}

function formatGap({ rule, missing }: Gap): string {
  return printable(`FAIL ${formatPosition(rule.position)}: rule ${rule.policy}/${rule.name}: ${GAP_WORDING[missing]}`)
}
