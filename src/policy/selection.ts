import type { Kind } from '../kube/kinds.js'
import { mayDeny, type Policy, type PolicySet, type Rule, type Selection, type Target } from './policy-set.js'

/** The selections for known kinds are kept. A request may name any other, so those are made each time. */
export function selectionByTarget(policies: readonly Policy[], kinds: readonly Kind[]): PolicySet['selectionFor'] {
  const all = policies.flatMap(({ rules }) => rules).sort((a, b) => Number(mayDeny(b)) - Number(mayDeny(a)))
  const select = (target: Target): Selection => selectionOf(all.filter((rule) => rule.appliesTo(target)))
  const targets = kinds.flatMap((kind) => {
    const resource = { group: kind.group, version: kind.version, resource: kind.plural }
    return (['CREATE', 'UPDATE', 'DELETE'] as const).map((operation) => ({ kind, operation, resource }))
  })
  const known = new Map(targets.map((target) => [keyOf(target), target]))
  const kept = new Map<Target, Selection>()
  return (asked) => {
    const target = known.get(keyOf(asked))
    if (target === undefined) return select(asked)
    const selection = kept.get(target) ?? select(target)
    kept.set(target, selection)
    return selection
  }
}

function keyOf({ kind, operation, resource, subResource = '' }: Target): string {
  return `${operation} ${kind.id} ${resource.group}/${resource.version}/${resource.resource}/${subResource}`
}

export function selectionOf(rules: readonly Rule[]): Selection {
  const groups: { guard: Rule['guard']; rules: Rule[] }[] = []
  for (const rule of rules) {
    const last = groups.at(-1)
    if (last !== undefined && last.guard === rule.guard) last.rules.push(rule)
    else groups.push({ guard: rule.guard, rules: [rule] })
  }
  return { rules, groups, mutating: rules.filter(({ action }) => action === 'mutate') }
}
