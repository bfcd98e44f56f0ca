// Judges one request by what it breaks, within the time that a review may take.
import type { Clock } from '../cel/meter.js'
import type { Finding, Verdict } from '../engine/finding.js'
import { kindOf } from '../engine/rule-selection.js'
import type { AdmissionRequest } from '../kube/admission-request.js'
import type { ClusterView } from '../kube/cluster-view.js'
import { compareIdentities } from '../kube/identity.js'
import { objectAt, valueAt, type KubeObject } from '../kube/object.js'
import { ViewWithReplacements } from '../kube/view-with-replacements.js'
import { isScalable, mayBreak, SCALE_SUBRESOURCE } from './change-scope.js'
import { Change } from './change.js'
import { blame, gained } from './gains.js'
import type { LedgerEntry } from './ledger.js'
import { judgeStored } from './offline-admission.js'
import type { WatchedCluster } from './watched-cluster.js'
import { hasKind } from '../kube/kinds.js'

export interface ChangeOptions {
  readonly now: number
  /** Without one, every dependent is judged. */
  readonly clock?: Clock | undefined
}

/** The request's own verdict, with what the request would break. A denied one breaks nothing. */
export function withBreakage(
  verdict: Verdict,
  request: AdmissionRequest,
  cluster: WatchedCluster,
  { now, clock }: ChangeOptions,
): Verdict {
  const { policies, view, dependents } = cluster
  const change = verdict.findings.some(({ outcome }) => outcome === 'denied')
    ? undefined
    : changeOf(request, cluster, clock)
  if (change === undefined) return verdict
  const itself = dependents.get(change.identity)
  const others = dependents.on(change.outdates(policies.needs.indexes)).filter((one) => one !== itself)
  const isScaling = request.subResource === SCALE_SUBRESOURCE
  if (others.length === 0 && !isScaling && !clock?.isLate) return verdict

  const before = new ViewWithReplacements(view, [change.before])
  const after = new ViewWithReplacements(view, [change.after])
  const findIn = (object: KubeObject | undefined, within: ClusterView): readonly Finding[] =>
    object === undefined ? [] : judgeStored(object, policies, within, now, clock).findings
  const gainsOf = (old: KubeObject | undefined, changed = old): Finding[] => {
    const found = gained(findIn(changed, after), () => findIn(old, before))
    // An old fault that there was no time to find would pass for a new one.
    return clock?.isLate ? [] : found
  }

  // No rule has seen the workload behind a Scale, so it is its own first dependent.
  const cause = { change, request: isScaling ? asUpdateOf(change, request) : request, findings: verdict.findings }
  const own = isScaling ? blame(cause, gainsOf(change.before.object, change.after.object), policies, now) : []
  // The change's index entries may be incomplete, so its dependents are not even known.
  if (clock?.isLate) return { ...verdict, dependents: { unjudged: others.length } }
  const judged: [LedgerEntry, Finding[]][] = []
  for (const dependent of others) {
    if (clock?.hasTime() === false) break
    const found = gainsOf(dependent.object)
    if (!clock?.isLate) judged.push([dependent, found])
  }
  const gains = judged
    .filter(([, found]) => found.length > 0)
    .sort(([a], [b]) => compareIdentities(a.identity, b.identity))
    .flatMap(([, found]) => found)
  const findings = [...verdict.findings, ...own]
  return {
    ...verdict,
    findings: [...findings, ...blame({ ...cause, findings }, gains, policies, now)],
    ...(judged.length < others.length && {
      dependents: { total: others.length, unjudged: others.length - judged.length },
    }),
  }
}

function changeOf(
  request: AdmissionRequest,
  { policies, dependents }: WatchedCluster,
  clock: Clock | undefined,
): Change | undefined {
  const { name, resource, subResource, object, oldObject } = request
  const isScaling = subResource === SCALE_SUBRESOURCE
  const kind = isScaling
    ? policies.kinds
        .all()
        .find((one) => isScalable(one) && one.group === resource.group && one.plural === resource.resource)
    : kindOf(request, policies)
  if (kind === undefined || name === '' || !mayBreak(request, kind)) return undefined
  const identity = { kind, namespace: kind.namespaced ? request.namespace : '', name }
  if (dependents.isBeingDeleted(identity.namespace)) return undefined
  if (!isScaling) {
    const isRead = !subResource && hasKind(policies.needs.kinds, kind)
    // A creation may follow a deletion at once, or be about to fail because the object exists.
    return isRead ? new Change(identity, oldObject ?? dependents.get(identity)?.object, object, clock) : undefined
  }
  const workload = dependents.get(identity)?.object
  return workload && new Change(identity, scaledAs(workload, oldObject), scaledAs(workload, object), clock)
}

/** A Scale leaves out a count of zero. */
function scaledAs(workload: KubeObject, scale: KubeObject | null): KubeObject {
  return { ...workload, spec: { ...objectAt(workload, 'spec'), replicas: valueAt(scale, ['spec', 'replicas']) ?? 0 } }
}

/** Exemptions name the workload's kind, not Scale. */
function asUpdateOf({ identity: { kind } }: Change, request: AdmissionRequest): AdmissionRequest {
  return { ...request, kind: { group: kind.group, version: kind.version, kind: kind.kind } }
}
