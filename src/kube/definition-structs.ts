// Converts the OpenAPI schemas of CustomResourceDefinitions to the notation of a type table.
import { openApiSchemaOf, servedVersions } from './custom-resource-definition.js'
import { child, isJsonObject, objectAt, stringAt, type Json, type KubeObject } from './object.js'
import { OTHER_FIELDS, type Structs } from './type-table.js'

// A `number` is left untyped, since a whole one reaches a policy as an int. So is a set of values, which may grow.
const SCALARS = new Map([
  ['string', 'string'],
  ['boolean', 'bool'],
  ['integer', 'int'],
])

const ANYTHING: Json = {}

export class DefinitionStructs {
  private readonly keysByContent = new Map<string, string>()
  private readonly countsByName = new Map<string, number>()
  private readonly made: Record<string, Structs[string]> = {}

  get structs(): Structs {
    return this.made
  }

  /** The notation of one kind. It has every field that some served version of one of its definitions has. */
  add(kind: string, definitions: readonly KubeObject[]): string {
    const schemas = definitions.flatMap((definition) =>
      servedVersions(definition).map((version) => {
        const prunes = child(definition.spec, 'preserveUnknownFields') !== true
        return (prunes ? openApiSchemaOf(definition, version) : undefined) ?? ANYTHING
      }),
    )
    return this.notation(kind, schemas)
  }

  /** `schemas` describe one place in several versions. Where they disagree on its type, it may hold anything. */
  private notation(name: string, schemas: readonly Json[]): string {
    const [form = 'any', ...otherForms] = new Set(schemas.map(formOf))
    if (otherForms.length > 0) return 'any'
    const inside = (key: string): Json[] => schemas.map((schema) => child(schema, key) ?? ANYTHING)
    if (form === 'list') return `[]${this.notation(name, inside('items'))}`
    if (form === 'map') return `{}${this.notation(name, inside('additionalProperties'))}`
    return form === 'struct' ? this.struct(name, schemas) : form
  }

  private struct(name: string, schemas: readonly Json[]): string {
    const names = new Set(schemas.flatMap((schema) => Object.keys(objectAt(schema, 'properties'))))
    if (names.size === 0) return 'any'
    const fields = [...names].sort().map((field): [string, string] => {
      const properties = schemas.flatMap(
        (schema) => child(child(schema, 'properties'), field) ?? (keepsOtherFields(schema) ? ANYTHING : []),
      )
      return [field, this.notation(field, properties)]
    })
    if (schemas.some(keepsOtherFields)) fields.push([OTHER_FIELDS, 'any'])
    return this.keyFor(name, fields)
  }

  /** A CustomResourceDefinition repeats a struct wherever it is used. The table holds it once for each name. */
  private keyFor(name: string, fields: readonly [string, string][]): string {
    const content = JSON.stringify([name, fields])
    let key = this.keysByContent.get(content)
    if (key === undefined) {
      const count = (this.countsByName.get(name) ?? 0) + 1
      key = `${count}.${name}`
      this.countsByName.set(name, count)
      this.keysByContent.set(content, key)
      this.made[key] = Object.fromEntries(fields)
    }
    return key
  }
}

/** `list`, `map`, `struct`, or the notation of a scalar or of anything. */
function formOf(schema: Json): string {
  const type = stringAt(schema, 'type')
  if (child(schema, 'x-kubernetes-int-or-string') === true) return 'any'
  if (type === 'array') return 'list'
  if (type !== 'object') return SCALARS.get(type) ?? 'any'
  const hasProperties = child(schema, 'properties') !== undefined
  return !hasProperties && isJsonObject(child(schema, 'additionalProperties')) ? 'map' : 'struct'
}

function keepsOtherFields(schema: Json): boolean {
  const marks = ['x-kubernetes-preserve-unknown-fields', 'x-kubernetes-embedded-resource', 'additionalProperties']
  return marks.some((mark) => Boolean(child(schema, mark)))
}
