import { evaluate } from '../engine/evaluate.js'
import type { Finding } from '../engine/finding.js'
import { podCreationOf } from '../engine/template-pod.js'
import { creationOf } from '../kube/admission-request.js'
import type { ClusterView } from '../kube/cluster-view.js'
import { formatPath } from '../kube/field-path.js'
import type { Kind } from '../kube/kinds.js'
import { listAt, namespaceOf, stringAt, valueAt, type KubeObject } from '../kube/object.js'
import type { PolicySet } from '../policy/policy-set.js'
import { admitOffline } from './offline-admission.js'
import { seenIn, type Results, type StoredFinding } from './roll-up.js'
import { templatePath } from '../kube/pod-spec.js'

const CONTROLLER_MANAGER = { username: 'system:kube-controller-manager', groups: [] }

export interface Parentage {
  readonly isOwned: boolean
  /** If the owner could not be read, its template was not judged, and what it made must stand in for it. */
  readonly isOwnerJudged: boolean
}

export interface Circumstances {
  readonly policies: PolicySet
  readonly view: ClusterView
  readonly now: number
  /** The webhook is not called for these. */
  readonly unguardedNamespaces: readonly string[]
}

/** What admission would say if the object were made again. Undefined for what a workload has left behind. */
export function judgeAgain(
  kind: Kind,
  object: KubeObject,
  { isOwned, isOwnerJudged }: Parentage,
  circumstances: Circumstances,
): Results | undefined {
  if (isOwned && isHistory(kind, object)) return undefined
  const { policies, view, now, unguardedNamespaces } = circumstances
  const user = isOwnerJudged ? CONTROLLER_MANAGER : undefined
  const { findings: own, skipped, errors } = admitOffline(object, policies, view, { now, origin: 'stored', user })
  const findings = isOwned ? own : [...own, ...ofIdleTemplate(kind, object, own, circumstances)]
  if (!unguardedNamespaces.includes(namespaceOf(object))) return { findings, skipped, errors }
  return { findings: findings.map((finding) => ({ ...finding, unguarded: true })), skipped, errors }
}

/** A rule for Pods alone would deny or patch those of a workload that has none at the moment, too. */
function ofIdleTemplate(
  kind: Kind,
  workload: KubeObject,
  own: readonly Finding[],
  { policies, view, now }: Circumstances,
): StoredFinding[] {
  const template = templatePath(kind)
  if (template === undefined || (kind.kind !== 'CronJob' && valueAt(workload, ['spec', 'replicas']) !== 0)) return []
  const request = podCreationOf(workload, kind, creationOf(workload, kind, 'stored'))
  return evaluate(request, policies, view, { stage: 'both', now })
    .findings.filter(({ action }) => action === 'deny' || action === 'mutate')
    .filter(({ policy, rule }) => !own.some((one) => one.policy === policy && one.rule === rule))
    .map((finding) => {
      const path = [...template, ...finding.path]
      return { ...seenIn(finding, 'Pod', 'the Pod that it would make'), path, field: formatPath(path) }
    })
}

// Earlier revisions and finished runs show faults that may have been mended since.
function isHistory(kind: Kind, object: KubeObject): boolean {
  if (kind.kind === 'ReplicaSet') return valueAt(object, ['spec', 'replicas']) === 0
  if (kind.kind === 'Pod') return ['Succeeded', 'Failed'].includes(stringAt(object, 'status', 'phase'))
  return listAt(object, 'status', 'conditions').some(
    (condition) =>
      ['Complete', 'Failed'].includes(stringAt(condition, 'type')) && stringAt(condition, 'status') === 'True',
  )
}
