import { child, isJsonObject, listAt, objectAt, stringAt, type Json, type JsonObject } from './object.js'
import { matchesSelector } from './selector.js'
import type { Charge } from '../cel/meter.js'

/** A label that a selector cannot match without, and the values that it may have. */
interface Demand {
  readonly key: string
  readonly values: readonly Json[]
}

type PositionsByValue = Map<Json | undefined, number[]>

interface Filing {
  readonly byKey: Map<string, PositionsByValue>
  /** The selectors that demand no label, and so may match anything. */
  readonly open: number[]
}

// Filing a list takes about as long as this many passes over it, so a list that is asked less often is not filed.
const PASSES_BEFORE_FILING = 4

/** Finds the items that a selector selects, by looking only at those with its rarest label. */
export class LabelledItems {
  private readonly byKey = new Map<string, PositionsByValue>()

  constructor(
    private readonly items: readonly Json[],
    private readonly labelsOf: (item: Json) => JsonObject,
  ) {}

  /** The items that any of the LabelSelectors selects, in their own order. */
  selectedBy(selectors: readonly Json[], charge: Charge): Json[] {
    const matches = selectors.flatMap((selector) => {
      const candidates = this.candidatesFor(selector, charge)
      charge((1 + candidates.length) * weightOf(selector))
      return candidates.filter((position) => matchesSelector(selector, this.labelsOf(this.items[position] ?? null)))
    })
    return itemsAt(this.items, matches)
  }

  private candidatesFor(selector: Json, charge: Charge): readonly number[] {
    const bucketsByDemand = demandsOf(selector).map(({ key, values }) => {
      const positions = this.filedUnder(key, charge)
      return values.map((value) => positions.get(value) ?? [])
    })
    return least(bucketsByDemand, (buckets) => sum(buckets, ({ length }) => length))?.flat() ?? [...this.items.keys()]
  }

  private filedUnder(key: string, charge: Charge): PositionsByValue {
    let positions = this.byKey.get(key)
    if (positions !== undefined) return positions
    charge(this.items.length)
    positions = new Map()
    for (const [position, item] of this.items.entries()) file(positions, child(this.labelsOf(item), key), position)
    this.byKey.set(key, positions)
    return positions
  }
}

/** Finds the items whose LabelSelector selects some labels. Each is filed under the rarest label that it demands. */
export class SelectingItems {
  private passes = 0
  private filing: Filing | undefined

  constructor(
    private readonly items: readonly Json[],
    private readonly selectorOf: (item: Json) => Json,
  ) {}

  /** The items that select any of the sets of labels, in their own order. */
  selecting(labelSets: readonly JsonObject[], charge: Charge): Json[] {
    const matches = new Set<number>()
    for (const labels of labelSets) {
      for (const position of this.candidatesFor(labels, charge)) {
        const selector = this.selectorOf(this.items[position] ?? null)
        charge(1)
        if (matches.has(position) || lacksLabel(labels, selector)) continue
        charge(weightOf(selector))
        if (matchesSelector(selector, labels)) matches.add(position)
      }
    }
    return itemsAt(this.items, matches)
  }

  private candidatesFor(labels: JsonObject, charge: Charge): Iterable<number> {
    if (this.passes++ < PASSES_BEFORE_FILING) return this.items.keys()
    const { byKey, open } = (this.filing ??= this.fileAll(charge))
    const pairs = Object.entries(labels)
    charge(pairs.length)
    return open.concat(...pairs.map(([key, value]) => byKey.get(key)?.get(value) ?? []))
  }

  private fileAll(charge: Charge): Filing {
    const selectors = this.items.map(this.selectorOf)
    charge(sum(selectors, weightOf))
    const demandsByItem = selectors.map(demandsOf)
    const underEach = fileByDemand(demandsByItem)
    const crowdAt = ({ key, values }: Demand): number => sum(values, (v) => underEach.get(key)?.get(v)?.length ?? 0)
    const rarest = demandsByItem.map((demands) => least(demands, crowdAt))
    return {
      byKey: fileByDemand(rarest.map((demand) => (demand === undefined ? [] : [demand]))),
      open: [...rarest.keys()].filter((position) => rarest[position] === undefined),
    }
  }
}

/** The steps that it takes to try a LabelSelector once. */
export function weightOf(selector: Json | undefined): number {
  const expressions = sum(listAt(selector, 'matchExpressions'), (each) => 1 + listAt(each, 'values').length)
  return 1 + Object.keys(objectAt(selector, 'matchLabels')).length + expressions
}

/** Rules out most selectors without allocating, which is most of the time of a pass. */
function lacksLabel(labels: JsonObject, selector: Json): boolean {
  const wanted = (selector as { matchLabels?: Json } | null)?.matchLabels
  if (!isJsonObject(wanted)) return false
  for (const key in wanted) if (labels[key] !== wanted[key]) return true
  return false
}

function demandsOf(selector: Json): Demand[] {
  return [
    ...Object.entries(objectAt(selector, 'matchLabels')).map(([key, value]) => ({ key, values: [value] })),
    ...listAt(selector, 'matchExpressions')
      .filter((requirement) => stringAt(requirement, 'operator') === 'In')
      .map((requirement) => ({ key: stringAt(requirement, 'key'), values: listAt(requirement, 'values') })),
  ]
}

function fileByDemand(demandsByItem: readonly (readonly Demand[])[]): Map<string, PositionsByValue> {
  const byKey = new Map<string, PositionsByValue>()
  for (const [position, demands] of demandsByItem.entries()) {
    for (const { key, values } of demands) {
      const positions = byKey.get(key) ?? new Map<Json | undefined, number[]>()
      for (const value of values) file(positions, value, position)
      byKey.set(key, positions)
    }
  }
  return byKey
}

function file(positions: PositionsByValue, value: Json | undefined, position: number): void {
  const bucket = positions.get(value)
  if (bucket === undefined) positions.set(value, [position])
  else bucket.push(position)
}

function itemsAt(items: readonly Json[], positions: Iterable<number>): Json[] {
  return [...new Set(positions)].sort((a, b) => a - b).map((position) => items[position] ?? null)
}

function sum<Item>(items: readonly Item[], sizeOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + sizeOf(item), 0)
}

function least<Item>(items: readonly Item[], sizeOf: (item: Item) => number): Item | undefined {
  const sizes = items.map(sizeOf)
  return items[sizes.indexOf(sizes.reduce((a, b) => Math.min(a, b), Infinity))]
}
