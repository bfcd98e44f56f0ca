import type { Enforcement } from '../audit/enforcement.js'
import type { Outcome } from '../engine/finding.js'
import { objectLabel } from '../kube/object-name.js'
import { formatPosition, type SourcePosition } from '../manifests/input-error.js'
import {
  ENFORCEMENT_QUESTION,
  enforcementEffects,
  enforcementVerdict,
  safePoliciesSentence,
} from './enforcement-wording.js'
import { painter, type Paint } from './paint.js'
import { printable } from './printable.js'
import { findingsOf, type FixAttempt, type PlacedFinding, type Report } from './report.js'
import { caveats, someOf, totalsSentence } from './summary.js'
import { explanation, ruleLabel } from './wording.js'

/** A longer line is minified JSON or embedded data, and an excerpt of it would only bury the finding. */
const MAX_EXCERPT_LENGTH = 200

/** Errors are left out: they go to standard error whatever the format. */
export function renderText(report: Report, { colour }: { readonly colour: boolean }): string {
  const paint = painter(colour)
  const blocks = [
    ...findingsOf(report).map((finding) => findingLines(finding, paint)),
    (report.fixes ?? []).map((attempt) => fixLine(attempt, paint)),
    enforcementLines(report.enforcement ?? [], paint),
    [...caveats(report).map(printable), paint('strong', totalsSentence(report))],
  ]
  return blocks.flatMap((lines) => (lines.length === 0 ? [] : `${lines.join('\n')}\n`)).join('\n')
}

export function findingLines(finding: PlacedFinding, paint: Paint): string[] {
  const { outcome, consequence, position, field } = finding
  const subject =
    objectLabel(finding) + (outcome === 'denied' && consequence !== '' ? ` ${consequence.replace(/\.?$/, '.')}` : '')
  const place = [position === undefined ? '' : formatPosition(position), field].filter((part) => part !== '')
  const body = [
    ...(place.length === 0 ? [] : [printable(place.join('  '))]),
    ...excerptLines(position, outcome, paint),
    ...explanation(finding).map(printable),
  ]
  const heading = `${paint(outcome, `${outcome}:`)} ${paint('strong', subject)}  ${paint('faint', `[${ruleLabel(finding)}]`)}`
  return [heading, ...body.map((line) => `  ${line}`)]
}

function enforcementLines(answers: readonly Enforcement[], paint: Paint): string[] {
  if (answers.length === 0) return []
  const others = answers.filter(({ answer }) => answer !== 'safe')
  const lines = others.flatMap((one) => [
    `${one.policy}: ${enforcementVerdict(one)}.`,
    ...enforcementEffects(one).map(([heading, objects]) => `  ${heading}: ${someOf(objects.map(objectLabel))}`),
    ...one.gaps.map((gap) => `  ${gap}`),
  ])
  if (others.length < answers.length)
    lines.push(safePoliciesSentence(answers.length - others.length, others.length === 0))
  return [paint('strong', ENFORCEMENT_QUESTION), ...lines.map((line) => `  ${printable(line)}`)]
}

function excerptLines(position: SourcePosition | undefined, outcome: Outcome, paint: Paint): string[] {
  const { line, column = 1, excerpt } = position ?? {}
  if (line === undefined || excerpt === undefined || excerpt.length > MAX_EXCERPT_LENGTH) return []
  const before = printable(excerpt.slice(0, column - 1).replaceAll('\t', ' '))
  const rest = printable(
    excerpt
      .slice(column - 1)
      .replaceAll('\t', ' ')
      .trimEnd(),
  )
  const firstWord = /^[^\s,]*?(?=:?(\s|,|$))/.exec(rest)?.[0] ?? ''
  const carets = paint(outcome, '^'.repeat(Math.max(firstWord.length, 1)))
  return [
    `${paint('faint', `${line} |`)} ${before}${rest}`,
    `${paint('faint', `${' '.repeat(String(line).length)} |`)} ${' '.repeat(before.length)}${carets}`,
  ]
}

function fixLine({ finding, obstacle }: FixAttempt, paint: Paint): string {
  const { position, field, value, append } = finding
  const place =
    position === undefined ? field : `${formatPosition({ file: position.file, line: position.line })}  ${field}`
  const change = append === undefined ? `is now ${JSON.stringify(value)}` : `now has ${JSON.stringify(append)}`
  return obstacle === undefined
    ? `${paint('patched', 'fixed:')} ${printable(`${place} ${change}`)}`
    : `${paint('warned', 'not fixed:')} ${printable(`${place}: ${obstacle}`)}`
}
