// Which routes and ListenerSets name which Gateway, and what each Gateway makes of them.
import { EXPERIMENTAL_GATEWAY_GROUP, GATEWAY_GROUP } from '../../kube/gateway-defaults.js'
import { groupBy } from '../../kube/group-by.js'
import {
  listAt,
  namespaceOf,
  numberAt,
  objectAt,
  stringAt,
  type Json,
  type JsonObject,
  type KubeObject,
} from '../../kube/object.js'
import type { Inventory } from '../inventory.js'
import { labelOf, type Miss } from '../route.js'
import { admitsListenerSet, attach, type Attached, type Attachment } from './attachment.js'
import { mergeListeners } from './listener-sets.js'
import { hostnameOf } from './listeners.js'
import { targetOfReference } from './references.js'

const ROUTE_KINDS = ['HTTPRoute', 'GRPCRoute', 'TLSRoute'] as const
const SET_KINDS = ['ListenerSet', 'XListenerSet'] as const
const PARENT_KINDS = ['Gateway', ...SET_KINDS] as const

/** One item of a route's `parentRefs`. */
interface Claim {
  readonly route: KubeObject
  readonly reference: Json
  readonly position: number
  readonly parent: KubeObject | undefined
  readonly parentTitle: string
}

export interface Wiring {
  /** Its listeners, each with the object that lists it. */
  readonly owners: ReadonlyMap<Json, KubeObject>
  readonly routes: readonly Attached[]
  /** The routes that it does not take. */
  readonly refusedRoutes: readonly Miss[]
  /** The listeners of ListenerSets that it does not take. */
  readonly refusedListeners: readonly (Miss & { readonly hostname: string })[]
}

export class Topology {
  private readonly claimsByParent: ReadonlyMap<KubeObject | undefined, readonly Claim[]>
  private readonly setsByGateway: ReadonlyMap<KubeObject | undefined, readonly KubeObject[]>

  constructor(private readonly inventory: Inventory) {
    const claims = ROUTE_KINDS.flatMap((kind) => inventory.all(kind)).flatMap((route) =>
      listAt(route, 'spec', 'parentRefs').flatMap(
        (reference, position) => this.claimOf(route, reference, position) ?? [],
      ),
    )
    this.claimsByParent = groupBy(claims, ({ parent }) => parent)
    const sets = SET_KINDS.flatMap((kind) => inventory.all(kind))
    this.setsByGateway = groupBy(sets, (set) => this.claimOf(set, objectAt(set, 'spec', 'parentRef'), 0)?.parent)
  }

  /** The routes whose parent does not exist, or is a ListenerSet whose Gateway does not. */
  orphans(): Miss[] {
    const ofMissing = (this.claimsByParent.get(undefined) ?? []).map((claim) => missOf(claim, 'which does not exist'))
    const ofSets = (this.setsByGateway.get(undefined) ?? [])
      .flatMap((set) => this.claimsByParent.get(set) ?? [])
      .map((claim) => missOf(claim, 'whose Gateway does not exist'))
    return [...ofMissing, ...ofSets]
  }

  wiringOf(gateway: KubeObject): Wiring {
    const sets = this.setsByGateway.get(gateway) ?? []
    const admitted = sets.filter((set) => admitsListenerSet(gateway, set, this.labelsOf(set)) !== false)
    const { owners, displaced } = mergeListeners(gateway, admitted, () => undefined)
    const refusedListeners = [
      ...sets
        .filter((set) => !admitted.includes(set))
        .flatMap((set) =>
          listAt(set, 'spec', 'listeners').map((one) => refusal(one, set, 'is not among its allowedListeners')),
        ),
      ...displaced.map(({ listener, set, holder }) =>
        refusal(listener, set, `conflicts with one of ${labelOf(holder)}`),
      ),
    ]

    const attempts = [gateway, ...sets].flatMap((parent) =>
      (this.claimsByParent.get(parent) ?? []).map((claim) => ({
        claim,
        ...attach(claim.route, claim.reference, parent, this.labelsOf(claim.route)),
      })),
    )
    const taken = attempts.filter(({ obstacle }) => obstacle === '')
    const routes = [...groupBy(taken, ({ claim }) => claim.route)].map(([route, ofRoute]) => ({
      route,
      listeners: [...new Set(ofRoute.flatMap(({ listeners }) => listeners))],
    }))
    const refusedRoutes = attempts
      .filter(({ obstacle }) => obstacle !== '')
      .map(({ claim, ...attachment }) => missOf(claim, refusalOf(claim, attachment), attachment.obstacle))
    return { owners, routes, refusedRoutes, refusedListeners }
  }

  /** Those of an object's namespace, if it is in sight. */
  labelsOf(object: KubeObject): JsonObject | undefined {
    const namespace = this.inventory.get('Namespace', '', namespaceOf(object))
    return namespace && objectAt(namespace, 'metadata', 'labels')
  }

  /** Undefined for a parent that is none of Gateway API's, such as a Service of a mesh. */
  private claimOf(route: KubeObject, reference: Json, position: number): Claim | undefined {
    const { group, kind, namespace, name } = targetOfReference(route, reference, 'Gateway', GATEWAY_GROUP)
    const parentKind = PARENT_KINDS.find((one) => one === kind)
    if (parentKind === undefined || ![GATEWAY_GROUP, EXPERIMENTAL_GATEWAY_GROUP].includes(group)) return undefined
    const parent = this.inventory.get(parentKind, namespace, name)
    return { route, reference, position, parent, parentTitle: `${kind} ${namespace}/${name}` }
  }
}

function refusal(listener: Json, set: KubeObject, cause: string): Wiring['refusedListeners'][number] {
  const text = `Listener ${stringAt(listener, 'name')} of ${labelOf(set)} ${cause}.`
  return { text, subject: { object: set }, hostname: hostnameOf(listener) }
}

function missOf({ route, position, parentTitle }: Claim, ending: string, obstacle = ''): Miss {
  const subject = {
    object: route,
    path: obstacle === 'hostname' ? ['spec', 'hostnames'] : ['spec', 'parentRefs', position],
  }
  return { text: `${labelOf(route)} names ${parentTitle}, ${ending}.`, subject }
}

function refusalOf({ route, reference }: Claim, { obstacle, listeners }: Attachment): string {
  const names = listeners.map((listener) => stringAt(listener, 'name')).join(' and ')
  switch (obstacle) {
    case 'section':
      return `which has no listener ${stringAt(reference, 'sectionName')}`
    case 'port':
      return `at port ${numberAt(reference, 'port') ?? 0}, which listener ${names} does not have`
    case 'kind':
      return `whose listener ${names} takes no ${stringAt(route, 'kind')}`
    case 'hostname':
      return `whose listener ${names} is for ${listeners.map(hostnameOf).join(' and ')}`
    default:
      return `whose listener ${names} does not admit namespace ${namespaceOf(route)}`
  }
}
