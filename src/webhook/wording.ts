import type { Encounter, Finding } from '../engine/finding.js'
import { objectLabel } from '../kube/object-name.js'
import { oneLine } from '../report/printable.js'
import { outcomeLabel, ruleLabel, type OutcomeLabel } from '../report/wording.js'
import { tally } from '../kube/group-by.js'

// Kubernetes' longest name has 253 characters and an annotation key 317. Only a refused object holds longer ones.
export const MAX_NAME_LENGTH = 400

// Longer than any explanation that a person writes, but messages quote values, and a value can be a megabyte.
export const MAX_TEXT_LENGTH = 1000

// A fix may be there to be pasted, like the missing rules of a role, and half of that is no use.
export const MAX_FIX_LENGTH = 2000

/** Notes are never shown at admission. */
export function shownOutcome(finding: Finding): OutcomeLabel | undefined {
  return finding.outcome === 'noted' ? undefined : outcomeLabel(finding)
}

/** `Deployment shop/web`. One `kubectl apply` prints the answers for many objects, so each names its own. */
export function subjectOf({ kind, namespace, name }: Pick<Encounter, 'kind' | 'namespace' | 'name'>): string {
  return oneLine(objectLabel({ kind, namespace: kind === 'Namespace' ? '' : namespace, name }), MAX_NAME_LENGTH)
}

/** The first of every rule before the second of any, so that a rule that fires often cannot crowd out another. */
export function varietyFirst<T extends Encounter>(encounters: readonly T[]): T[] {
  const seen = new Set<string>()
  const firsts: T[] = []
  const repeats: T[] = []
  for (const encounter of encounters) {
    const id = ruleLabel(encounter)
    ;(seen.has(id) ? repeats : firsts).push(encounter)
    seen.add(id)
  }
  return firsts.concat(repeats)
}

/** `missing-service (12), path-taken`. */
export function tallyPolicies(encounters: readonly Encounter[]): string {
  const counts = tally(encounters.map(({ policy }) => policy))
  return [...counts].map(([policy, count]) => (count === 1 ? policy : `${policy} (${count})`)).join(', ')
}
