import type { Policy, RuleName } from '../policy-set.js'

/** The names of rules that a config may use, by the name of their policy. */
export type KnownNames = ReadonlyMap<string, readonly string[]>

export function knownNames(policies: readonly Policy[], retired: readonly RuleName[]): KnownNames {
  const known = new Map(policies.map(({ name, rules }) => [name, rules.map((rule) => rule.name)]))
  for (const { policy, name } of retired) known.set(policy, [...new Set(known.get(policy)).add(name)])
  return known
}
