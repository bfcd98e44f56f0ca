// Whether a list already has the element that a rule would append.
import type { Type } from '../cel/types.js'
import { draftOf } from '../kube/draft.js'
import type { FieldPath } from '../kube/field-path.js'
import type { Kind } from '../kube/kinds.js'
import { child, isJsonList, isJsonObject, listAt, type Json, type KubeObject } from '../kube/object.js'
import { reserialised } from '../kube/reserialise.js'
import { schemaOf } from '../kube/schema.js'

// A name may occur only once in the three together.
const CONTAINER_LISTS = ['containers', 'initContainers', 'ephemeralContainers']

const KEYED_BY_NAME = [
  ...CONTAINER_LISTS,
  ...['claims', 'env', 'imagePullSecrets', 'listeners', 'options', 'resourceClaims', 'sysctls', 'volumes', 'webhooks'],
]

/** The fields that identify an element, by the name of its list. A port must be unique in both of two ways. */
const KEYS = new Map<unknown, string[][]>([
  ...KEYED_BY_NAME.map((list): [string, string[][]] => [list, [['name']]]),
  ['hostAliases', [['ip']]],
  ['ownerReferences', [['uid']]],
  ['ports', [['name'], ['containerPort', 'port', 'protocol']]],
  ['resizePolicy', [['resourceName']]],
  ['tolerations', [['key', 'operator', 'value', 'effect']]],
  ['topologySpreadConstraints', [['topologyKey', 'whenUnsatisfiable']]],
  ['volumeDevices', [['devicePath']]],
  ['volumeMounts', [['mountPath']]],
])

/** What a key's field means when it is left out. */
const IMPLIED: KubeObject = { operator: 'Equal', protocol: 'TCP' }

/** By its key where the list has one, so that what the object's owner wrote is neither doubled nor overridden. */
export function hasElement(object: KubeObject | null, kind: Kind, list: FieldPath, element: Json): boolean {
  const name = list.at(-1)
  const keys = KEYS.get(name)?.filter((fields) => fields.some((field) => child(element, field))) ?? []
  if (keys.length === 0) return hasWholeElement(object, kind, list, element)
  const rivals = CONTAINER_LISTS.includes(String(name))
    ? CONTAINER_LISTS.flatMap((sibling) => listAt(object, ...list.slice(0, -1), sibling))
    : listAt(object, ...list)
  const keyPart = (of: Json, field: string): Json | undefined => child(of, field) || IMPLIED[field]
  return rivals.some((rival) =>
    keys.some((fields) => fields.every((field) => keyPart(rival, field) === keyPart(element, field))),
  )
}

/** The element may have gained fields since it was appended, from the API server or from other webhooks. */
export function hasWholeElement(object: KubeObject | null, kind: Kind, list: FieldPath, element: Json): boolean {
  const type = [...list, 0].reduce(typeBelow, schemaOf(kind))
  const stored = type === undefined ? element : (reserialised(draftOf(element), type) as Json)
  return listAt(object, ...list).some((present) => covers(present, stored) || covers(present, element))
}

function typeBelow(type: Type | undefined, step: string | number): Type | undefined {
  if (type?.kind === 'record') return type.field(String(step))
  if (type?.kind === 'list') return type.element
  return type?.kind === 'map' ? type.value : undefined
}

function covers(present: Json | undefined, wanted: Json): boolean {
  if (isJsonList(wanted)) return wanted.every((item) => listAt(present).some((other) => covers(other, item)))
  if (isJsonObject(wanted)) return Object.entries(wanted).every(([key, item]) => covers(child(present, key), item))
  return (present ?? null) === wanted
}
