import { EXPERIMENTAL_GATEWAY_GROUP, GATEWAY_GROUP } from '../kube/gateway-defaults.js'
import { groupBy } from '../kube/group-by.js'
import { builtInKind, kindId, splitApiVersion } from '../kube/kinds.js'
import { idOf, namespaceOf, stringAt, type KubeObject } from '../kube/object.js'
import { remembered } from '../kube/remembered.js'

export const WORKLOADS = ['Deployment', 'DaemonSet', 'StatefulSet'] as const

const BUILT_IN = [
  ...WORKLOADS,
  ...(['EndpointSlice', 'Ingress', 'IngressClass', 'Namespace', 'NetworkPolicy', 'Node', 'Pod'] as const),
  ...(['ConfigMap', 'Secret', 'Service'] as const),
]

const OF_GATEWAY_API = [
  ...(['BackendTLSPolicy', 'GRPCRoute', 'Gateway', 'GatewayClass', 'HTTPRoute', 'ListenerSet'] as const),
  ...(['ReferenceGrant', 'TLSRoute'] as const),
]

const OF_TRAEFIK = ['Middleware', 'TLSOption', 'TLSStore'] as const

export type RoutingKind = (typeof BUILT_IN | typeof OF_GATEWAY_API | typeof OF_TRAEFIK)[number] | 'XListenerSet'

/** Whether something will create an object that is not there yet. */
export type IsAwaited = (kind: RoutingKind, namespace: string, name: string) => boolean

/** The kinds that the model reads, by their ids. */
export const ROUTING_KINDS: ReadonlyMap<string, RoutingKind> = new Map<string, RoutingKind>([
  ...BUILT_IN.map((kind) => [builtInKind(kind).id, kind] as const),
  ['Ingress.extensions', 'Ingress'],
  ...OF_GATEWAY_API.map((kind) => [kindId(GATEWAY_GROUP, kind), kind] as const),
  [kindId(EXPERIMENTAL_GATEWAY_GROUP, 'XListenerSet'), 'XListenerSet'],
  ...OF_TRAEFIK.map((kind) => [kindId('traefik.io', kind), kind] as const),
])

/** The objects that decide where requests go. They have their defaults, and a later copy replaces an earlier one. */
export class Inventory {
  private readonly byKind = new Map<RoutingKind, Map<string, KubeObject>>()
  private readonly byNamespace = remembered((kind: RoutingKind) => groupBy(this.all(kind), namespaceOf))

  constructor(
    objects: readonly KubeObject[],
    private readonly unseenKinds: readonly RoutingKind[] = [],
    private readonly isAwaited: IsAwaited = () => false,
  ) {
    for (const object of objects) {
      const { group } = splitApiVersion(stringAt(object, 'apiVersion'))
      const kind = ROUTING_KINDS.get(kindId(group, stringAt(object, 'kind')))
      if (kind === undefined) continue
      this.byKind.set(kind, (this.byKind.get(kind) ?? new Map<string, KubeObject>()).set(idOf(object), object))
    }
  }

  /** Whether an object of the kind that is not here does not exist. */
  sees(kind: RoutingKind): boolean {
    return !this.unseenKinds.includes(kind)
  }

  /** Whether an object is certain not to exist. */
  lacks(kind: RoutingKind, namespace: string, name: string): boolean {
    return this.get(kind, namespace, name) === undefined && this.sees(kind) && !this.isAwaited(kind, namespace, name)
  }

  all(kind: RoutingKind): KubeObject[] {
    return [...(this.byKind.get(kind)?.values() ?? [])]
  }

  in(namespace: string, kind: RoutingKind): readonly KubeObject[] {
    return this.byNamespace(kind).get(namespace) ?? []
  }

  /** The namespace is '' for a cluster-scoped kind. */
  get(kind: RoutingKind, namespace: string, name: string): KubeObject | undefined {
    return this.byKind.get(kind)?.get(`${namespace}/${name}`)
  }
}

// Files that hold none of such a kind were not written to say that there is none.
const OFTEN_LEFT_OUT: readonly RoutingKind[] = [
  'ConfigMap',
  'EndpointSlice',
  'GatewayClass',
  'Middleware',
  'Pod',
  'Secret',
]

export function inventoryOfFiles(written: readonly KubeObject[], isAwaited: IsAwaited): Inventory {
  // A Pod's manifest says nothing of whether it is ready.
  const objects = written.filter((object) => object.kind !== 'Pod' || stringAt(object, 'status', 'phase') !== '')
  const given = new Set(objects.map(({ kind }) => kind))
  return new Inventory(
    objects,
    OFTEN_LEFT_OUT.filter((kind) => !given.has(kind)),
    isAwaited,
  )
}
