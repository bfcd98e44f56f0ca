import type { ScannedObject } from '../audit/roll-up.js'
import type { AuditSettings } from '../audit/standing-audit.js'
import type { Encounter } from '../engine/finding.js'
import { stringAt } from '../kube/object.js'
import { STORED_OUTCOMES, storedOutcome } from './wording.js'

/** What a report can always be filtered by. The owner labels come beside them. */
export const FILTER_KEYS = ['namespace', 'policy', 'outcome']

/** A misspelt filter would match nothing, and read as an all-clear. */
export function faultOfFilter(query: URLSearchParams, { policies, ownerLabels }: AuditSettings): string | undefined {
  const keys = [...FILTER_KEYS, ...ownerLabels]
  if ([...query.keys()].some((key) => !keys.includes(key)))
    return `The report can be filtered only by ${keys.join(', ')}.`
  const choices = { outcome: STORED_OUTCOMES, policy: policies.policies.map(({ name }) => name) }
  for (const [key, values] of Object.entries<readonly string[]>(choices)) {
    if (!query.getAll(key).every((value) => values.includes(value)))
      return `The ${key} must be one of ${values.join(', ')}.`
  }
  return undefined
}

/** The objects and findings that match. Of a key's values, one is enough; an empty one matches where there is none. */
export function filtered(objects: readonly ScannedObject[], query: URLSearchParams): ScannedObject[] {
  const allows = (key: string, ...values: string[]): boolean =>
    !query.has(key) || values.some((value) => query.getAll(key).includes(value))
  const labelKeys = [...query.keys()].filter((key) => !FILTER_KEYS.includes(key))
  const isOfPolicy = ({ policy }: Encounter): boolean => allows('policy', policy)
  return objects
    .filter(
      ({ namespace, labels }) =>
        allows('namespace', namespace) && labelKeys.every((key) => allows(key, stringAt(labels, key))),
    )
    .map((object) => ({
      ...object,
      findings: object.findings.filter((one) => isOfPolicy(one) && allows('outcome', one.outcome, storedOutcome(one))),
      skipped: object.skipped.filter(isOfPolicy),
      errors: object.errors.filter(isOfPolicy),
    }))
}
