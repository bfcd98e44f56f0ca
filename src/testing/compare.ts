import { equals } from '../cel/convert.js'
import type { Finding, Verdict } from '../engine/finding.js'
import { formatPath, startsWith, type FieldPath } from '../kube/field-path.js'
import { valueAt, type Json } from '../kube/object.js'
import { requireKnown } from '../policy/config/config.js'
import { labelsOf, type Case } from './case.js'
import { parseField } from './edits.js'
import type { Expectation } from './format.js'

/** One line of a diff: `-` was expected and `+` happened. */
export interface Difference {
  readonly sign: '-' | '+'
  readonly text: string
  /** The finding whose outcome was not expected, or whose patch was held back. */
  readonly finding?: Finding
}

const PARTIAL_KEYS = ['message', 'fix', 'symptom'] as const

/** How the verdict differs from what the case expects. */
export function compare({ spec, site }: Case, verdict: Verdict, ruleNames: readonly string[]): Difference[] {
  const expectedAt = (key: 'expect' | 'breaks'): Expectation[] =>
    (spec[key] ?? []).map((written, position) => {
      const expectation = typeof written === 'string' ? { rule: written } : written
      const here = site.at(key, position)
      requireKnown('rule', expectation.rule, ruleNames, here.at('rule'))
      if (expectation.field === undefined || expectation.field === '') return expectation
      return { ...expectation, field: formatPath(parseField(expectation.field, here.at('field'))) }
    })
  const own = verdict.findings.filter(({ breaks }) => breaks === undefined)
  const broken = verdict.findings.flatMap((one) =>
    one.breaks && one.outcome !== 'noted' ? { ...one, ...one.breaks } : [],
  )
  const differences = [...compareFindings(expectedAt('expect'), own), ...compareFindings(expectedAt('breaks'), broken)]

  for (const [field, value] of Object.entries(spec.patched ?? {})) {
    const path = parseField(field, site.at('patched', field))
    const actual = valueAt(verdict.object, path) ?? null
    if (equals(actual, value)) continue
    const finding = verdict.findings.find(
      (one) => one.action === 'mutate' && one.softened !== undefined && overlap(one.path, path),
    )
    differences.push(
      { sign: '-', text: `${field}: ${show(value)}` },
      { sign: '+', text: `${field}: ${show(actual)}`, ...(finding && { finding }) },
    )
  }

  const skipped = spec.skipped ?? []
  skipped.forEach((rule, position) => {
    requireKnown('rule', rule, ruleNames, site.at('skipped', position))
    if (!verdict.skipped.some((skip) => skip.rule === rule)) differences.push({ sign: '-', text: `${rule} skipped` })
  })
  for (const { rule, reason } of verdict.skipped) {
    if (!skipped.includes(rule)) differences.push({ sign: '+', text: `${rule} skipped: ${reason}` })
  }
  return differences
}

/** Whether one field is the other, or lies within it. */
function overlap(a: FieldPath, b: FieldPath): boolean {
  return startsWith(a, b) || startsWith(b, a)
}

function compareFindings(expected: readonly Expectation[], findings: readonly Finding[]): Difference[] {
  const claimedBy = new Map<Finding, Expectation>()
  // Bipartite matching: a loose expectation gives way when a stricter one needs its finding.
  const claim = (expectation: Expectation, tried: Set<Finding>): boolean =>
    findings.some((finding) => {
      if (tried.has(finding) || mismatchedKeys(expectation, finding).length > 0) return false
      const holder = claimedBy.get(finding)
      tried.add(finding)
      if (holder !== undefined && !claim(holder, tried)) return false
      claimedBy.set(finding, expectation)
      return true
    })
  const unmet = expected.filter((expectation) => !claim(expectation, new Set()))
  const unclaimed = new Set(findings.filter((finding) => !claimedBy.has(finding)))

  const differences = unmet.flatMap((expectation): Difference[] => {
    const { rule, ...details } = expectation
    const near = [...unclaimed].find((finding) => finding.rule === rule)
    if (near === undefined) {
      return [
        {
          sign: '-',
          text: [rule, ...Object.entries(details).map(([key, value]) => `${key}: ${show(value)}`)].join(', '),
        },
      ]
    }
    unclaimed.delete(near)
    return mismatchedKeys(expectation, near).flatMap((key) => [
      { sign: '-', text: `${rule} ${key}: ${show(expectation[key])}` },
      {
        sign: '+',
        text: `${rule} ${key}: ${show(key === 'object' ? `${near.kind}/${near.name}` : near[key])}`,
        ...(key === 'outcome' && { finding: near }),
      },
    ])
  })
  for (const finding of unclaimed) {
    const { rule, outcome, field, message } = finding
    differences.push({ sign: '+', text: `${rule} ${outcome}${field && ` at ${field}`}: ${message}`, finding })
  }
  return differences
}

function mismatchedKeys(expectation: Expectation, finding: Finding): (keyof Expectation)[] {
  const exact = (['rule', 'outcome', 'field', 'value', 'append'] as const).filter((key) => {
    const wanted = expectation[key]
    return wanted !== undefined && !equals(wanted, finding[key] ?? null)
  })
  const isOtherObject = expectation.object !== undefined && !labelsOf(finding).includes(expectation.object)
  return [
    ...(isOtherObject ? (['object'] as const) : []),
    ...exact,
    ...PARTIAL_KEYS.filter((key) => !finding[key].includes(expectation[key] ?? '')),
  ]
}

function show(value: Json | undefined): string {
  return value === undefined || value === null ? '(absent)' : JSON.stringify(value)
}
