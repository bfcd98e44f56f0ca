// JUnit XML: a suite for each file or namespace, and a test case for each object.
import type { Unread } from '../api/unread.js'
import { objectLabel } from '../kube/object-name.js'
import { groupBy } from '../kube/group-by.js'
import { formatPosition, type InputError } from '../manifests/input-error.js'
import { markup, type Markup } from './markup.js'
import { fails, type FailOn, type JudgedObject, type PlacedFinding, type Report } from './report.js'
import { dryRunCounts } from './summary.js'
import { explanation, problemText, ruleLabel } from './wording.js'

interface TestCase {
  readonly suite: string
  readonly name: string
  readonly status: 'passed' | 'failure' | 'error' | 'skipped'
  readonly body: Markup
  readonly findings?: readonly PlacedFinding[]
}

export function renderJUnit(report: Report, { failOn }: { readonly failOn: FailOn }): string {
  const cases = [
    ...(report.inputErrors ?? []).map(inputErrorCase),
    ...report.objects.map((object) => ({ ...objectCase(object, failOn), findings: object.findings })),
    ...(report.unread ?? []).map(unreadCase),
  ]
  const suites = groupBy(cases, ({ suite }) => suite)
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="portcullis ${report.command}" ${counts(cases)}>
${[...suites].map(([name, members]) => suiteElement(name, members))}</testsuites>
`.text
}

function suiteElement(name: string, cases: readonly TestCase[]): Markup {
  const elements = cases.map(
    (testCase) => markup`    <testcase classname="${name}" name="${testCase.name}">${testCase.body}</testcase>\n`,
  )
  const skipped = cases.filter(({ status }) => status === 'skipped').length
  return markup`  <testsuite name="${name}" ${counts(cases)} skipped="${skipped}">\n${dryRunProperties(cases)}${elements}  </testsuite>\n`
}

/** A would-be denial fails no case, so the suite's counts do not show it. */
function dryRunProperties(cases: readonly TestCase[]): Markup {
  const properties = Object.entries(dryRunCounts(cases.flatMap(({ findings = [] }) => findings)))
    .filter(([, count]) => count > 0)
    .map(([name, count]) => markup`<property name="${name}" value="${count}"/>`)
  return properties.length === 0 ? markup`` : markup`    <properties>${properties}</properties>\n`
}

function counts(cases: readonly TestCase[]): Markup {
  const count = (status: TestCase['status']): number => cases.filter((testCase) => testCase.status === status).length
  return markup`tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`
}

function inputErrorCase({ position, message, reason }: InputError): TestCase {
  return {
    suite: position?.file ?? 'input',
    name: position === undefined ? 'input' : formatPosition(position),
    status: 'error',
    body: markup`<error message="${reason}" type="input">${message}</error>`,
  }
}

function unreadCase({ what, reason, failed }: Unread): TestCase {
  if (failed)
    return { suite: 'unread', name: what, status: 'error', body: markup`<error message="${reason}" type="unread"/>` }
  return { suite: 'unread', name: what, status: 'skipped', body: markup`<skipped message="${reason}"/>` }
}

/** Most readers show one failure or error for a case, so an object's findings share one. */
function objectCase(object: JudgedObject, failOn: FailOn): TestCase {
  const suite = object.position?.file ?? (object.namespace || '(cluster)')
  const name = objectLabel(object)
  const failing = object.findings.filter((finding) => fails(finding, failOn))
  const errors = object.errors.filter(({ ignored }) => !ignored)
  const remarks = [
    ...object.findings.filter((finding) => !fails(finding, failOn)).flatMap(findingLines),
    ...object.skipped.map((skip) => `skipped [${ruleLabel(skip)}]: ${skip.reason}`),
    ...object.errors.filter(({ ignored }) => ignored).map(problemText),
  ]
  const output = remarks.length === 0 ? markup`` : markup`<system-out>${lines(remarks)}</system-out>`
  const details = lines([...errors.map(problemText), ...failing.flatMap(findingLines)])
  const [error] = errors
  const [failure] = failing
  const cause = error ?? failure
  if (cause === undefined) return { suite, name, status: 'passed', body: output }
  const status = error === undefined ? 'failure' : 'error'
  const body = markup`<${status} message="${cause.message}" type="${ruleLabel(cause)}">${details}</${status}>${output}`
  return { suite, name, status, body }
}

function findingLines(finding: PlacedFinding): string[] {
  const place = finding.position === undefined ? '' : `${formatPosition(finding.position)} `
  const heading = `${finding.outcome} [${ruleLabel(finding)}]: ${place}${finding.field}`
  return [heading, ...explanation(finding).map((line) => `  ${line}`)]
}

function lines(texts: readonly string[]): Markup[] {
  return texts.map((text) => markup`${text}\n`)
}
