import { parseQuantity, Quantity } from '../cel/quantity.js'
import { quantityText, type Type } from '../cel/types.js'
import { draftOf, isDraft, type Draft } from './draft.js'
import { isStruct, type Struct } from './type-table.js'
import { STRUCT_DEFAULTS } from './struct-defaults.js'
import { isLeftOut } from './zero-values.js'

/**
 * The value as the API server would write it again: without most empty fields, with most empty structs, with each
 * struct's defaults, and with canonical quantities. So `has()` and `==` answer offline as they do at admission.
 * Maps and lists change in place.
 */
export function reserialised(value: unknown, type: Type): unknown {
  if (type === quantityText) return quantityOf(value)?.toString() ?? value
  if (isStruct(type) && isDraft(value)) settleStruct(value, type)
  if (type.kind === 'list' && Array.isArray(value)) for (const item of value) reserialised(item, type.element)
  if (type.kind === 'map' && type.value === quantityText && isDraft(value)) {
    for (const key of Object.keys(value)) {
      value[key] = quantityOf(value[key])?.roundedToThousandths().toString() ?? value[key]
    }
  }
  return value
}

function quantityOf(value: unknown): Quantity | undefined {
  const quantity = typeof value === 'string' || typeof value === 'number' ? parseQuantity(String(value)) : undefined
  return quantity instanceof Quantity ? quantity : undefined
}

function settleStruct(draft: Draft, struct: Struct): void {
  for (const name of struct.alwaysPresent) if (isStruct(struct.field(name))) draft[name] ??= {}
  for (const name of Object.keys(draft)) {
    const type = struct.field(name)
    if (type === undefined) continue
    if (isLeftOut(draft[name], name, type, struct)) Reflect.deleteProperty(draft, name)
    else draft[name] = reserialised(draft[name], type)
  }
  const defaults = STRUCT_DEFAULTS.get(struct)
  for (const name in defaults) draft[name] ??= draftOf(defaults[name] ?? null)
}
