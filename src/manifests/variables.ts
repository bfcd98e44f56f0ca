// `${NAME}` and `${NAME:=default}`, which Flux or envsubst replace before an object is applied, and the `<path:...>` of
// Argo CD's secret plugins. The text may be meant for a shell or a proxy instead, so the object is read in several ways.
import { quantityText, type Type } from '../cel/types.js'
import { formatPath, type FieldPath } from '../kube/field-path.js'
import type { Kind } from '../kube/kinds.js'
import { isJsonList, isJsonObject, stringAt, type Json, type KubeObject } from '../kube/object.js'
import { BASE64 } from '../kube/type-table.js'
import { compareWithSchema } from './faults/schema-walk.js'

const VARIABLE = /(?<!\$)\$\{[A-Za-z_]\w*(?:[:=?+/#%^,-](?:[^{}\n]|\{[^{}\n]*\})*)?\}|<(?:path|secret):[^<>\s]+>/g
const SOPS_VALUE = /^ENC\[\w+,data:/

/** What stands for a variable that is only part of a value: it fits a name, a size and an address. */
const PART = '1'
/** How many of an object's texts each value with a variable is compared with. More than an Ingress has hosts. */
const MAX_LITERALS = 1000

export interface VariableField {
  readonly path: FieldPath
  /** Whether nothing of its value is known. */
  readonly isWhole: boolean
}

export interface Readings {
  /** As written, but with a stand-in wherever text is of the wrong type. */
  readonly object: KubeObject
  /** The same with other values for the variables. A variable within a text is as in `withStandIns` in the first, and mostly stays in the last. */
  readonly others: readonly KubeObject[]
  readonly fields: readonly VariableField[]
}

export function holdsVariable(text: string): boolean {
  return text.search(VARIABLE) !== -1
}

export function withStandIns(text: string): string {
  return text.replace(VARIABLE, PART)
}

/** Whether some values of its variables could make the template this text. Only its two ends are compared. */
export function mayBecome(template: string, text: string): boolean {
  const [start = '', ...rest] = template.split(VARIABLE)
  return rest.length === 0 ? template === text : text.startsWith(start) && text.endsWith(rest.at(-1) ?? '')
}

/** Undefined if all its values are known. One that SOPS has encrypted counts as a variable. */
export function readingsOf(object: KubeObject, kind: Kind): Readings | undefined {
  const isSubstituted = ['labels', 'annotations'].every(
    (key) => stringAt(object, 'metadata', key, 'kustomize.toolkit.fluxcd.io/substitute') !== 'disabled',
  )
  // Most objects have none, and this finds that out several times as fast as a walk.
  if (!/\$\{|ENC\[|<(path|secret):/.test(JSON.stringify(object))) return undefined
  const environment = new Set<string>()
  mapTexts(object, [], (text, path) => {
    if (path.at(-3) === 'env' && path.at(-1) === 'name') environment.add(text)
    return text
  })
  const fields = new Map<string, VariableField>()
  const literals = new Set<string>()
  mapTexts(object, [], (text, path) => {
    // In its arguments, a container's own variables are meant for a shell, whether or not there is one.
    const foreign = path.includes('args') || path.includes('command') ? withoutNames(text, environment) : text
    const isVariable = isSubstituted && holdsVariable(foreign) && !isScript(text)
    const isWhole = SOPS_VALUE.test(text) || (isVariable && text.replace(VARIABLE, '').trim() === '')
    if (isWhole || isVariable) fields.set(formatPath(path), { path, isWhole })
    else if (literals.size < MAX_LITERALS) literals.add(text)
    return text
  })
  if (fields.size === 0) return undefined

  const types = new Map<string, Type>()
  compareWithSchema(object, kind, (_, type, path) => types.set(formatPath(path), type))
  const reading = (choice: number, ofText: (text: string, field: VariableField) => string): KubeObject =>
    mapTexts(object, [], (text, path) => {
      const name = formatPath(path)
      const field = fields.get(name)
      // With another name, the object would be its own neighbour.
      if (field === undefined || name === 'metadata.name' || name === 'metadata.namespace') return text
      const standIns = standInsFor(types.get(name))
      return standIns === undefined ? ofText(text, field) : (standIns[choice] ?? null)
    }) as KubeObject
  return {
    object: reading(0, (text) => text),
    others: [
      reading(1, (text, { isWhole }) => (isWhole ? 'true' : withStandIns(text))),
      // `web.${DOMAIN}` may well be the `web.example.com` that is written out in another field.
      reading(2, (text, { isWhole }) =>
        isWhole ? 'false' : ([...literals].find((literal) => mayBecome(text, literal)) ?? text),
      ),
    ],
    fields: [...fields.values()],
  }
}

/** A script's variables are its interpreter's, or make no difference. A command opens with a bare word, as prose does. */
function isScript(text: string): boolean {
  return /^[ \t]*[a-z_]\w* /m.test(text) && /[;\n]|\$\{[a-z]/.test(text)
}

function withoutNames(text: string, names: ReadonlySet<string>): string {
  return text.replace(VARIABLE, (variable) => (names.has(/\w+/.exec(variable)?.[0] ?? '') ? '' : variable))
}

/** Undefined where any text will do. A list or a map is left out. */
function standInsFor(type: Type | undefined): readonly Json[] | undefined {
  if (type === BASE64) return ['', 'AA==', 'AQ==']
  if (type === quantityText) return ['1', '2Gi', '3m']
  if (type === undefined || type.kind === 'string' || type.kind === 'dyn') return undefined
  if (type.kind === 'bool') return [false, true, true]
  return type.kind === 'int' || type.kind === 'double' ? [1, 2, 3] : []
}

function mapTexts(value: Json, path: FieldPath, map: (text: string, path: FieldPath) => Json): Json {
  if (typeof value === 'string') return map(value, path)
  if (isJsonList(value)) return value.map((item, index) => mapTexts(item, [...path, index], map))
  if (!isJsonObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mapTexts(member, [...path, key], map)]))
}
