import type { IndexDefinition, IndexEntry } from '../kube/cluster-view.js'
import { positionOf } from '../kube/identity.js'

interface Bucket {
  entries: IndexEntry[]
  /** A reader holds `entries`, so the next change works on a copy. */
  lent: boolean
}

const NO_ENTRIES: readonly IndexEntry[] = []

/** The same array if, as with most keys that name a namespace, nothing has to be left out. */
export function entriesIn(namespace: string, sorted: readonly IndexEntry[]): readonly IndexEntry[] {
  const isAllInside = sorted[0]?.namespace === namespace && sorted.at(-1)?.namespace === namespace
  return isAllInside ? sorted : sorted.filter((entry) => entry.namespace === namespace)
}

/** The entries of one index by key. They are sorted as they are written, so that a read is one map lookup. */
export class IndexTable {
  /** Most keys have one entry and are never read, and a bucket for each would double the table's size. */
  private readonly byKey = new Map<string, Bucket | IndexEntry>()

  constructor(readonly definition: IndexDefinition) {}

  /** The same array until the key's entries change; an array that was returned never changes. */
  entriesAt(key: string): readonly IndexEntry[] {
    const bucket = this.bucketAt(key)
    if (bucket === undefined) return NO_ENTRIES
    bucket.lent = true
    return bucket.entries
  }

  add(key: string, entry: IndexEntry): void {
    const bucket = this.bucketAt(key)
    if (bucket === undefined) this.byKey.set(key, entry)
    else writable(bucket).splice(positionOf(bucket.entries, entry), 0, entry)
  }

  remove(key: string, entry: IndexEntry): void {
    const bucket = this.bucketAt(key)
    if (bucket === undefined || bucket.entries.length === 1) this.byKey.delete(key)
    else writable(bucket).splice(positionOf(bucket.entries, entry), 1)
  }

  private bucketAt(key: string): Bucket | undefined {
    const held = this.byKey.get(key)
    if (held === undefined || 'entries' in held) return held
    const bucket = { entries: [held], lent: false }
    this.byKey.set(key, bucket)
    return bucket
  }
}

function writable(bucket: Bucket): IndexEntry[] {
  if (bucket.lent) bucket.entries = bucket.entries.slice()
  bucket.lent = false
  return bucket.entries
}
