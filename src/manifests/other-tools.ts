// Documents that look like Kubernetes objects, but that no API server is sent as they are.
import { distance } from 'fastest-levenshtein'
import { BUILT_IN_KINDS, splitApiVersion, type KindRegistry } from '../kube/kinds.js'
import {
  child,
  isJsonList,
  isJsonObject,
  nameOf,
  namespaceOf,
  stringAt,
  valueAt,
  type Json,
  type JsonObject,
} from '../kube/object.js'
import { schemaOf } from '../kube/schema.js'
import { isStruct } from '../kube/type-table.js'
import { unknownKindFaults } from './faults/identity.js'
import { compareWithSchema } from './faults/schema-walk.js'
import { holdsVariable } from './variables.js'

export const KUSTOMIZE_INPUT = 'a patch or other input of Kustomize; check the output of `kubectl kustomize`'
export const ENCRYPTED = 'encrypted'
const SETTINGS = "another tool's settings"
const UNKNOWN_TYPE = 'a ${VARIABLE} in its kind or apiVersion'

/** Whether a file that was passed over for this reason is known for what it is, and so no sign of a wrong path. */
export function isRecognised(reason: string): boolean {
  return [KUSTOMIZE_INPUT, ENCRYPTED, SETTINGS, UNKNOWN_TYPE].includes(reason)
}

/** Groups whose kinds are only ever read from files. */
const SETTINGS_GROUP =
  /(^|\.)(config\.k8s\.io|audit\.k8s\.io|kubeadm\.k8s\.io|kops\.k8s\.io|kind\.(x-|sigs\.)k8s\.io|eksctl\.io|k3d\.io|k0sctl\.k0sproject\.io|kubeone\.(k8c\.)?io|kpt\.dev|kuttl\.dev|ctlptl\.dev|score\.dev|backstage\.io|(cli|chainsaw)\.kyverno\.io|krew\.googlecontainertools\.github\.com)$/
const BUILT_IN_GROUPS = new Set(['extensions', ...BUILT_IN_KINDS.map(({ group }) => group)])
const PATCH_DIRECTIVE = /^\$(patch$|retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/
const METADATA_FIELDS = ['name', 'namespace', 'labels', 'annotations', 'spec']

/** Why the document is not one to judge, if it is not. A kind that policies know is never another tool's. */
export function reasonToPassOver(document: JsonObject, kinds: KindRegistry): string | undefined {
  const apiVersion = stringAt(document, 'apiVersion')
  const kind = stringAt(document, 'kind')
  const isNameless =
    apiVersion === '' || [apiVersion, kind, nameOf(document), namespaceOf(document)].join().includes('ENC[')
  if (isNameless && isEncrypted(document)) return ENCRYPTED
  if (holdsVariable(apiVersion + kind)) return UNKNOWN_TYPE
  const isLocal = stringAt(document, 'metadata', 'annotations', 'config.kubernetes.io/local-config') === 'true'
  if (isLocal || (!('items' in document) && hasPatchDirective(document))) return KUSTOMIZE_INPUT
  const isKnown = kinds.find(splitApiVersion(apiVersion).group, kind) !== undefined
  return !isKnown && isSettings(document, kinds) ? SETTINGS : undefined
}

/** SOPS encrypts values, and leaves keys and often the metadata readable. */
export function isEncrypted(document: JsonObject): boolean {
  return ['mac', 'version'].some((key) => valueAt(document, ['sops', key]) !== undefined)
}

function hasPatchDirective(value: Json): boolean {
  if (isJsonList(value)) return value.some(hasPatchDirective)
  return (
    isJsonObject(value) &&
    Object.keys(value).some(
      (key) => (key.startsWith('$') && PATCH_DIRECTIVE.test(key)) || hasPatchDirective(value[key] ?? null),
    )
  )
}

function isSettings(document: JsonObject, kinds: KindRegistry): boolean {
  const apiVersion = stringAt(document, 'apiVersion')
  const kind = stringAt(document, 'kind')
  const { group } = splitApiVersion(apiVersion)
  if (apiVersion === '') return kinds.named(kind) === undefined && child(document, 'version') !== undefined
  if (SETTINGS_GROUP.test(group) || (kind === '' && hasOnlyForeignFields(document))) return true
  // A slip in a manifest must not pass for another tool's file.
  if (kind === '' || 'items' in document || kinds.named(kind) || unknownKindFaults(document).length > 0) return false
  if (apiVersion === 'v1') return kind === 'Config'
  if (group !== '' && BUILT_IN_GROUPS.has(group)) return false
  // A custom resource's group must hold a dot.
  return !group.includes('.') || hasForeignMetadata(document, kinds)
}

/** A manifest that lacks only its kind has a field of some kind, or none at all. */
function hasOnlyForeignFields(document: JsonObject): boolean {
  const names = Object.keys(document).filter((name) => name !== 'apiVersion' && name !== 'metadata')
  const schemas = BUILT_IN_KINDS.map(schemaOf).filter(isStruct)
  const isForeign = (name: string): boolean =>
    name !== 'items' && distance(name.toLowerCase(), 'kind') > 2 && !schemas.some((schema) => schema.field(name))
  return names.length > 0 && names.every(isForeign)
}

/** Tools put what they like in `metadata`, such as a region. A namespace or a misspelt field shows a real object. */
function hasForeignMetadata(document: JsonObject, kinds: KindRegistry): boolean {
  const names = compareWithSchema(document, kinds.of(document))
    .unknownFields.filter(({ path }) => path.length === 2)
    .map(({ name }) => name)
  const isSlip = (name: string): boolean => METADATA_FIELDS.some((field) => distance(name.toLowerCase(), field) <= 2)
  return names.length > 0 && !names.some(isSlip) && valueAt(document, ['metadata', 'namespace']) === undefined
}

/** Whether a file that cannot be parsed could have been meant as a manifest. */
export function mayBeManifest(text: string): boolean {
  const has = (key: string): boolean => new RegExp(String.raw`\b${key}["']?\s*:`, 'i').test(text)
  return /^["']?(apiVersion|kind|metadata)["']?\s*:/im.test(text) || (has('apiVersion') && has('kind'))
}
