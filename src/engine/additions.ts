// Patches that bring fields into an object, about which other rules may then have findings.
import { startsWith, type FieldPath } from '../kube/field-path.js'
import { valueAt, type KubeObject } from '../kube/object.js'
import type { Finding } from './finding.js'
import type { Mutation } from './mutate.js'

export function isAddition({ hit, change }: Mutation): boolean {
  return hit.append !== undefined || typeof change.value === 'object'
}

/** Names the rule that added a place which the object was not sent with. */
export function attribution(
  additions: readonly Mutation[],
  sent: KubeObject | null,
  path: FieldPath,
): Pick<Finding, 'addedBy'> {
  const adder = additions.find(
    ({ change, hit }) =>
      startsWith(path, change.path) &&
      (hit.append !== undefined || path.length > change.path.length) &&
      valueAt(sent, path.slice(0, change.path.length + 1)) === undefined,
  )?.rule
  return adder === undefined ? {} : { addedBy: `${adder.policy}/${adder.name}` }
}
