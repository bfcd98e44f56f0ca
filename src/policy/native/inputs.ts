// The values and types of the variables that the API server gives a native policy.
import { equals } from '../../cel/convert.js'
import { dyn, int, listOf, mapOf, recordOf, string, type Type } from '../../cel/types.js'
import { Unknown, type Result, type StringMap } from '../../cel/values.js'
import { apiVersionOf } from '../../kube/kinds.js'
import { child, objectAt, stringAt, type JsonObject, type KubeObject } from '../../kube/object.js'
import type { Frame } from '../policy-set.js'
import { REQUEST_FIELDS } from '../request-fields.js'
import { asAdmitted, lacksUid } from './as-admitted.js'
import { namespaceOfRequest } from './namespace.js'

export const REQUEST_TYPE: Type = recordOf('AdmissionRequest', {
  ...REQUEST_FIELDS,
  requestKind: REQUEST_FIELDS.kind,
  requestResource: REQUEST_FIELDS.resource,
  requestSubResource: string,
})

const NAMESPACE_METADATA: Readonly<Record<string, Type>> = {
  name: string,
  generateName: string,
  namespace: string,
  labels: mapOf(string),
  annotations: mapOf(string),
  uid: string,
  // The API server declares only this spelling, which no object has.
  UID: string,
  creationTimestamp: dyn,
  deletionGracePeriodSeconds: int,
  deletionTimestamp: dyn,
  generation: int,
  resourceVersion: string,
  finalizers: listOf(string),
}

export const NAMESPACE_TYPE: Type = recordOf('Namespace', {
  metadata: recordOf('NamespaceMetadata', NAMESPACE_METADATA),
  spec: recordOf('NamespaceSpec', { finalizers: listOf(string) }),
  status: recordOf('NamespaceStatus', { phase: string, conditions: listOf(dyn) }),
})

const OPTIONS_KINDS = { CREATE: 'CreateOptions', UPDATE: 'UpdateOptions', DELETE: 'DeleteOptions', CONNECT: undefined }

/** What all bindings see of one request, each part made when it is first read. */
export class Inputs {
  private static readonly byFrame = new WeakMap<Frame, Inputs>()
  private admitted: KubeObject | null | undefined
  private admittedOld: KubeObject | null | undefined
  private requestValue: StringMap | undefined

  private constructor(readonly frame: Frame) {}

  static of(frame: Frame): Inputs {
    let inputs = Inputs.byFrame.get(frame)
    if (inputs === undefined) Inputs.byFrame.set(frame, (inputs = new Inputs(frame)))
    return inputs
  }

  get object(): KubeObject | null {
    return (this.admitted ??= this.admit(this.frame.request.object))
  }

  get oldObject(): KubeObject | null {
    return (this.admittedOld ??= this.admit(this.frame.request.oldObject))
  }

  /** For a custom kind whose versions differ only in name. */
  convertedTo(version: string): Inputs {
    const { request } = this.frame
    if (version === request.resource.version) return this
    const apiVersion = apiVersionOf({ group: request.kind.group, version })
    const converted = {
      requestKind: request.kind,
      requestResource: request.resource,
      ...request,
      kind: { ...request.kind, version },
      resource: { ...request.resource, version },
      object: this.object && { ...this.object, apiVersion },
      oldObject: this.oldObject && { ...this.oldObject, apiVersion },
    }
    return new Inputs({ ...this.frame, request: converted })
  }

  get request(): StringMap {
    return (this.requestValue ??= this.makeRequest())
  }

  get namespaceObject(): Result {
    if (!this.frame.kind.namespaced) return null
    const namespace = namespaceOfRequest(this.frame)
    if (namespace instanceof Unknown) return namespace
    return {
      metadata: objectAt(namespace, 'metadata'),
      spec: objectAt(namespace, 'spec'),
      status: objectAt(namespace, 'status'),
    }
  }

  private admit(object: KubeObject | null): KubeObject | null {
    const { request } = this.frame
    if (object === null || request.subResource || !lacksUid(object)) return object
    const isChanged =
      request.oldObject !== null && !equals(object.spec ?? null, child(request.oldObject, 'spec') ?? null)
    return asAdmitted(object, this.frame, isChanged ? 2 : 1)
  }

  private makeRequest(): StringMap {
    const { request } = this.frame
    const optionsKind = OPTIONS_KINDS[request.operation]
    const fields: JsonObject = {
      requestKind: request.kind,
      requestResource: request.resource,
      ...(request as unknown as JsonObject),
      name: request.name || stringAt(this.object, 'metadata', 'name'),
      options:
        request.options ?? (optionsKind === undefined ? null : { apiVersion: 'meta.k8s.io/v1', kind: optionsKind }),
    }
    // Go leaves empty strings out, so `request.namespace` is an error for a cluster-scoped object.
    const present = Object.entries(fields).filter(([, value]) => value !== '' && (value as unknown) !== undefined)
    return { ...Object.fromEntries(present), uid: '', object: null, oldObject: null }
  }
}
