import type { ScannedObject } from '../audit/roll-up.js'
import type { Encounter } from '../engine/finding.js'
import { stringAt } from '../kube/object.js'
import { outcomeLabel } from './wording.js'

/** What a report can always be filtered by. The owner labels come beside them. */
export const FILTER_KEYS = ['namespace', 'policy', 'outcome']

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
      findings: object.findings.filter((one) => isOfPolicy(one) && allows('outcome', one.outcome, outcomeLabel(one))),
      skipped: object.skipped.filter(isOfPolicy),
      errors: object.errors.filter(isOfPolicy),
    }))
}
