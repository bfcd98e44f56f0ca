// Is it safe to enforce a policy that is in dry-run?
import type { Encounter, Finding } from '../engine/finding.js'
import { creationOf } from '../kube/admission-request.js'
import type { Kind } from '../kube/kinds.js'
import { mayDeny, type Policy, type PolicySet, type Rule } from '../policy/policy-set.js'
import type { ScannedObject, Subject } from './roll-up.js'

/** Gravest first. `unknown` is given in place of `patches` and `safe` where a denial or a patch may have been missed. */
const ANSWERS = ['denies', 'unknown', 'patches', 'safe'] as const

export interface Enforcement {
  readonly policy: string
  readonly answer: (typeof ANSWERS)[number]
  /** The stored objects that it would deny if they were made again. */
  readonly wouldDeny: readonly Subject[]
  /** Those that it would patch, or whose Pods it would. */
  readonly wouldPatch: readonly Subject[]
  /** Why the lists may be incomplete. */
  readonly gaps: readonly string[]
}

export interface Coverage {
  /** The kinds whose objects were all judged. */
  readonly judgedKinds: readonly Kind[]
  readonly unreadKinds: readonly Kind[]
  /** The webhook is not called for these, so nothing in them would be denied or patched. */
  readonly unguardedNamespaces: readonly string[]
  /** Why `objects` may lack some that they should have. */
  readonly gap?: string | undefined
}

/** An answer for each policy that is in dry-run, everywhere or in the namespace of one of its findings. */
export function enforcementOf(set: PolicySet, objects: readonly ScannedObject[], coverage: Coverage): Enforcement[] {
  const guarded = objects.filter(
    ({ namespace, findings, skipped, errors }) =>
      findings.length + skipped.length + errors.length > 0 && !coverage.unguardedNamespaces.includes(namespace),
  )
  const answers = set.policies.flatMap((policy) => {
    const enforcement = answerFor(policy, guarded, coverage)
    const hasEffect = enforcement.wouldDeny.length + enforcement.wouldPatch.length > 0
    return hasEffect || policy.rules.some(({ mode }) => mode === 'dry-run') ? enforcement : []
  })
  return answers.sort((a, b) => ANSWERS.indexOf(a.answer) - ANSWERS.indexOf(b.answer))
}

function answerFor(policy: Policy, objects: readonly ScannedObject[], coverage: Coverage): Enforcement {
  const acting = policy.rules.filter((rule) => mayDeny(rule) || rule.action === 'mutate')
  const having = (isMeant: (finding: Finding) => boolean): Subject[] =>
    (acting.length === 0 ? [] : objects)
      .filter(({ findings }) => findings.some((finding) => finding.policy === policy.name && isMeant(finding)))
      .map(({ apiVersion, kind, namespace, name, uid, labels }) => ({ apiVersion, kind, namespace, name, uid, labels }))
  const wouldDeny = having(({ wouldBe }) => wouldBe === 'denied')
  const wouldPatch = having(({ wouldBe, pods }) => wouldBe === 'patched' || pods === 'would-be-patched')
  const gaps = acting.flatMap((rule) => gapsOf(rule, objects, coverage))
  if (acting.length > 0 && coverage.gap !== undefined) gaps.push(coverage.gap)
  const answer =
    wouldDeny.length > 0 ? 'denies' : gaps.length > 0 ? 'unknown' : wouldPatch.length > 0 ? 'patches' : 'safe'
  return { policy: policy.name, answer, wouldDeny, wouldPatch, gaps }
}

function gapsOf(rule: Rule, objects: readonly ScannedObject[], { judgedKinds, unreadKinds }: Coverage): string[] {
  const judges = (kind: Kind): boolean => rule.appliesTo({ ...creationOf({}, kind), kind })
  const unread = unreadKinds.filter(judges).map(({ kind }) => kind)
  if (unread.length > 0) return [`Rule ${rule.name} judges ${unread.join(', ')} objects, which were not read.`]
  if (!judgedKinds.some(judges)) return [`Rule ${rule.name} judges no creation of a kind that is read.`]
  if (rule.judgesRequest())
    return [`Rule ${rule.name} goes by the user or by the edit, which stored objects do not show.`]
  const isIt = (one: Encounter): boolean => one.policy === rule.policy && one.rule === rule.name
  const causes = objects.flatMap(
    ({ skipped, errors }) => errors.find(isIt)?.message ?? skipped.find(isIt)?.reason ?? [],
  )
  return causes.length === 0
    ? []
    : [`Rule ${rule.name} has no result for ${causes.length} of the objects: ${causes[0] ?? ''}`]
}
