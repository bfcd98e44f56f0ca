import { EvaluationError, Unknown, type Failure } from '../../cel/values.js'
import type { ClusterView } from '../../kube/cluster-view.js'
import { versionIn } from '../../kube/custom-resource-definition.js'
import { apiVersionOf, splitApiVersion, type Kind, type KindRegistry } from '../../kube/kinds.js'
import { child, namespaceOf, stringAt, type KubeObject } from '../../kube/object.js'
import type { Frame } from '../policy-set.js'
import { asDecoded } from './as-decoded.js'
import { definitionOf, listsDefinitions } from './definitions.js'
import type { ParamRef } from './formats.js'
import { selects } from './matching.js'

export interface ParamKind {
  readonly kind: Kind
  /** If not, its CustomResourceDefinition is elsewhere, and its objects show whether it has namespaces. */
  readonly isDeclared: boolean
}

export function paramKindOf(written: { apiVersion: string; kind: string }, kinds: KindRegistry): ParamKind {
  const { group, version } = splitApiVersion(written.apiVersion)
  const declared = kinds.find(group, written.kind)
  if (declared !== undefined) {
    return { kind: declared.custom ? { ...declared, version, otherVersions: [] } : declared, isDeclared: true }
  }
  return { kind: kinds.of(written), isDeclared: false }
}

/** In the API server's words. */
export function whyNotInstalled(paramKind: ParamKind, view: ClusterView): string | undefined {
  const { kind } = paramKind
  if (!isMissing(paramKind, view)) return undefined
  return `failed to find resource referenced by paramKind: '${apiVersionOf(kind)}, Kind=${kind.kind}'`
}

function isMissing({ kind, isDeclared }: ParamKind, view: ClusterView): boolean {
  if (view.lacks?.(kind) === true) return true
  const definition = definitionOf(kind, view)
  if (definition !== undefined) {
    const version = versionIn(definition, kind.version)
    return version === undefined || child(version, 'served') === false
  }
  if (isDeclared || !listsDefinitions(view)) return false
  const objects = view.list(kind)
  return !(objects instanceof Unknown) && objects.length === 0
}

function lookUp(view: ClusterView, kind: Kind, namespace: string, ref: ParamRef): readonly KubeObject[] | Unknown {
  const { name = '', selector } = ref
  if (selector === undefined) {
    const found = view.get(kind, namespace, name)
    return found instanceof Unknown ? found : found === undefined ? [] : [found]
  }
  const all = view.list(kind, namespace)
  return all instanceof Unknown ? all : all.filter((object) => selects(selector, object))
}

/** Undefined if neither a definition nor an object tells. */
function isNamespaced({ kind, isDeclared }: ParamKind, view: ClusterView): boolean | undefined {
  if (isDeclared) return kind.namespaced
  const definition = definitionOf(kind, view)
  if (definition !== undefined) return stringAt(definition, 'spec', 'scope') !== 'Cluster'
  const all = view.list(kind)
  const sample = all instanceof Unknown ? undefined : all[0]
  return sample && namespaceOf(sample) !== ''
}

/** The objects to run a binding with, once each. An error is worded as the API server words it. */
export function collectParams(
  paramKind: ParamKind,
  ref: ParamRef,
  { view, request }: Frame,
): readonly KubeObject[] | Failure {
  const namespaced = isNamespaced(paramKind, view)
  if (namespaced === false && ref.namespace) {
    return new EvaluationError('paramRef.namespace must not be provided for a cluster-scoped `paramKind`')
  }
  const { namespace: chosen = '' } = ref
  const namespace = namespaced === false ? '' : chosen || request.namespace
  if (namespaced === true && namespace === '') {
    return new EvaluationError('cannot use namespaced paramRef in policy binding that matches cluster-scoped resources')
  }
  const params = lookUp(view, paramKind.kind, namespace, ref)
  if (params instanceof Unknown) return params
  if (params.length === 0 && ref.parameterNotFoundAction !== 'Allow') {
    return new EvaluationError('no params found for policy binding with `Deny` parameterNotFoundAction')
  }
  return params.map((object) => asStored(object, paramKind.kind, view))
}

const decodedParams = new WeakMap<KubeObject, KubeObject>()

/** Told by its `resourceVersion`, since the objects of `--state` are given a uid too. */
function asStored(object: KubeObject, kind: Kind, view: ClusterView): KubeObject {
  if (stringAt(object, 'metadata', 'resourceVersion') !== '') return object
  let decoded = decodedParams.get(object)
  if (decoded === undefined) decodedParams.set(object, (decoded = asDecoded(object, kind, view) as KubeObject))
  return decoded
}
