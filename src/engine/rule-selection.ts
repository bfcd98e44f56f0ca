import type { AdmissionRequest } from '../kube/admission-request.js'
import { defineKind, type Kind } from '../kube/kinds.js'
import type { PolicySet, Selection } from '../policy/policy-set.js'
import { selectionOf } from '../policy/selection.js'
import { CONTROLLER_USERS } from './template-pod.js'

/** The rules that have a say in this request. */
export function selectRules(request: AdmissionRequest, policies: PolicySet, now: number): Selection {
  const { operation, resource, subResource } = request
  const kind = kindOf(request, policies)
  // Told by the user, since anyone can write ownerReferences.
  const isByController = CONTROLLER_USERS.has(request.userInfo.username)
  const selection = policies.selectionFor({ operation, resource, subResource, kind, isByController })
  let { rules } = selection
  for (const exemption of policies.exemptions) {
    if (now < (exemption.expires ?? Infinity)) rules = rules.filter((rule) => !exemption.covers(rule, request))
  }
  return rules === selection.rules ? selection : selectionOf(rules)
}

export function kindOf({ kind, resource, namespace }: AdmissionRequest, policies: PolicySet): Kind {
  return (
    policies.kinds.find(kind.group, kind.kind) ??
    defineKind({ ...kind, plural: resource.resource, namespaced: namespace !== '', custom: true })
  )
}
