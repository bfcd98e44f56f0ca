import { servedVersions } from './custom-resource-definition.js'
import { stringAt, type KubeObject } from './object.js'

export interface Kind {
  /** `Deployment.apps`, or `Pod` in the core group. Kinds are compared by this. */
  readonly id: string
  readonly group: string
  /** The preferred version. */
  readonly version: string
  /** What is read, in this order, of a cluster that does not serve the preferred version. */
  readonly otherVersions?: readonly string[]
  readonly kind: string
  readonly plural: string
  readonly namespaced: boolean
  /** Defined by a CustomResourceDefinition, so it may not be installed. */
  readonly custom: boolean
  /** The CustomResourceDefinition that declared it, if one did. */
  readonly definition?: KubeObject
}

export function kindId(group: string, kind: string): string {
  return group === '' ? kind : `${kind}.${group}`
}

export function defineKind(definition: Omit<Kind, 'id'>): Kind {
  return { id: kindId(definition.group, definition.kind), ...definition }
}

/** The preferred one first. */
export function versionsOf({ version, otherVersions = [] }: Kind): string[] {
  return [version, ...otherVersions]
}

export function apiVersionOf(kind: Pick<Kind, 'group' | 'version'>): string {
  return kind.group === '' ? kind.version : `${kind.group}/${kind.version}`
}

export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf('/')
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1) }
}

/** The resource name that Kubernetes' own conventions give a kind. */
export function conventionalPlural(kind: string): string {
  const name = kind.toLowerCase()
  if (name === 'endpoints') return name
  if (/(s|x|ch|sh)$/.test(name)) return `${name}es`
  return /[^aeiou]y$/.test(name) ? `${name.slice(0, -1)}ies` : `${name}s`
}

const KINDS_BY_API_VERSION: Record<string, { namespaced?: string[]; cluster?: string[] }> = {
  v1: {
    namespaced: [
      'ConfigMap',
      'Endpoints',
      'Event',
      'LimitRange',
      'PersistentVolumeClaim',
      'Pod',
      'PodTemplate',
      'ReplicationController',
      'ResourceQuota',
      'Secret',
      'Service',
      'ServiceAccount',
    ],
    cluster: ['Namespace', 'Node', 'PersistentVolume'],
  },
  'admissionregistration.k8s.io/v1': {
    cluster: [
      'MutatingWebhookConfiguration',
      'ValidatingAdmissionPolicy',
      'ValidatingAdmissionPolicyBinding',
      'ValidatingWebhookConfiguration',
    ],
  },
  'apiextensions.k8s.io/v1': { cluster: ['CustomResourceDefinition'] },
  'apiregistration.k8s.io/v1': { cluster: ['APIService'] },
  'apps/v1': { namespaced: ['ControllerRevision', 'DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'] },
  'autoscaling/v2': { namespaced: ['HorizontalPodAutoscaler'] },
  'batch/v1': { namespaced: ['CronJob', 'Job'] },
  'certificates.k8s.io/v1': { cluster: ['CertificateSigningRequest'] },
  'coordination.k8s.io/v1': { namespaced: ['Lease'] },
  'discovery.k8s.io/v1': { namespaced: ['EndpointSlice'] },
  'flowcontrol.apiserver.k8s.io/v1': { cluster: ['FlowSchema', 'PriorityLevelConfiguration'] },
  'networking.k8s.io/v1': {
    namespaced: ['Ingress', 'NetworkPolicy'],
    cluster: ['IngressClass', 'IPAddress', 'ServiceCIDR'],
  },
  'node.k8s.io/v1': { cluster: ['RuntimeClass'] },
  'policy/v1': { namespaced: ['PodDisruptionBudget'] },
  'rbac.authorization.k8s.io/v1': {
    namespaced: ['Role', 'RoleBinding'],
    cluster: ['ClusterRole', 'ClusterRoleBinding'],
  },
  'resource.k8s.io/v1': {
    namespaced: ['ResourceClaim', 'ResourceClaimTemplate'],
    cluster: ['DeviceClass', 'ResourceSlice'],
  },
  'scheduling.k8s.io/v1': { cluster: ['PriorityClass'] },
  'storage.k8s.io/v1': {
    namespaced: ['CSIStorageCapacity'],
    cluster: ['CSIDriver', 'CSINode', 'StorageClass', 'VolumeAttachment', 'VolumeAttributesClass'],
  },
}

export const BUILT_IN_KINDS: readonly Kind[] = Object.entries(KINDS_BY_API_VERSION).flatMap(
  ([apiVersion, { namespaced = [], cluster = [] }]) =>
    [...namespaced, ...cluster].map((kind) =>
      defineKind({
        ...splitApiVersion(apiVersion),
        kind,
        plural: conventionalPlural(kind),
        namespaced: namespaced.includes(kind),
        custom: false,
      }),
    ),
)

const builtInByName = new Map(BUILT_IN_KINDS.map((kind) => [kind.kind, kind]))

/** For names written in the source, where a miss is a bug. */
export function builtInKind(name: string): Kind {
  const kind = builtInByName.get(name)
  if (kind === undefined) throw new Error(`${name} is not a built-in kind`)
  return kind
}

/** The built-in kinds, and the custom ones that libraries or CustomResourceDefinitions declare. */
export class KindRegistry {
  private readonly byId = new Map<string, Kind>()

  constructor(customKinds: readonly Kind[] = []) {
    for (const kind of [...BUILT_IN_KINDS, ...customKinds]) {
      const earlier = this.byId.get(kind.id)
      this.byId.set(kind.id, earlier === undefined ? kind : extended(earlier, kind))
    }
  }

  all(): Kind[] {
    return [...this.byId.values()]
  }

  /** By `Kind` or `Kind.group`; of two with one name, the first declared. */
  named(name: string): Kind | undefined {
    return this.byId.get(name) ?? this.all().find((kind) => kind.kind === name)
  }

  /** The same kinds, where these custom ones are the first of their names. */
  preferring(kinds: readonly Kind[]): KindRegistry {
    return new KindRegistry([...kinds.flatMap(({ id }) => this.byId.get(id) ?? []), ...this.all()])
  }

  find(group: string, kind: string): Kind | undefined {
    // The kinds of the former `extensions` group live on in apps and networking.k8s.io.
    return group === 'extensions' ? builtInByName.get(kind) : this.byId.get(kindId(group, kind))
  }

  /** An undeclared kind is taken to be namespaced and to have the conventional plural. */
  of(object: KubeObject): Kind {
    const { group, version } = splitApiVersion(stringAt(object, 'apiVersion'))
    const kind = stringAt(object, 'kind')
    return (
      this.find(group, kind) ??
      defineKind({ group, version, kind, plural: conventionalPlural(kind), namespaced: true, custom: true })
    )
  }
}

/** A later declaration of a custom kind can add versions and a CustomResourceDefinition, and changes nothing else. */
function extended(first: Kind, later: Kind): Kind {
  if (!first.custom || first === later) return first
  const otherVersions = [...new Set([first, later].flatMap(versionsOf))].slice(1)
  const definition = first.definition ?? later.definition
  return { ...first, otherVersions, ...(definition && { definition }) }
}

/** The kinds that the CustomResourceDefinitions among the objects define. */
export function kindsDeclaredBy(objects: readonly KubeObject[]): Kind[] {
  const definitions = objects.filter((object) => object.kind === 'CustomResourceDefinition')
  return definitions.map((definition) => {
    const { spec } = definition
    const [version = stringAt(spec, 'versions', 0, 'name') || stringAt(spec, 'version'), ...otherVersions] =
      servedVersions(definition)
    const kind = stringAt(spec, 'names', 'kind')
    return defineKind({
      group: stringAt(spec, 'group'),
      version,
      otherVersions,
      kind,
      plural: stringAt(spec, 'names', 'plural') || conventionalPlural(kind),
      namespaced: stringAt(spec, 'scope') !== 'Cluster',
      custom: true,
      definition,
    })
  })
}

export function hasKind(kinds: readonly Kind[], kind: Kind): boolean {
  return kinds.some(({ id }) => id === kind.id)
}

/** The policies' kinds, and those that CustomResourceDefinitions among the objects declare. */
export function kindsWith(kinds: KindRegistry, objects: readonly KubeObject[]): KindRegistry {
  return new KindRegistry([...kinds.all(), ...kindsDeclaredBy(objects)])
}
