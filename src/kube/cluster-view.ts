import type { Clock } from '../cel/meter.js'
import type { Unknown, Value } from '../cel/values.js'
import type { Identity } from './identity.js'
import type { Kind } from './kinds.js'
import type { KubeObject } from './object.js'

export interface IndexEntry extends Identity {
  readonly value: Value
}

/** The keys under which an index finds an object, and the value that it keeps for it. */
export interface Filing {
  readonly keys: readonly string[]
  readonly value: Value
}

export interface IndexDefinition {
  readonly name: string
  readonly kinds: readonly Kind[]
  /** Undefined leaves the object out. Throws if broken. */
  entryFor(kind: Kind, object: KubeObject, clock?: Clock): Filing | undefined
}

/** What a policy set reads of the cluster. Watches and RBAC are derived from it. */
export interface ClusterNeeds {
  /** Every kind that is read in any way. */
  readonly kinds: readonly Kind[]
  /** The kinds whose objects are kept. Of the others, only index entries are. */
  readonly wholeKinds: readonly Kind[]
  readonly indexes: readonly IndexDefinition[]
  /** Equal for two policy sets whose indexes of one name compute the same entries. */
  readonly indexDigest?: string
}

/**
 * The cluster as policies see it. Lists are sorted by namespace and name, so that no verdict depends on the order in
 * which objects arrived.
 */
export interface ClusterView {
  /** `1.32.0`, without a vendor's suffix. */
  version(): string | Unknown
  /** True if a live cluster has said that it has no such kind. */
  lacks?(kind: Kind): boolean
  /** True of an object that comes with the files being checked, and so is not stored as the view shows it. */
  isFromFile?(kind: Kind, namespace: string, name: string): boolean
  get(kind: Kind, namespace: string, name: string): KubeObject | undefined | Unknown
  /** Without a namespace, those of every namespace. */
  list(kind: Kind, namespace?: string): readonly KubeObject[] | Unknown
  /** With a namespace, only the entries of its objects, which are known as soon as that namespace is. */
  find(index: IndexDefinition, key: string, namespace?: string): readonly IndexEntry[] | Unknown
  /** The entries known to exist, even where others may: enough for a rule that one neighbour proves. */
  seen(index: IndexDefinition, key: string): readonly IndexEntry[]
}
