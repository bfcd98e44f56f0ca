// Seeded random damage to text and to JSON values.
import { createHash } from 'node:crypto'

const AWKWARD_TEXT = [
  ...['', ' ', '\n', '\r\n', '\t', '\0', '\u001b[2J', '\u202e', '\ud800', '😀', 'é', '\ufeff', '–', '~1', '%zz'],
  ...[
    '__proto__',
    'constructor',
    'toString',
    'length',
    'null',
    'true',
    'yes',
    '${',
    '$${',
    '$(',
    '$1',
    '(?P<',
    '(?=a)',
  ],
  ...['0', '-1', '007', '0x', '1e999', '1.5', '9007199254740993', '9223372036854775808', '18446744073709551616u'],
  ...'()[]{}<>"\'`\\/.,:;?!&|*+-=%#@^$',
  ...['.?', '[?', '&&', '||', '==', ' in ', "'''", '&a ', '*a', '<<: ', '!!binary ', '---\n', '- ', ': ', '? ', '>-\n'],
]
const AWKWARD_VALUES = [null, true, 0, -1, 1.5, 2 ** 53, 1e308, [], {}, [null], [[]], [{}]]

// The API server refuses other values for these, before it calls a validating webhook.
const FIXED_KEYS = ['apiVersion', 'kind', 'namespace', 'pathType', 'protocol', 'type', 'operator']
// The longest list that its CustomResourceDefinitions allow.
const MAX_GATEWAY_API_ITEMS = 64
const OPEN_MAPS = ['annotations', 'labels', 'matchLabels', 'selector', 'nodeSelector', 'data']
// What all the annotations of an object may hold.
const MAX_TEXT_BYTES = 256 * 1024

export class Mutator {
  #state

  /** The same name gives the same choices. */
  constructor(name) {
    this.#state = createHash('sha256').update(name).digest()
  }

  below(limit) {
    this.#state = createHash('sha256').update(this.#state).digest()
    return this.#state.readUInt32LE() % limit
  }

  pick(items) {
    return items[this.below(items.length)]
  }

  /** One to three edits. `donors` are other texts to take pieces from. */
  text(original, donors) {
    let text = original
    for (let edits = 1 + this.below(3); edits > 0; edits--) {
      const start = this.below(text.length + 1)
      const end = start + this.pick([0, 0, 1, 3, 12, text.length])
      text = text.slice(0, start) + this.#replacement(text.slice(start, end), donors) + text.slice(end)
    }
    return text
  }

  #replacement(removed, donors) {
    const donor = this.pick(donors)
    const from = this.below(donor.length + 1)
    return this.pick([
      () => '',
      () => donor,
      () => donor.slice(from, from + 1 + this.below(30)),
      () => this.pick(AWKWARD_TEXT),
      () => this.pick(AWKWARD_TEXT) + removed,
      () => (removed.slice(0, 12) || this.pick(AWKWARD_TEXT)).repeat(this.pick([2, 3, 300, 5000])),
    ])()
  }

  /** A copy with one to three values removed, replaced, renamed or repeated. `donors` are other JSON values. */
  json(original, donors) {
    const root = structuredClone(original)
    for (let edits = 1 + this.below(3); edits > 0; edits--) {
      const [parent, key] = this.pick(placesIn(root)) ?? [root, 'key']
      const [donor, donorKey] = this.pick(placesIn([this.pick(donors)]))
      const value = parent[key]
      const put = (at, next) =>
        Object.defineProperty(parent, at, { value: next, enumerable: true, writable: true, configurable: true })
      this.pick([
        () => (Array.isArray(parent) ? parent.splice(key, 1) : delete parent[key]),
        () => put(key, structuredClone(this.pick(AWKWARD_VALUES))),
        () => put(key, structuredClone(donor[donorKey])),
        () => put(key, this.text(typeof value === 'string' ? value : '', [JSON.stringify(donor[donorKey]) ?? ''])),
        () => (Array.isArray(parent) ? parent.push(value) : put(this.pick(AWKWARD_TEXT), value)),
      ])()
    }
    return root
  }

  /** A copy with one to three lists, maps or texts grown, by about so many bytes in all. */
  inflated(original, bytes) {
    const root = structuredClone(original)
    // Few tests have one, and its short keys make the densest map that a workload can hold.
    const podSpec = root.spec?.template?.spec
    if (podSpec) podSpec.nodeSelector ??= { a: '' }
    const places = placesIn(root).filter(([, key]) => !FIXED_KEYS.includes(key))
    const ofType = (isWanted) => places.filter(([parent, key]) => isWanted(parent[key], key))
    const lists = ofType((value) => Array.isArray(value) && value.length > 0)
    const maps = ofType((_, key) => OPEN_MAPS.includes(key))
    const texts = ofType((value) => typeof value === 'string' && value !== '')
    const maxCopies = root.apiVersion.startsWith('gateway.') ? MAX_GATEWAY_API_ITEMS : Infinity
    const edits = 1 + this.below(3)
    for (let edit = 0; edit < edits; edit++) {
      const [parent, key] = this.pick(this.pick([lists, lists, maps, texts].filter(({ length }) => length > 0)))
      parent[key] = this.#grown(parent[key], bytes / edits, maxCopies)
    }
    return root
  }

  #grown(value, bytes, maxCopies) {
    if (typeof value === 'string') {
      const start = this.below(value.length)
      const piece = this.pick([
        value.slice(start, start + 1 + this.below(8)),
        `${value},`,
        this.pick(AWKWARD_TEXT) || ' ',
      ])
      const length = Math.min(bytes, this.pick([250, 1000, 4000, MAX_TEXT_BYTES]))
      return value.slice(0, start) + piece.toWellFormed().repeat(length / piece.length) + value.slice(start)
    }
    const [key, part] = this.pick(Object.entries(value)) ?? ['key', 'value']
    const count = Math.min(maxCopies, Math.floor(bytes / (JSON.stringify([key, part]).length + 4)))
    // Equal copies find other faults than distinct ones, so each field is numbered in the copies or is not.
    const choices = new Map()
    const isNumbered = (field) => choices.get(field) ?? choices.set(field, this.below(2) === 0).get(field)
    const copy = (n) =>
      JSON.parse(JSON.stringify(part), (field, one) =>
        typeof one === 'object' || FIXED_KEYS.includes(field) || !isNumbered(field) ? one : numbered(one, n),
      )
    const copies = Array.from({ length: count }, (_, n) => [numbered(key, n), copy(n)])
    return Array.isArray(value)
      ? [...value, ...copies.map(([, one]) => one)]
      : { ...value, ...Object.fromEntries(copies) }
  }
}

function numbered(scalar, n) {
  if (typeof scalar === 'string') return scalar.replace(/[a-z]+(?=[^/]*$)|$/, `$&${n}`)
  return typeof scalar === 'number' ? scalar + n : scalar
}

/** Every `[parent, key]` below a value. */
export function placesIn(value) {
  if (typeof value !== 'object' || value === null) return []
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
}
