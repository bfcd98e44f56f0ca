import type { FieldPath } from '../kube/field-path.js'
import { isJsonObject, type Json, type JsonObject } from '../kube/object.js'
import { scalarKey, scalarValue } from './scalars.js'
import { SyntaxFault } from './source-text.js'
import { resolveAlias, type Entry, type MappingNode, type SyntaxNode, type ValueNode } from './syntax.js'
import { UNRENDERED } from './syntax-errors.js'
import { MAX_DEPTH, TOO_DEEP } from './yaml-events.js'
import { setOwn } from '../cel/maps.js'

/** Aliases may add as much as the API server takes in one request, and ten times the text that holds them. */
const ALIAS_ALLOWANCE = 3 * 1024 * 1024
const ALIAS_GROWTH = 10

/** About what a value's punctuation adds to JSON. It keeps a bomb of empty values from being free. */
const NODE_SIZE = 4

export interface DuplicateKey {
  readonly path: FieldPath
  /** The offsets of the key that loses and of the one that replaces it. */
  readonly earlier: number
  readonly later: number
}

interface Expansion {
  readonly value: Json
  readonly size: number
  readonly height: number
}

export function isMergeKey(key: SyntaxNode): boolean {
  return key.type === 'scalar' && key.text === '<<' && (key.tag === '' ? key.style === 'plain' : key.tag === '!!merge')
}

export function keyOf({ key, value }: Entry): string {
  const node = resolveAlias(key)
  if (node.type === 'mapping' && node.flow) throw new SyntaxFault(UNRENDERED, node.start)
  if (node.type !== 'scalar') throw new SyntaxFault('a key must be a single value, not a list or a map', node.start)
  const name = scalarKey(node)
  if (name !== undefined) return name
  throw new SyntaxFault(
    'a key cannot be empty or null; quote it',
    Math.max(key.start === -1 ? value.start : key.start, 0),
  )
}

/** Turns the documents of one file into JSON. They share one allowance for aliases. */
export class ValueReader {
  private allowance: number
  private readonly expansions = new WeakMap<ValueNode, Expansion>()
  private path: (string | number)[] = []
  private duplicates: DuplicateKey[] = []
  private size = 0
  private deepest = 0

  constructor(textLength: number) {
    this.allowance = ALIAS_ALLOWANCE + ALIAS_GROWTH * textLength
  }

  /** Throws `SyntaxFault`. Of two equal keys the later wins, as in kubectl. */
  read(root: SyntaxNode): { value: Json; duplicates: DuplicateKey[] } {
    this.path = []
    this.duplicates = []
    return { value: this.value(root), duplicates: this.duplicates }
  }

  private value(node: SyntaxNode): Json {
    if (node.type === 'alias') return this.repeat(node.target, node.start)
    return node.aliased ? this.measure(node).value : this.build(node)
  }

  private measure(node: ValueNode): Expansion {
    const { size, deepest } = this
    this.deepest = this.path.length
    const value = this.build(node)
    const expansion = { value, size: this.size - size, height: this.deepest - this.path.length }
    this.deepest = Math.max(deepest, this.deepest)
    this.expansions.set(node, expansion)
    return expansion
  }

  /** The value is shared, not copied, but whatever walks the object later pays for every repeat. */
  private repeat(target: ValueNode, offset: number): Json {
    const { value, size, height } = this.expansions.get(target) ?? this.measure(target)
    if (size > this.allowance) throw new SyntaxFault('its aliases expand to more than Kubernetes accepts', offset)
    if (this.path.length + height > MAX_DEPTH) throw new SyntaxFault(TOO_DEEP, offset)
    this.allowance -= size
    this.size += size
    this.deepest = Math.max(this.deepest, this.path.length + height)
    return value
  }

  private build(node: ValueNode): Json {
    this.size += NODE_SIZE
    this.deepest = Math.max(this.deepest, this.path.length)
    if (node.type === 'mapping') return this.mapping(node)
    if (node.type === 'sequence') return node.items.map((item, index) => this.child(index, item))
    this.size += node.text.length
    return scalarValue(node)
  }

  private child(step: string | number, node: SyntaxNode): Json {
    this.path.push(step)
    const value = this.value(node)
    this.path.pop()
    return value
  }

  private mapping(node: MappingNode): JsonObject {
    const object: Record<string, Json> = {}
    let repeats = false
    for (const entry of node.entries) {
      if (isMergeKey(entry.key)) {
        this.merge(object, entry)
        continue
      }
      const key = keyOf(entry)
      this.size += key.length
      repeats ||= Object.hasOwn(object, key)
      setOwn(object, key, this.child(key, entry.value))
    }
    if (repeats) this.noteDuplicates(node)
    return object
  }

  /** Unlike the YAML specification, kubectl lets a merge overwrite the keys written above it. */
  private merge(object: Record<string, Json>, entry: Entry): void {
    const merged = this.value(entry.value)
    const sources = entry.value.type === 'sequence' ? (merged as readonly Json[]).toReversed() : [merged]
    for (const source of sources) {
      if (!isJsonObject(source)) throw new SyntaxFault('<< takes a map or a list of maps', entry.key.start)
      for (const [key, value] of Object.entries(source)) setOwn(object, key, value)
    }
  }

  private noteDuplicates(node: MappingNode): void {
    const offsets = new Map<string, number>()
    for (const entry of node.entries) {
      if (isMergeKey(entry.key)) continue
      const key = keyOf(entry)
      const earlier = offsets.get(key)
      if (earlier !== undefined) this.duplicates.push({ path: [...this.path, key], earlier, later: entry.key.start })
      offsets.set(key, entry.key.start)
    }
  }
}
