import { splitApiVersion } from '../../kube/kinds.js'
import { child, listAt, namespaceOf, stringAt, type Json, type KubeObject } from '../../kube/object.js'

/** What a reference names, with what it leaves out filled in. */
export type Target = {
  readonly group: string
  readonly kind: string
  readonly namespace: string
  readonly name: string
}

/** Implementations take `core` for the core group too. */
const groupIn = (holder: Json): string => stringAt(holder, 'group').replace(/^core$/, '')

export function targetOfReference(owner: KubeObject, reference: Json, usualKind: string, usualGroup = ''): Target {
  return {
    group: child(reference, 'group') === undefined ? usualGroup : groupIn(reference),
    kind: stringAt(reference, 'kind') || usualKind,
    namespace: stringAt(reference, 'namespace') || namespaceOf(owner),
    name: stringAt(reference, 'name'),
  }
}

/** Whether an object may refer to a target, given the ReferenceGrants of the target's namespace. */
export function mayRefer(owner: KubeObject, target: Target, grants: readonly Json[]): boolean {
  const { group } = splitApiVersion(stringAt(owner, 'apiVersion'))
  const isFromOwner = (from: Json): boolean =>
    groupIn(from) === group && child(from, 'kind') === owner.kind && child(from, 'namespace') === namespaceOf(owner)
  const isToTarget = (to: Json): boolean =>
    groupIn(to) === target.group &&
    child(to, 'kind') === target.kind &&
    ['', target.name].includes(stringAt(to, 'name'))
  return (
    target.namespace === namespaceOf(owner) ||
    grants.some(
      (grant) => listAt(grant, 'spec', 'from').some(isFromOwner) && listAt(grant, 'spec', 'to').some(isToTarget),
    )
  )
}
