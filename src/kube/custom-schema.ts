// The fields of custom kinds. A cluster may run a newer release than any schema here describes, so a schema can show
// that a name is misspelt, and never that a field does not exist.
import { createRequire } from 'node:module'
import { distance } from 'fastest-levenshtein'
import type { RecordType } from '../cel/types.js'
import type generated from './custom-schema-table.json'
import { DefinitionStructs } from './definition-structs.js'
import type { Kind } from './kinds.js'
import type { KubeObject } from './object.js'
import { isStruct, TypeTable, type Struct, type Structs } from './type-table.js'

// Shorter names that are this close are often both real, as `uid` and `gid` are, or `host` and `port`.
const MIN_LENGTH_FOR_ONE_SLIP = 4
const MIN_LENGTH_FOR_TWO_SLIPS = 8

interface GroupTable {
  readonly kinds: Readonly<Record<string, string>>
  readonly types: Structs
}

const bundledSchemas = new Map<string, Struct | undefined>()
const schemasByDefinition = new WeakMap<KubeObject, Struct | undefined>()

/** From the kind's CustomResourceDefinition, or else from the bundled table. Undefined where no field is known. */
export function customSchemaOf(kind: Kind): Struct | undefined {
  const { id, custom, definition } = kind
  if (!custom) return undefined
  if (definition === undefined) {
    if (!bundledSchemas.has(id)) bundledSchemas.set(id, bundledSchema(kind))
    return bundledSchemas.get(id)
  }
  if (!schemasByDefinition.has(definition)) {
    const converter = new DefinitionStructs()
    const notation = converter.add(kind.kind, [definition])
    schemasByDefinition.set(definition, structIn(converter.structs, notation))
  }
  return schemasByDefinition.get(definition)
}

function bundledSchema({ group, kind }: Kind): Struct | undefined {
  // Read when it is first needed. The import of its type is what makes the build copy the file.
  const tables = createRequire(import.meta.url)('./custom-schema-table.json') as typeof generated
  const table = new Map<string, GroupTable>(Object.entries(tables)).get(group)
  return table && Object.hasOwn(table.kinds, kind) ? structIn(table.types, table.kinds[kind]) : undefined
}

function structIn(structs: Structs, notation = 'any'): Struct | undefined {
  const type = new TypeTable(structs).type(notation)
  return isStruct(type) ? type : undefined
}

/** The field that a name is a slip for. Undefined for a name that a newer release could have given a field. */
export function fieldMeantBy(name: string, parent: RecordType): string | undefined {
  return parent.fieldNames().find((field) => isSlip(name, field))
}

function isSlip(name: string, field: string): boolean {
  // New fields are often named so, as `aggregationLengthV6` was.
  if (name.startsWith(field) && /^[A-Z\d]/.test(name.slice(field.length))) return false
  if (Math.abs(name.length - field.length) > 2) return false
  const [written, meant] = [name.toLowerCase(), field.toLowerCase()]
  const edits = distance(written, meant)
  if (edits === 2) return field.length >= MIN_LENGTH_FOR_TWO_SLIPS || lettersOf(written) === lettersOf(meant)
  return edits === 0 || (edits === 1 && field.length >= MIN_LENGTH_FOR_ONE_SLIP)
}

/** The same for two names that differ by a swap of letters. */
function lettersOf(name: string): string {
  return name.split('').sort().join('')
}
