import type { Result } from '../cel/values.js'

// The bundled policies have over 4,000 slots, and a Pod's review fills a hundred. Those of one module lie together.
const PAGE_BITS = 4
const PAGE_SIZE = 1 << PAGE_BITS

/** What the slots of one frame hold. Its memory is taken a page at a time, as slots are filled. */
export class SlotValues {
  private readonly pages: ((Result | undefined)[] | undefined)[]

  constructor(slotCount: number) {
    this.pages = new Array<undefined>((slotCount >> PAGE_BITS) + 1)
  }

  get(slot: number): Result | undefined {
    return this.pages[slot >> PAGE_BITS]?.[slot & (PAGE_SIZE - 1)]
  }

  set<Held extends Result | undefined>(slot: number, value: Held): Held {
    const page = (this.pages[slot >> PAGE_BITS] ??= new Array<undefined>(PAGE_SIZE))
    page[slot & (PAGE_SIZE - 1)] = value
    return value
  }
}
