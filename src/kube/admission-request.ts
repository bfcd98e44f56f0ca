import { convertsByRenaming, servedVersions } from './custom-resource-definition.js'
import { splitApiVersion, versionsOf, type Kind } from './kinds.js'
import { nameOf, namespaceOf, stringAt, type JsonObject, type KubeObject } from './object.js'

export const OPERATIONS = ['CREATE', 'UPDATE', 'DELETE', 'CONNECT'] as const
export type Operation = (typeof OPERATIONS)[number]

/** Where an object comes from: the API server's call, a file that is being checked, or the cluster's storage. */
export const ORIGINS = ['admission', 'file', 'stored'] as const
export type Origin = (typeof ORIGINS)[number]

/** `request` of an admission.k8s.io/v1 AdmissionReview. The offline commands make their own. */
export interface AdmissionRequest {
  readonly uid: string
  readonly origin: Origin
  readonly operation: Operation
  readonly kind: { readonly group: string; readonly version: string; readonly kind: string }
  readonly resource: { readonly group: string; readonly version: string; readonly resource: string }
  readonly subResource?: string
  /** Empty for an object that has only `generateName`. */
  readonly name: string
  /** Empty for a cluster-scoped object; a Namespace has its own name here. */
  readonly namespace: string
  readonly userInfo: { readonly username: string; readonly groups: readonly string[] }
  readonly object: KubeObject | null
  readonly oldObject: KubeObject | null
  readonly dryRun: boolean
  readonly options?: JsonObject | null
}

/** One entry of a webhook configuration's `rules`. */
export interface ResourceRule {
  readonly apiGroups: readonly string[]
  readonly apiVersions: readonly string[]
  readonly resources: readonly string[]
  readonly operations: readonly (Operation | '*')[]
}

export function resourceRuleFor(kind: Kind, operations: readonly Operation[]): ResourceRule {
  const { group, plural } = kind
  return { apiGroups: [group], apiVersions: versionsToReceive(kind), resources: [plural], operations }
}

/**
 * The API server sends a version that a rule names as it is, and converts any other. Versions that need a conversion
 * webhook differ in their fields, so only the preferred one is named, and policies see one shape.
 */
function versionsToReceive(kind: Kind): string[] {
  const { definition, version } = kind
  const isConverted =
    definition !== undefined && !convertsByRenaming(definition) && servedVersions(definition).includes(version)
  return isConverted ? [version] : versionsOf(kind)
}

const NO_USER: AdmissionRequest['userInfo'] = { username: '', groups: [] }

/** The request that deleting the object would make. */
export function asDeletion(request: AdmissionRequest): AdmissionRequest {
  return { ...request, operation: 'DELETE', object: null, oldObject: request.object }
}

/** The request that creating the object would make, by no user in particular. */
export function creationOf(object: KubeObject, kind: Kind, origin: Origin = 'file'): AdmissionRequest {
  const { group } = kind
  // A kind of the former `extensions` group is asked for in the version of its present one.
  const written = splitApiVersion(stringAt(object, 'apiVersion'))
  const version = written.group === group ? written.version : kind.version
  const name = nameOf(object)
  return {
    uid: '',
    origin,
    operation: 'CREATE',
    kind: { group, version, kind: kind.kind },
    resource: { group, version, resource: kind.plural },
    name,
    namespace: kind.id === 'Namespace' ? name : namespaceOf(object),
    userInfo: NO_USER,
    object,
    oldObject: null,
    dryRun: false,
  }
}
