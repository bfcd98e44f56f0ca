import type { ClusterReader } from '../cluster/cluster-source.js'
import { isWithheld, type ReadLimits } from '../cluster/store.js'
import type { FollowedView } from '../cluster/view-follower.js'
import { builtInKind, type Kind } from '../kube/kinds.js'
import { podPath } from '../kube/pod-spec.js'
import { rulesOf, type PolicySet } from '../policy/policy-set.js'
import { judgesStored, listingAlso } from './change-scope.js'
import { kindsToScan } from './scan-kinds.js'
import { StandingAudit } from './standing-audit.js'
import { UnreadKinds } from './unread-kinds.js'

export interface AuditOptions extends ReadLimits {
  readonly ownerLabels: readonly string[]
  readonly unguardedNamespaces: readonly string[]
}

/** What a scan judges, less the kinds that only a wildcard names: watching those would mean watching everything. */
function auditedKinds(policies: PolicySet): Kind[] {
  const rules = rulesOf(policies)
  return kindsToScan(policies).filter(
    (kind) => podPath(kind) !== undefined || rules.some((rule) => judgesStored(rule, kind)),
  )
}

/** Every kind that an audit lists and watches. Namespaces lend their labels to findings. */
export function kindsReadByAudit(policies: PolicySet): readonly Kind[] {
  return listingAlso([builtInKind('Namespace')], listingAlso(auditedKinds(policies), policies.needs)).kinds
}

/** Asks for a view that an audit follows. */
export function readerForAudit(
  policies: PolicySet,
  options: AuditOptions,
  onStart: (audit: StandingAudit) => void,
): ClusterReader {
  const [kinds, read] = [auditedKinds(policies), kindsReadByAudit(policies)]
  const start = (followed: FollowedView): StandingAudit => {
    const unread = new UnreadKinds(
      policies,
      read.filter((kind) => !isWithheld(kind, options)),
    )
    const audit = new StandingAudit({ ...options, policies, kinds }, unread, followed)
    onStart(audit)
    return audit
  }
  // Without a digest, no view is taken to suit other policies, so each set gets an audit of its own.
  const needs = { ...policies.needs, kinds: read, indexDigest: undefined, follower: { kinds, start } }
  return { kinds: policies.kinds, needs }
}
