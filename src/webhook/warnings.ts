import { OUT_OF_TIME, type Encounter, type Finding, type RuleError, type Verdict } from '../engine/finding.js'
import { oneLine } from '../report/printable.js'
import { additionRemark, changeOf, counted, softeningRemark, sentence } from '../report/wording.js'
import { MAX_FIX_LENGTH, MAX_NAME_LENGTH, MAX_TEXT_LENGTH, subjectOf, tallyPolicies, varietyFirst } from './wording.js'
import type { Stage } from './admission-review.js'
import { BUDGET_EXHAUSTED } from '../cel/meter.js'

// Once the warnings of one request pass 4,096 characters, the API server cuts each to 256, which loses every fix.
// Both stages count towards that, so they share it.
const BUDGET: Record<Stage, number> = { mutate: 1024, validate: 3072 }

// The line that counts what did not fit stays whole even if another webhook's warnings set off that cut.
const SUMMARY_LENGTH = 256

// Names a dozen objects or so, which tells more than one further fix would.
const ALSO_BROKEN_LENGTH = 500

// Enough for a sidecar while all warnings fit, and else for a toleration. The object itself shows the rest.
const MAX_VALUE_LENGTH = { roomy: 600, tight: 120 }

// More rules than this exhaust their budget only if the object is to blame, and then they share one line.
const MAX_EXHAUSTED_SHOWN = 2

/** Patches, warnings and failed rules, as lines that the API server passes on whole. Notes are for `check`. */
export function warningsOf({ findings, errors, dependents }: Verdict, stage: Stage): string[] {
  const late = errors.filter(({ message }) => message === OUT_OF_TIME)
  const exhausted = errors.filter(({ message }) => message === BUDGET_EXHAUSTED)
  const cutShort = late.length > 0 || exhausted.length > MAX_EXHAUSTED_SHOWN ? [...exhausted, ...late] : []
  const caveats = [...cutShortLines(cutShort), ...(dependents === undefined ? [] : [unjudgedLine(dependents)])]
  const broken = errors.filter((error) => !cutShort.includes(error))
  return [...findingLines(findings, broken, BUDGET[stage] - caveats.join('').length), ...caveats]
}

function findingLines(findings: readonly Finding[], errors: readonly RuleError[], budget: number): string[] {
  const shown = findings.filter(({ outcome }) => outcome === 'warned' || outcome === 'patched')
  const items = varietyFirst<Finding | RuleError>([...errors, ...shown].sort((a, b) => rank(a) - rank(b)))
  for (const withSymptoms of [true, false]) {
    const lines = fit(items, budget, withSymptoms)
    if (lines.length === items.length) return [...new Set(lines)]
  }
  const reserved = SUMMARY_LENGTH + (items.some(isBreakage) ? ALSO_BROKEN_LENGTH : 0)
  const lines = fit(items, budget - reserved, false)
  const rest = items.slice(lines.length)
  const others = rest.filter((item) => !isBreakage(item))
  const alsoBroken = alsoBrokenLines(items.slice(0, lines.length), rest)
  return [...new Set(lines), ...alsoBroken, ...(others.length > 0 ? [summary(others)] : [])]
}

function isBreakage(item: Finding | RuleError): item is Finding & Required<Pick<Finding, 'breaks'>> {
  return 'breaks' in item
}

function alsoBrokenLines(told: readonly (Finding | RuleError)[], untold: readonly (Finding | RuleError)[]): string[] {
  const labelsOf = (items: typeof told): string[] => items.filter(isBreakage).map(({ breaks }) => subjectOf(breaks))
  const labels = new Set(labelsOf(untold))
  for (const label of labelsOf(told)) labels.delete(label)
  if (labels.size === 0) return []
  const start = `This would also break ${counted(labels.size, 'more object')}: `
  return [oneLine(start + [...labels].join(', '), ALSO_BROKEN_LENGTH).replace(/,[^,]*\.\.\.$/, ', ...')]
}

function cutShortLines(errors: readonly RuleError[]): string[] {
  const [first] = errors
  if (first === undefined) return []
  const extent = `${subjectOf(first)} is too costly to judge in full, so ${counted(errors.length, 'rule')} did not finish`
  return [`${extent}: ${oneLine(tallyPolicies(errors), SUMMARY_LENGTH)}`]
}

function unjudgedLine({ total, unjudged }: NonNullable<Verdict['dependents']>): string {
  const extent =
    total === undefined
      ? 'The object is so costly that no time was left to judge what this change breaks'
      : `Of ${counted(total, 'stored object')} that this change may break, time ran out for ${unjudged}, which were not judged`
  return `${extent}. "portcullis check" previews a change in full, and "scan" shows what it broke.`
}

/** What matters most comes first, because the end may not fit. */
function rank(item: Finding | RuleError): number {
  if (!isFinding(item)) return 1
  if (item.wouldBe === 'denied') return 0
  if (item.breaks !== undefined) return 4
  return item.action === 'warn' ? 3 : 2
}

function isFinding(item: Finding | RuleError): item is Finding {
  return 'outcome' in item
}

/** As many lines as fit. The first always does, shortened if it must be. */
function fit(items: readonly (Finding | RuleError)[], budget: number, withSymptoms: boolean): string[] {
  const lines: string[] = []
  let left = budget
  for (const item of items) {
    const maxLength = withSymptoms ? Infinity : budget
    const line = isFinding(item) ? findingLine(item, withSymptoms, maxLength) : errorLine(item, maxLength)
    left -= line.length
    if (left < 0) break
    lines.push(line)
  }
  return lines
}

function findingLine(finding: Finding, withSymptom: boolean, maxLength: number): string {
  const place = finding.field === '' ? '' : ` ${oneLine(finding.field, MAX_NAME_LENGTH)}`
  const heading = `${subjectOf(finding)}${place} [${finding.policy}]: ${whatHappened(finding, withSymptom)}`
  const symptom = withSymptom && finding.outcome !== 'patched' ? oneLine(finding.symptom, MAX_TEXT_LENGTH) : ''
  // Message and fix share what the heading leaves, so that a long value in the one cannot push out the other.
  const room = Math.max(maxLength - heading.length - ' Fix: .'.length, SUMMARY_LENGTH)
  const fix = oneLine(finding.fix, Math.min(MAX_FIX_LENGTH, Math.max(room >> 1, room - finding.message.length)))
  const message = oneLine(finding.message, Math.min(MAX_TEXT_LENGTH, room - fix.length))
  const advice = `${symptom === '' ? '' : ` You would see: ${sentence(symptom)}`}${fix === '' ? '' : ` Fix: ${fix}`}`
  return oneLine(`${heading}${advice === '' ? message : sentence(message)}${advice}`, maxLength)
}

function whatHappened(finding: Finding, isRoomy: boolean): string {
  const shorten = (json: string): string => oneLine(json, MAX_VALUE_LENGTH[isRoomy ? 'roomy' : 'tight'])
  const remarks = [softeningRemark(finding, shorten), additionRemark(finding)]
  if (finding.wouldBe === 'denied') remarks.unshift('Dry-run: would be denied.')
  if (finding.wouldBe === 'patched') remarks.unshift(`Dry-run: would be patched ${changeOf(finding, shorten)}.`)
  if (finding.outcome === 'patched') remarks.unshift(`Patched ${changeOf(finding, shorten)}.`)
  return remarks.map((remark) => remark && `${remark} `).join('')
}

function errorLine(error: RuleError, maxLength: number): string {
  const cause = sentence(oneLine(error.message, MAX_TEXT_LENGTH))
  const advice = "Tell the cluster's operator."
  return oneLine(
    `${subjectOf(error)} [${error.policy}]: Rule ${error.rule} failed to run: ${cause} ${advice}`,
    maxLength,
  )
}

function summary(rest: readonly (Encounter & Pick<Finding, 'wouldBe'>)[]): string {
  const denials = rest.filter(({ wouldBe }) => wouldBe === 'denied').length
  const count = `${rest.length} more did not fit here${denials === 0 ? '' : ` (${denials} would be denied)`}`
  return oneLine(`${count}; "portcullis check" shows them all: ${tallyPolicies(rest)}`, SUMMARY_LENGTH)
}
