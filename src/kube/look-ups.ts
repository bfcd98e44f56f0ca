// Evaluation is pure, so a change can alter an object's findings only through a look-up that its rules made.
import { isEqual } from '../cel/compare.js'
import type { Value } from '../cel/values.js'
import type { ClusterView, Filing, IndexDefinition } from './cluster-view.js'
import type { Identity } from './identity.js'
import type { Kind } from './kinds.js'
import type { KubeObject } from './object.js'

/**
 * A question to the cluster view, as a hash that V8 stores without allocating. Where two questions share one, an
 * object is judged again in vain, and nothing worse.
 */
export type LookUp = number

/** FNV-1a, cut to 30 bits. */
function lookUp(...parts: readonly string[]): LookUp {
  let hash = 0x811c9dc5
  for (const part of parts) {
    for (let position = 0; position < part.length; position++) {
      hash = Math.imul(hash ^ part.charCodeAt(position), 0x01000193)
    }
    hash = Math.imul(hash, 0x01000193)
  }
  return hash >>> 2
}

export const VERSION_LOOK_UP = lookUp('version')

/** Without a name it stands for a list, and without a namespace for one of the whole cluster. */
export function objectLookUp(kind: Kind, namespace = '', name = ''): LookUp {
  return lookUp(kind.id, kind.namespaced ? namespace : '', name)
}

/** The same view, which notes in `made` what it is asked. */
export function recordingView(view: ClusterView, made: Set<LookUp>): ClusterView {
  const noting = <Answer>(asked: LookUp, answer: Answer): Answer => {
    made.add(asked)
    return answer
  }
  return {
    version: () => noting(VERSION_LOOK_UP, view.version()),
    lacks: (kind) => noting(objectLookUp(kind), view.lacks?.(kind) ?? false),
    get: (kind, namespace, name) => noting(objectLookUp(kind, namespace, name), view.get(kind, namespace, name)),
    list: (kind, namespace) => noting(objectLookUp(kind, namespace), view.list(kind, namespace)),
    find: (index, key, namespace) => noting(lookUp(index.name, key), view.find(index, key, namespace)),
    seen: (index, key) => noting(lookUp(index.name, key), view.seen(index, key)),
  }
}

// Enough for an Ingress of a thousand paths. An index's value may hold one long text thousands of times.
const COMPARING_STEPS = 50_000

/** Values that are too large or too deep to compare count as different. */
function isSame(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b || a === undefined || b === undefined) return a === b
  try {
    return isEqual(a, b, { remainingSteps: COMPARING_STEPS })
  } catch {
    return false
  }
}

/** The look-ups of whole objects that are answered otherwise after a change to one. */
export function outdatedByObject(
  { kind, namespace, name }: Identity,
  before: KubeObject | undefined,
  after: KubeObject | undefined,
): LookUp[] {
  if (isSame(before, after)) return []
  return [objectLookUp(kind, namespace, name), objectLookUp(kind, namespace), objectLookUp(kind)]
}

/** The look-ups in an index that are answered otherwise after a change to one entry. */
export function outdatedByEntry(
  index: IndexDefinition,
  before: Filing | undefined,
  after: Filing | undefined,
): LookUp[] {
  return changedKeys(before, after).map((key) => lookUp(index.name, key))
}

function changedKeys(before: Filing | undefined, after: Filing | undefined): readonly string[] {
  if (before === undefined || after === undefined) return (before ?? after)?.keys ?? []
  const isSameValue = isSame(before.value, after.value)
  const keys = new Set(before.keys)
  for (const key of after.keys) if (!(isSameValue && keys.delete(key))) keys.add(key)
  return [...keys]
}
