import { parseQuantity, Quantity } from '../../cel/quantity.js'
import { quantityText, type RecordType, type Type } from '../../cel/types.js'
import type { FieldPath } from '../../kube/field-path.js'
import { apiVersionOf, type Kind } from '../../kube/kinds.js'
import { isJsonList, isJsonObject, type Json, type KubeObject } from '../../kube/object.js'
import { schemaOf, schemaType } from '../../kube/schema.js'
import { BASE64, INT32 } from '../../kube/type-table.js'
import { MAX_FAULTS_PER_RULE } from './fault.js'

export interface UnknownField {
  readonly path: FieldPath
  readonly name: string
  readonly parent: RecordType
}

export interface WrongType {
  readonly path: FieldPath
  readonly value: Json
  readonly expected: Type
}

export interface Mismatches {
  readonly unknownFields: UnknownField[]
  readonly wrongTypes: WrongType[]
}

type TextListener = (text: string, type: Type, path: FieldPath) => void

/** `path` is where the value lies, and begins the path of every mismatch. */
export function compareWithType(value: Json, type: Type, path: FieldPath = [], onText?: TextListener): Mismatches {
  const walk = new SchemaWalk([...path], onText)
  walk.visit(value, type)
  return walk
}

/** Of a custom kind, or of another version of a built-in one, only `metadata` is known. */
export function compareWithSchema(object: KubeObject, kind: Kind, onText?: TextListener): Mismatches {
  const schema = object.apiVersion === apiVersionOf(kind) ? schemaOf(kind) : undefined
  if (schema !== undefined) return compareWithType(object, schema, [], onText)
  return compareWithType(object.metadata ?? null, schemaType('meta.v1.ObjectMeta'), ['metadata'], onText)
}

/** What was wanted, where the name of a JSON type would not say it. */
export function narrowExpectation({ value, expected }: WrongType): string | undefined {
  if (expected === quantityText) return 'a quantity such as 512Mi, 1G or 250m'
  if (expected === INT32 && Number.isInteger(value)) return 'an integer of 32 bits'
  return expected === BASE64 && typeof value === 'string' ? 'base64' : undefined
}

class SchemaWalk implements Mismatches {
  readonly unknownFields: UnknownField[] = []
  readonly wrongTypes: WrongType[] = []

  constructor(
    private readonly path: (string | number)[],
    private readonly onText?: TextListener,
  ) {}

  visit(value: Json, type: Type): void {
    // To the API server, null is any type's zero value.
    if (value === null) return
    if (typeof value === 'string') this.onText?.(value, type, this.path)
    if (type.kind === 'list' && isJsonList(value)) {
      value.forEach((item, index) => this.visitChild(index, item, type.element))
    } else if (type.kind === 'map' && isJsonObject(value)) {
      for (const [key, member] of Object.entries(value)) this.visitChild(key, member, type.value)
    } else if (type.kind === 'record' && isJsonObject(value)) {
      for (const [name, member] of Object.entries(value)) this.visitField(type, name, member)
    } else if (!fitsScalar(value, type) && this.wrongTypes.length < MAX_FAULTS_PER_RULE) {
      this.wrongTypes.push({ path: [...this.path], value, expected: type })
    }
  }

  private visitChild(step: string | number, value: Json, type: Type): void {
    this.path.push(step)
    this.visit(value, type)
    this.path.pop()
  }

  private visitField(parent: RecordType, name: string, value: Json): void {
    const type = parent.field(name)
    if (type !== undefined) this.visitChild(name, value, type)
    else if (this.unknownFields.length < MAX_FAULTS_PER_RULE)
      this.unknownFields.push({ path: [...this.path, name], name, parent })
  }
}

function fitsScalar(value: Json, type: Type): boolean {
  if (type === quantityText)
    return typeof value === 'number' || (typeof value === 'string' && parseQuantity(value.trim()) instanceof Quantity)
  if (type === BASE64) return typeof value === 'string' && isBase64(value)
  if (type === INT32) return typeof value === 'number' && (value | 0) === value
  const { kind } = type
  if (kind === 'string' || kind === 'bytes') return typeof value === 'string'
  if (kind === 'bool') return typeof value === 'boolean'
  if (kind === 'int' || kind === 'uint') return Number.isInteger(value)
  return kind === 'double' ? typeof value === 'number' : kind === 'dyn'
}

/** As Go decodes it: padded, and with line breaks anywhere. */
function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '')
  return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined)
}
