import type { Kind } from '../kube/kinds.js'
import {
  mayDeny,
  rulesOf,
  sparesControllers,
  type Policy,
  type PolicySet,
  type Rule,
  type Selection,
  type Target,
} from './policy-set.js'

/** The selections for known kinds are kept. A request may name any other, so those are made each time. */
export function selectionByTarget(policies: readonly Policy[], kinds: readonly Kind[]): PolicySet['selectionFor'] {
  const all = rulesOf({ policies }).sort((a, b) => Number(mayDeny(b)) - Number(mayDeny(a)))
  const select = (target: Target): Selection =>
    selectionOf(
      all.filter((rule) => rule.appliesTo(target) && !(target.isByController && sparesControllers(rule, target.kind))),
    )
  const keptByKind = new Map(kinds.map((kind) => [kind, [] as { target: Target; selection: Selection }[]]))
  return (target) => {
    const kept = namesItsKind(target) ? keptByKind.get(target.kind) : undefined
    const earlier = kept?.find(
      ({ target: { operation, isByController } }) =>
        operation === target.operation && isByController === target.isByController,
    )
    if (earlier !== undefined) return earlier.selection
    const selection = select(target)
    kept?.push({ target, selection })
    return selection
  }
}

function namesItsKind({ kind, resource: { group, version, resource }, subResource }: Target): boolean {
  return !subResource && resource === kind.plural && group === kind.group && version === kind.version
}

export function selectionOf(rules: readonly Rule[]): Selection {
  const groups: { guard: Rule['guard']; rules: [Rule, ...Rule[]] }[] = []
  for (const rule of rules) {
    const last = groups.at(-1)
    if (last !== undefined && areAlike(last.rules[0], rule)) last.rules.push(rule)
    else groups.push({ guard: rule.guard, rules: [rule] })
  }
  return { rules, groups, mutating: rules.filter(({ action }) => action === 'mutate') }
}

/** Each `mutate` rule sees the object as it was before its own patches. */
function areAlike(a: Rule, b: Rule): boolean {
  return a.policy === b.policy && a.action !== 'mutate' && b.action !== 'mutate'
}
