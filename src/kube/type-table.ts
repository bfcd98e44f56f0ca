import {
  bool,
  double,
  dyn,
  enumOf,
  int,
  listOf,
  mapOf,
  quantityText,
  string,
  type RecordType,
  type Type,
} from '../cel/types.js'

/**
 * Structs by a key whose last part is their name. A field's type is a scalar, `any`, `quantity`, `base64`, the key of a
 * struct, `[]T`, `{}T`, or `=A|B` for one of some strings. A final `!` says that it is never left out.
 */
export type Structs = Readonly<Record<string, Readonly<Record<string, string>>>>

/** As the name of a field, this stands for all that the struct does not list. */
export const OTHER_FIELDS = '*'

export interface Struct extends RecordType {
  /** The fields that the API server writes even when they are empty. */
  readonly alwaysPresent: readonly string[]
}

// Narrower than CEL's types, for the decoding of manifests.
export const INT32: Type = { kind: 'int' }
export const BASE64: Type = { kind: 'string' }

export function isStruct(type: Type | undefined): type is Struct {
  return type !== undefined && 'alwaysPresent' in type
}

/** Makes the types of a table, each when it is first asked for. */
export class TypeTable {
  private readonly byNotation = new Map<string, Type>(
    Object.entries({ string, bool, int, double, any: dyn, quantity: quantityText, int32: INT32, base64: BASE64 }),
  )

  constructor(private readonly structs: Structs) {}

  type(notation: string): Type {
    const type = this.byNotation.get(notation) ?? this.build(notation)
    this.byNotation.set(notation, type)
    return type
  }

  private build(notation: string): Type {
    if (notation.endsWith('!')) return this.type(notation.slice(0, -1))
    if (notation.startsWith('=')) return enumOf(notation.slice(1).split('|'))
    if (notation.startsWith('[]')) return listOf(this.type(notation.slice(2)))
    if (notation.startsWith('{}')) return mapOf(this.type(notation.slice(2)))
    const fields = new Map(Object.entries(this.structs[notation] ?? {}))
    const names = [...fields.keys()].filter((name) => name !== OTHER_FIELDS)
    const struct: Struct = {
      kind: 'record',
      name: notation.slice(notation.lastIndexOf('.') + 1),
      alwaysPresent: names.filter((name) => fields.get(name)?.endsWith('!')),
      fieldNames: () => names,
      field: (name) => {
        const fieldNotation = fields.get(name) ?? fields.get(OTHER_FIELDS)
        return fieldNotation === undefined ? undefined : this.type(fieldNotation)
      },
    }
    return struct
  }
}
