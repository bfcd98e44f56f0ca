import { spend, type Meter } from './meter.js'
import { isDouble, numericValue } from './numbers.js'
import { EvaluationError, isStringMap, KeyedMap, type Result, type StringMap, type Value } from './values.js'

export type AnyMap = StringMap | KeyedMap

export function isMap(value: Result): value is AnyMap {
  return isStringMap(value) || value instanceof KeyedMap
}

/** Undefined for a value that no map can have as a key. */
function keyIdentity(key: Value): string | boolean | bigint | undefined {
  if (typeof key === 'string' || typeof key === 'boolean') return key
  const number = numericValue(key)
  if (typeof number === 'number') return Number.isInteger(number) ? BigInt(number) : undefined
  return number
}

export function mapGet(map: AnyMap, key: Value): Value | undefined {
  if (!(map instanceof KeyedMap)) return typeof key === 'string' && Object.hasOwn(map, key) ? map[key] : undefined
  const identity = keyIdentity(key)
  return identity === undefined ? undefined : map.entries.get(identity)?.[1]
}

// V8 sorts the keys of a large map each time that it lists them, which would be done before it is paid for.
const LARGE_MAP = 1000
const keysOfLargeMaps = new WeakMap<AnyMap, readonly Value[]>()

export function mapKeys(map: AnyMap, meter: Meter): readonly Value[] {
  const keys =
    keysOfLargeMaps.get(map) ??
    (map instanceof KeyedMap ? Array.from(map.entries.values(), ([key]) => key) : Object.keys(map))
  if (keys.length > LARGE_MAP) keysOfLargeMaps.set(map, keys)
  spend(meter, keys.length)
  return keys
}

export function mapEntries(map: AnyMap): readonly (readonly [Value, Value])[] {
  return map instanceof KeyedMap ? [...map.entries.values()] : Object.entries(map)
}

/** Plain assignment to `__proto__` would change the prototype rather than add a key. */
export function setOwn<Item>(record: Record<string, Item>, key: string, value: Item): void {
  if (key !== '__proto__') record[key] = value
  else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true })
}

/** Builds a plain object for as long as the keys are strings. */
export class MapBuilder {
  private readonly record: Record<string, Value> = {}
  private keyed: Map<string | boolean | bigint, readonly [Value, Value]> | undefined

  has(key: Value): boolean {
    return mapGet(this.build(), key) !== undefined
  }

  set(key: Value, value: Value): EvaluationError | undefined {
    if (typeof key === 'string' && this.keyed === undefined) {
      setOwn(this.record, key, value)
      return undefined
    }
    const identity = isDouble(key) ? undefined : keyIdentity(key)
    if (identity === undefined) return new EvaluationError('unsupported key type')
    this.keyed ??= new Map(Object.entries(this.record).map((entry) => [entry[0], entry]))
    this.keyed.set(identity, [key, value])
    return undefined
  }

  build(): AnyMap {
    return this.keyed === undefined ? this.record : new KeyedMap(this.keyed)
  }
}
