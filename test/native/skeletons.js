// Objects made from the schema alone, to try every field of a kind.
import { quantityText } from '#dist/cel/types.js'
import { apiVersionOf } from '#dist/kube/kinds.js'
import { schemaOf } from '#dist/kube/schema.js'
import { isStruct } from '#dist/kube/type-table.js'

const ZEROS = { string: '', bool: false, int: 0, double: 0, list: [], map: {} }

// What only the API server writes, and times, which cannot be empty.
const LEFT_OUT = /^(status|managedFields|ownerReferences|timeAdded)$|Time(stamp)?$/

/** Every struct is there, once in each list of them. `leaf` gives the value of any other field. */
function build(type, leaf, ancestors = []) {
  if (type.kind === 'list' && isStruct(type.element)) {
    const item = build(type.element, leaf, ancestors)
    return item && [item]
  }
  if (!isStruct(type)) return leaf(type)
  if (ancestors.includes(type)) return undefined
  const names = type.fieldNames().filter((name) => !LEFT_OUT.test(name))
  return Object.fromEntries(names.map((name) => [name, build(type.field(name), leaf, [...ancestors, type])]))
}

/** An empty string is none of an enumeration's values. */
function zeroOf(type) {
  if (type === quantityText) return 0
  return type.values === undefined ? ZEROS[type.kind] : undefined
}

/** One with nothing but structs, and one with Go's zero value in every field. */
export function skeletonsOf(kind) {
  const metadata = { name: 'skeleton', ...(kind.namespaced && { namespace: 'default' }) }
  const envelope = { apiVersion: apiVersionOf(kind), kind: kind.kind, metadata }
  return [() => undefined, zeroOf].map((leaf) =>
    JSON.parse(JSON.stringify({ ...build(schemaOf(kind), leaf), ...envelope })),
  )
}
