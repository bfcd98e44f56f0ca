import { Unknown } from '../../cel/values.js'
import type { ClusterView } from '../../kube/cluster-view.js'
import { builtInKind } from '../../kube/kinds.js'
import { NAME_LABEL, stringAt, type KubeObject } from '../../kube/object.js'
import type { Frame } from '../policy-set.js'

export const NAMESPACE = builtInKind('Namespace')

/** A Namespace as the API server makes it from nothing but a name. */
export function bareNamespace(name: string): KubeObject {
  return {
    metadata: { name, labels: { [NAME_LABEL]: name } },
    spec: { finalizers: ['kubernetes'] },
    status: { phase: 'Active' },
  }
}

/**
 * The Namespace that the request is in. The API server sends no request from one that does not exist, so if a copy of
 * a cluster lacks it, the copy is behind. One that files leave out is taken to be bare.
 */
export function namespaceOfRequest({ request, view }: Frame): KubeObject | Unknown {
  const stored = view.get(NAMESPACE, '', request.namespace)
  if (stored === undefined && request.uid !== '' && isCopyOfCluster(view)) {
    return new Unknown(`the Namespace ${request.namespace} has not been seen yet`)
  }
  return stored instanceof Unknown ? stored : { ...bareNamespace(request.namespace), ...stored }
}

function isCopyOfCluster(view: ClusterView): boolean {
  const all = view.list(NAMESPACE)
  return all instanceof Unknown || all.some((one) => stringAt(one, 'metadata', 'resourceVersion') !== '')
}
