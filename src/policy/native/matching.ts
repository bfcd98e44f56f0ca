import { Unknown } from '../../cel/values.js'
import type { AdmissionRequest } from '../../kube/admission-request.js'
import { convertsByRenaming, versionIn } from '../../kube/custom-resource-definition.js'
import { child, NAME_LABEL, objectAt, stringAt, type Json, type JsonObject } from '../../kube/object.js'
import { matchesSelector } from '../../kube/selector.js'
import type { Frame, Target } from '../policy-set.js'
import { definitionOf } from './definitions.js'
import type { MatchResources, NamedResourceRule, Selector } from './formats.js'
import { bareNamespace, NAMESPACE, namespaceOfRequest } from './namespace.js'

// The API server applies no policy to these: one could then never be removed, or would lock everyone out.
const EXEMPT_RESOURCES = new Set([
  'admissionregistration.k8s.io/validatingadmissionpolicies',
  'admissionregistration.k8s.io/validatingadmissionpolicybindings',
  'admissionregistration.k8s.io/mutatingadmissionpolicies',
  'admissionregistration.k8s.io/mutatingadmissionpolicybindings',
  'authentication.k8s.io/selfsubjectreviews',
  'authentication.k8s.io/tokenreviews',
  'authorization.k8s.io/localsubjectaccessreviews',
  'authorization.k8s.io/selfsubjectaccessreviews',
  'authorization.k8s.io/selfsubjectrulesreviews',
  'authorization.k8s.io/subjectaccessreviews',
])

function lists(allowed: readonly string[], value: string): boolean {
  return allowed.includes('*') || allowed.includes(value)
}

/** All of a rule but its versions and names. */
function covers(rule: NamedResourceRule, { operation, resource, subResource = '', kind }: Target): boolean {
  const isResource = (entry: string): boolean => {
    const [name = '', sub = ''] = entry.split('/')
    return lists([name], resource.resource) && lists([sub], subResource)
  }
  return (
    lists(rule.operations, operation) &&
    lists(rule.apiGroups, resource.group) &&
    rule.resources.some(isResource) &&
    lists([rule.scope ?? '*'], kind.namespaced ? 'Namespaced' : 'Cluster')
  )
}

export function mayMatch({ resourceRules = [] }: MatchResources, target: Target): boolean {
  if (EXEMPT_RESOURCES.has(`${target.resource.group}/${target.resource.resource}`)) return false
  return resourceRules.length === 0 || resourceRules.some((rule) => covers(rule, target))
}

/** The version that the client used. The API server converts a request before it sends it to a webhook. */
function requestedVersion(request: AdmissionRequest): string {
  return stringAt(request as unknown as JsonObject, 'requestResource', 'version') || request.resource.version
}

/** The versions of the rules that match the request in all else. */
function versionsNamed(rules: readonly NamedResourceRule[], { request, kind }: Frame): string[] {
  const { operation, resource, subResource } = request
  const target = { operation, resource, subResource, kind }
  return rules
    .filter(
      (rule) => covers(rule, target) && (!rule.resourceNames?.length || rule.resourceNames.includes(request.name)),
    )
    .flatMap((rule) => rule.apiVersions)
}

/** Of these versions, the first that the kind may have too, even if it is no longer served. */
function equivalentAmong(versions: readonly string[], { kind, view }: Frame): string | undefined {
  // Of the built-in kinds, only this one is served in more than one version.
  if (kind.id === 'HorizontalPodAutoscaler.autoscaling') return versions.find((one) => one === 'v1' || one === 'v2')
  if (!kind.custom || versions.length === 0) return undefined
  const definition = definitionOf(kind, view)
  return versions.find((one) => definition === undefined || versionIn(definition, one) !== undefined)
}

function matchRules(rules: readonly NamedResourceRule[], isExact: boolean, frame: Frame): boolean {
  const versions = versionsNamed(rules, frame)
  if (isExact) return lists(versions, requestedVersion(frame.request))
  return lists(versions, frame.request.resource.version) || equivalentAmong(versions, frame) !== undefined
}

function keysOf({ matchLabels = {}, matchExpressions = [] }: Selector): string[] {
  return [...Object.keys(matchLabels), ...matchExpressions.map(({ key }) => key)]
}

/** A selector that asks only for a namespace's name can be answered without the cluster. */
export function readsNamespaces({ namespaceSelector = {} }: MatchResources): boolean {
  return keysOf(namespaceSelector).some((key) => key !== NAME_LABEL)
}

export function selects(selector: Selector, object: Json): boolean {
  return matchesSelector(selector, objectAt(object, 'metadata', 'labels'))
}

/** Whether a request is one that a policy's constraints or a binding's resources choose. */
export class Matcher {
  private readonly selectsAllObjects: boolean
  private readonly readsNamespaces: boolean

  constructor(private readonly criteria: MatchResources) {
    this.selectsAllObjects = keysOf(criteria.objectSelector ?? {}).length === 0
    this.readsNamespaces = readsNamespaces(criteria)
  }

  match(frame: Frame): boolean | Unknown {
    const { resourceRules = [], excludeResourceRules = [], matchPolicy } = this.criteria
    const isExact = matchPolicy === 'Exact'
    if (!this.matchObject(frame.request) || matchRules(excludeResourceRules, isExact, frame)) return false
    return (resourceRules.length === 0 || matchRules(resourceRules, isExact, frame)) && this.matchNamespace(frame)
  }

  /** The version in which a policy that matches must see the object: one that it names. */
  versionFor(frame: Frame): string | Unknown {
    const { version } = frame.request.resource
    const named = versionsNamed(this.criteria.resourceRules ?? [], frame)
    if (this.criteria.matchPolicy === 'Exact' || lists(named, version)) return version
    const other = convertsByRenaming(definitionOf(frame.kind, frame.view)) ? equivalentAmong(named, frame) : undefined
    return other ?? new Unknown(`only the API server can convert ${version} to the policy's version`)
  }

  private matchObject({ object, oldObject }: AdmissionRequest): boolean {
    const { objectSelector = {} } = this.criteria
    const isSelected = (one: Json): boolean => child(one, 'metadata') !== undefined && selects(objectSelector, one)
    return this.selectsAllObjects || isSelected(object) || isSelected(oldObject)
  }

  private matchNamespace(frame: Frame): boolean | Unknown {
    const { namespaceSelector } = this.criteria
    const { request, kind } = frame
    if (namespaceSelector === undefined) return true
    if (kind.id === NAMESPACE.id) {
      return selects(namespaceSelector, request.subResource ? request.oldObject : (request.object ?? request.oldObject))
    }
    if (!kind.namespaced) return true
    const namespace = this.readsNamespaces ? namespaceOfRequest(frame) : bareNamespace(request.namespace)
    return namespace instanceof Unknown ? namespace : selects(namespaceSelector, namespace)
  }
}
