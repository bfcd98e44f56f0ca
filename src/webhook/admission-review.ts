import { OPERATIONS, type AdmissionRequest } from '../kube/admission-request.js'
import { conventionalPlural } from '../kube/kinds.js'
import { isJsonList, isJsonObject, nameOf, namespaceOf, type Json, type JsonObject } from '../kube/object.js'
import { Refusal } from './refusal.js'

/** The API server calls the webhook twice for each write, and each call has a route of the same name. */
export const STAGES = ['mutate', 'validate'] as const

export type Stage = (typeof STAGES)[number]

export const REVIEW_API_VERSION = 'admission.k8s.io/v1'

/**
 * The request of an AdmissionReview, with what the API server omits when empty filled in. Checked by hand: a body
 * schema would copy or coerce the objects, which must reach the policies exactly as they were sent.
 */
export function readAdmissionReview(review: unknown): AdmissionRequest {
  if (!isJsonObject(review)) throw malformed('the body', 'an AdmissionReview object')
  if (review.kind !== 'AdmissionReview') throw malformed('kind', 'AdmissionReview')
  if (review.apiVersion !== REVIEW_API_VERSION) throw malformed('apiVersion', REVIEW_API_VERSION)
  const request = requiredMap(review.request, 'request')
  const uid = requiredString(request.uid, 'request.uid')
  const operation = OPERATIONS.find((known) => known === request.operation)
  if (operation === undefined) throw malformed('request.operation', `one of ${OPERATIONS.join(', ')}`)

  const kind = readKind(requiredMap(request.kind, 'request.kind'))
  const writes = operation === 'CREATE' || operation === 'UPDATE'
  const object = (writes ? requiredMap : optionalMap)(request.object, 'request.object')
  const oldObject = optionalMap(request.oldObject, 'request.oldObject')
  const subject = object ?? oldObject ?? {}
  const dryRun = request.dryRun ?? false
  if (typeof dryRun !== 'boolean') throw malformed('request.dryRun', 'true or false')
  optionalString(request.subResource, 'request.subResource')

  // In place, which is cheaper than a copy. Native policies may read the remaining fields, such as requestKind.
  return Object.assign<object, AdmissionRequest>(request, {
    uid,
    origin: 'admission',
    operation,
    kind,
    resource: readResource(optionalMap(request.resource, 'request.resource'), kind),
    name: optionalString(request.name, 'request.name') || nameOf(subject),
    namespace: optionalString(request.namespace, 'request.namespace') || namespaceOf(subject),
    userInfo: readUser(optionalMap(request.userInfo, 'request.userInfo') ?? {}),
    object,
    oldObject,
    dryRun,
    options: optionalMap(request.options, 'request.options'),
  })
}

function readKind(kind: JsonObject): AdmissionRequest['kind'] {
  return {
    group: optionalString(kind.group, 'request.kind.group'),
    version: requiredString(kind.version, 'request.kind.version'),
    kind: requiredString(kind.kind, 'request.kind.kind'),
  }
}

/** The API server always sends it; a review written by hand often does not. */
function readResource(resource: JsonObject | null, kind: AdmissionRequest['kind']): AdmissionRequest['resource'] {
  if (resource === null) return { group: kind.group, version: kind.version, resource: conventionalPlural(kind.kind) }
  return {
    group: optionalString(resource.group, 'request.resource.group'),
    version: requiredString(resource.version, 'request.resource.version'),
    resource: requiredString(resource.resource, 'request.resource.resource'),
  }
}

function readUser(user: JsonObject): AdmissionRequest['userInfo'] {
  const groups = user.groups ?? []
  if (!isJsonList(groups) || !groups.every((group) => typeof group === 'string')) {
    throw malformed('request.userInfo.groups', 'a list of strings')
  }
  return { ...user, username: optionalString(user.username, 'request.userInfo.username'), groups }
}

function requiredMap(value: Json | undefined, field: string): JsonObject {
  if (!isJsonObject(value)) throw malformed(field, 'an object')
  return value
}

function optionalMap(value: Json | undefined, field: string): JsonObject | null {
  return value === undefined || value === null ? null : requiredMap(value, field)
}

function requiredString(value: Json | undefined, field: string): string {
  if (typeof value !== 'string' || value === '') throw malformed(field, 'a non-empty string')
  return value
}

function optionalString(value: Json | undefined, field: string): string {
  if (value === undefined || value === null) return ''
  if (typeof value !== 'string') throw malformed(field, 'a string')
  return value
}

function malformed(field: string, expected: string): Refusal {
  return new Refusal(400, `${field} must be ${expected}`)
}
