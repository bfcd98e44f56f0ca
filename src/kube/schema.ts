// The fields of the built-in kinds.
import type { Type } from '../cel/types.js'
import type { Kind } from './kinds.js'
import generated from './schema-table.json' with { type: 'json' }
import { TypeTable } from './type-table.js'
import { parseVersion, type Version } from './version.js'

const notationByKind: Readonly<Record<string, string>> = generated.kinds
const types = new TypeTable(generated.types)

/** The Kubernetes release that the table was generated from. */
export const SCHEMA_VERSION: Version = parseVersion(generated.version) ?? []

/** Undefined for a custom kind. An int-or-string, a quantity and a free-form object are `dyn`. */
export function schemaOf(kind: Kind): Type | undefined {
  const name = kind.custom ? undefined : notationByKind[kind.id]
  return name === undefined ? undefined : schemaType(name)
}

/** By the table's notation, such as `core.v1.PodSpec`. */
export function schemaType(notation: string): Type {
  return types.type(notation)
}
