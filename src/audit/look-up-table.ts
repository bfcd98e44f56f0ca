import type { LookUp } from '../kube/look-ups.js'

/** Items by look-up. Most look-ups have one, and a set for each would be most of the table's size. */
export class LookUpTable<Item extends object> {
  private readonly byLookUp = new Map<LookUp, Item | Set<Item>>()

  add(lookUp: LookUp, item: Item): void {
    const held = this.byLookUp.get(lookUp)
    if (held instanceof Set) held.add(item)
    else this.byLookUp.set(lookUp, held === undefined ? item : new Set([held, item]))
  }

  delete(lookUp: LookUp, item: Item): void {
    const held = this.byLookUp.get(lookUp)
    if (held instanceof Set ? held.delete(item) && held.size === 0 : held === item) this.byLookUp.delete(lookUp)
  }

  /** Those of the rarest look-up first: who asked for one thing by name is the likeliest to miss it. */
  itemsOf(lookUps: Iterable<LookUp>): Set<Item> {
    const groups: Set<Item>[] = []
    for (const lookUp of lookUps) {
      const held = this.byLookUp.get(lookUp)
      if (held !== undefined) groups.push(held instanceof Set ? held : new Set([held]))
    }
    const items = new Set<Item>()
    for (const group of groups.sort((a, b) => a.size - b.size)) for (const item of group) items.add(item)
    return items
  }
}
