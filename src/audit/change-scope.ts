// Which requests are judged by what they break, and which stored objects they may break.
import { CONTROLLER_USERS } from '../engine/template-pod.js'
import { resourceRuleFor, type AdmissionRequest, type Operation, type ResourceRule } from '../kube/admission-request.js'
import type { ClusterNeeds } from '../kube/cluster-view.js'
import { builtInKind, hasKind, type Kind } from '../kube/kinds.js'
import { isTerminating, type KubeObject } from '../kube/object.js'
import { rulesOf, type PolicySet, type Rule } from '../policy/policy-set.js'
import { ownerOf } from './ownership.js'

export const SCALE_SUBRESOURCE = 'scale'

const SCALABLE_KINDS = ['Deployment', 'ReplicaSet', 'ReplicationController', 'StatefulSet'].map(builtInKind)

/** Pods come and go all the time, and whoever deletes a namespace means to lose what is in it. */
function operationsThatBreak({ id }: Kind): Operation[] {
  if (id === 'Pod') return ['UPDATE']
  return id === 'Namespace' ? ['CREATE', 'UPDATE'] : ['CREATE', 'UPDATE', 'DELETE']
}

/** The requests that a webhook must be sent to tell what they break. None of them is denied for that. */
export function changeResourceRules(policies: PolicySet): ResourceRule[] {
  return [
    ...policies.needs.kinds.map((kind) => resourceRuleFor(kind, operationsThatBreak(kind))),
    ...scaledKinds(policies).map((kind) => ({
      ...resourceRuleFor(kind, ['UPDATE']),
      resources: [`${kind.plural}/${SCALE_SUBRESOURCE}`],
    })),
  ]
}

/** False for routine: the work of Kubernetes' controllers, and the last steps of a deletion that has begun. */
export function mayBreak({ operation, userInfo, oldObject }: AdmissionRequest, kind: Kind): boolean {
  return (
    operationsThatBreak(kind).includes(operation) &&
    !CONTROLLER_USERS.has(userInfo.username) &&
    !isTerminating(oldObject)
  )
}

/** What a workload made is judged through that workload, and what is being deleted is past mending. */
export function canBeBroken(kind: Kind, stored: KubeObject): boolean {
  return ownerOf(kind, stored) === undefined && !isTerminating(stored)
}

export function isScalable({ id }: Kind): boolean {
  return SCALABLE_KINDS.some((kind) => kind.id === id)
}

/** The workloads whose number of replicas a rule judges or looks up. */
function scaledKinds(policies: PolicySet): Kind[] {
  const rules = rulesOf(policies)
  return SCALABLE_KINDS.filter(
    (kind) => hasKind(policies.needs.kinds, kind) || rules.some((rule) => judgesStored(rule, kind)),
  )
}

/** The kinds whose stored objects a change can break: those of rules that look at the cluster, and those that scale. */
export function dependentKinds(policies: PolicySet): Kind[] {
  const lookingAround = rulesOf(policies).filter((rule) => rule.clusterKinds().length > 0)
  const scaled = scaledKinds(policies)
  return policies.kinds
    .all()
    .filter((kind) => hasKind(scaled, kind) || lookingAround.some((rule) => judgesStored(rule, kind)))
}

export function listingAlso(kinds: readonly Kind[], needs: ClusterNeeds): ClusterNeeds {
  const unlisted = kinds.filter((kind) => !hasKind(needs.kinds, kind))
  return { ...needs, kinds: [...needs.kinds, ...unlisted] }
}

/** A stored object is judged as if it were created. A wildcard does not count, or every kind would be kept in memory. */
export function judgesStored(rule: Rule, { group, plural }: Kind): boolean {
  return rule
    .resourceRules()
    .some(
      ({ apiGroups, resources, operations }) =>
        resources.includes(plural) &&
        (apiGroups.includes(group) || apiGroups.includes('*')) &&
        (operations.includes('CREATE') || operations.includes('*')),
    )
}
