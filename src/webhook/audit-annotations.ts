import type { Verdict } from '../engine/finding.js'
import { clip } from '../report/printable.js'
import { ruleLabel } from '../report/wording.js'
import { shownOutcome } from './wording.js'

// The API server drops an annotation whose key is longer, or is not a qualified name.
const MAX_KEY_LENGTH = 63

// What Kubernetes allows an audit annotation of its own admission policies.
const MAX_VALUE_LENGTH = 10 * 1024

/** The rules behind each outcome, and what policies add themselves. The API server prefixes the webhook's name. */
export function auditAnnotationsOf({ findings, errors }: Verdict): Record<string, string> | undefined {
  const values = new Map<string, Set<string>>()
  const add = (key: string, value: string): unknown =>
    values.set(key, (values.get(key) ?? new Set<string>()).add(value))
  for (const finding of findings) {
    const label = shownOutcome(finding)
    if (label !== undefined) add(label.replace('_', '-'), ruleLabel(finding))
    const own = finding.auditAnnotation
    if (own !== undefined) add(qualifiedName(`${finding.policy}.${own.key}`), own.value)
  }
  for (const error of errors) add('rule-errors', ruleLabel(error))
  if (values.size === 0) return undefined
  return Object.fromEntries([...values].map(([key, set]) => [key, clip([...set].join(','), MAX_VALUE_LENGTH)]))
}

/** The end is kept, since that is where two keys of one policy differ. */
function qualifiedName(key: string): string {
  const words = key.match(/[a-z0-9]+[_.-]?/gi) ?? []
  return words
    .join('')
    .slice(-MAX_KEY_LENGTH)
    .replace(/^[_.-]|[_.-]$/g, '')
}
