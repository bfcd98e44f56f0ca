// What a change breaks: the findings that a scan would have after it, and not before.
import type { Finding } from '../engine/finding.js'
import type { AdmissionRequest } from '../kube/admission-request.js'
import { formatPath } from '../kube/field-path.js'
import { objectLabel } from '../kube/object-name.js'
import type { PolicySet, Rule } from '../policy/policy-set.js'
import type { Change } from './change.js'
import { takeOne, tally } from '../kube/group-by.js'

/** A fault is the same if its rule and its field are, whatever its words. Each old one excuses one new one. */
export function gained(after: readonly Finding[], findBefore: () => readonly Finding[]): Finding[] {
  if (after.length === 0) return []
  const keyOf = ({ policy, rule, field }: Finding): string => `${policy}/${rule} ${field}`
  const old = tally(findBefore().map(keyOf))
  return after.filter((finding) => !takeOne(old, keyOf(finding)))
}

/** A change, with the request that makes it and what the changed object's own rules found. */
export interface Cause {
  readonly change: Change
  readonly request: AdmissionRequest
  readonly findings: readonly Finding[]
}

/** Other objects' gains as findings of the change, less those that it is exempt from or has been told of already. */
export function blame(cause: Cause, gains: readonly Finding[], policies: PolicySet, now: number): Finding[] {
  if (gains.length === 0) return []
  const exemptions = policies.exemptions.filter(({ expires = Infinity }) => now < expires)
  const ruleOf = ({ policy, rule }: Finding): Rule[] =>
    policies.policies.find(({ name }) => name === policy)?.rules.filter(({ name }) => name === rule) ?? []
  const told = [...new Set(cause.findings.flatMap(ruleOf))]
  const isSilenced = (rule: Rule): boolean =>
    rule.isQuietAtChanges === true ||
    told.some((other) => other === rule || isMirrorOf(other, rule) || isMirrorOf(rule, other)) ||
    [rule, ...(rule.replaces ?? [])].some((one) => exemptions.some((exemption) => exemption.covers(one, cause.request)))
  const { path, identity } = cause.change
  const place = {
    kind: identity.kind.kind,
    namespace: identity.namespace,
    name: identity.name,
    path,
    field: formatPath(path),
  }
  return gains
    .filter((gain) => !ruleOf(gain).some(isSilenced))
    .map((gain) => Object.assign(retold(gain, cause.request.operation === 'DELETE'), place))
}

/** A retired rule still runs where an author has a copy of it. */
function isMirrorOf({ mirroredBy = [], replaces = [] }: Rule, other: Rule): boolean {
  return [...mirroredBy, ...replaces].some(({ policy, name }) => policy === other.policy && name === other.name)
}

/** Whatever the rule does to the object itself, it only warns of the change. */
function retold(gain: Finding, isDeletion: boolean): Omit<Finding, 'kind' | 'namespace' | 'name' | 'path' | 'field'> {
  const { policy, rule, kind, namespace, name, field, symptom } = gain
  const label = objectLabel(gain)
  const isNote = gain.outcome === 'noted'
  // The rule's own fix takes a missing object for a slip, and may point to a namesake that is somebody else's.
  const fix = isDeletion
    ? `Keep it, or first change ${label} so that it does without.`
    : `Drop this change.${gain.fix === '' ? '' : ` Or, for ${label}: ${gain.fix}`}`
  return {
    policy,
    rule,
    action: isNote ? 'note' : 'warn',
    outcome: isNote ? 'noted' : 'warned',
    message: `This would ${isNote ? 'affect' : 'break'} ${label}: ${gain.message}${field === '' ? '' : ` (Seen at ${field}.)`}`,
    fix,
    symptom,
    consequence: '',
    breaks: { kind, namespace, name, field },
  }
}
