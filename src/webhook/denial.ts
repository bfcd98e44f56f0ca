import type { Finding } from '../engine/finding.js'
import { oneLine } from '../report/printable.js'
import { additionRemark, sentence } from '../report/wording.js'
import { MAX_FIX_LENGTH, MAX_NAME_LENGTH, MAX_TEXT_LENGTH, subjectOf, tallyPolicies, varietyFirst } from './wording.js'

// About two screens. Controllers copy the message into events and status conditions, which have to be stored.
const MAX_SHOWN = 12

/** The text after `admission webhook "..." denied the request:`. It starts on a line of its own. */
export function denialMessage(first: Finding, denials: readonly Finding[]): string {
  const consequence = denials.find((denial) => denial.consequence !== '')?.consequence ?? 'is not allowed'
  const ordered = denials.length > MAX_SHOWN ? varietyFirst(denials) : denials
  const rest = ordered.slice(MAX_SHOWN)
  const paragraphs = [
    `${subjectOf(first)} ${sentence(oneLine(consequence, MAX_TEXT_LENGTH))}`,
    ...ordered.slice(0, MAX_SHOWN).map(paragraph),
  ]
  if (rest.length > 0) {
    const policies = oneLine(tallyPolicies(rest), MAX_TEXT_LENGTH)
    paragraphs.push(`  And ${rest.length} more: ${policies}. "portcullis check" shows them all.`)
  }
  return `\n${paragraphs.join('\n\n')}`
}

function paragraph(finding: Finding): string {
  const { field, policy, message, symptom, fix, addedBy } = finding
  const place = field === '' ? '' : `${oneLine(field, MAX_NAME_LENGTH)}  `
  const lines = [`  ${place}[${oneLine(policy, MAX_NAME_LENGTH)}]`, `    ${oneLine(message, MAX_TEXT_LENGTH)}`]
  if (addedBy !== undefined) lines.push(`    ${additionRemark(finding)}`)
  if (symptom !== '') lines.push(`    You would see: ${sentence(oneLine(symptom, MAX_TEXT_LENGTH))}`)
  if (fix !== '') lines.push(`    Fix: ${oneLine(fix, MAX_FIX_LENGTH)}`)
  return lines.join('\n')
}
