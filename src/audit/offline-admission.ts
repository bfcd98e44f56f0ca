import type { Clock } from '../cel/meter.js'
import { Unknown } from '../cel/values.js'
import { evaluate } from '../engine/evaluate.js'
import type { Verdict } from '../engine/finding.js'
import { creationOf, type AdmissionRequest, type Origin } from '../kube/admission-request.js'
import type { ClusterView } from '../kube/cluster-view.js'
import { builtInKind } from '../kube/kinds.js'
import { nameOf, objectAt, stringAt, valueAt, type KubeObject } from '../kube/object.js'
import type { PolicySet } from '../policy/policy-set.js'
import { compareAges } from '../routing/age.js'

const INGRESS_CLASS = builtInKind('IngressClass')

export interface OfflineOptions {
  readonly now: number
  /** Makes the request an UPDATE. */
  readonly oldObject?: KubeObject | undefined
  readonly user?: AdmissionRequest['userInfo'] | undefined
  /** A file, unless it is given. */
  readonly origin?: Origin
  readonly clock?: Clock | undefined
}

/** What admission would make of an object that already has its defaults. */
export function admitOffline(
  object: KubeObject,
  policies: PolicySet,
  view: ClusterView,
  options: OfflineOptions,
): Verdict {
  const { now, oldObject, user, origin, clock } = options
  const kind = policies.kinds.of(object)
  const isNewIngress = kind.id === 'Ingress.networking.k8s.io' && oldObject === undefined && origin !== 'stored'
  const request: AdmissionRequest = {
    ...creationOf(isNewIngress ? withDefaultClass(object, view) : object, kind, origin),
    ...(oldObject && { operation: 'UPDATE', oldObject }),
    ...(user && { userInfo: user }),
  }
  return evaluate(request, policies, view, { stage: 'both', now, clock })
}

/** What a scan finds in an object. */
export function judgeStored(
  object: KubeObject,
  policies: PolicySet,
  view: ClusterView,
  now: number,
  clock?: Clock,
): Verdict {
  return admitOffline(object, policies, view, { now, origin: 'stored', clock })
}

/** The API server does this before it calls webhooks. Of several defaults it takes the newest, then the first by name. */
export function withDefaultClass(ingress: KubeObject, view: ClusterView): KubeObject {
  const annotation = valueAt(ingress, ['metadata', 'annotations', 'kubernetes.io/ingress.class'])
  if (annotation !== undefined || valueAt(ingress, ['spec', 'ingressClassName']) !== undefined) return ingress
  const classes = view.list(INGRESS_CLASS)
  if (classes instanceof Unknown) return ingress
  const [chosen] = classes
    .filter((one) => stringAt(one, 'metadata', 'annotations', 'ingressclass.kubernetes.io/is-default-class') === 'true')
    .sort((a, b) => compareAges(b, a))
  return chosen ? { ...ingress, spec: { ...objectAt(ingress, 'spec'), ingressClassName: nameOf(chosen) } } : ingress
}
