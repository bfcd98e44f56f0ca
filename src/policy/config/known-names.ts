import type { Policy } from '../policy-set.js'

/** The names of rules by policy that a config may use. Those of a retired rule live on in a `replaces`. */
export function knownNames(policies: readonly Policy[]): Map<string, string[]> {
  const known = new Map(policies.map(({ name, rules }) => [name, rules.map((rule) => rule.name)]))
  for (const { policy, name } of policies.flatMap(({ rules }) => rules).flatMap(({ replaces = [] }) => replaces)) {
    known.set(policy, [...new Set(known.get(policy)).add(name)])
  }
  return known
}
