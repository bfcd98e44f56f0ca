import { typeNameOf } from '../../cel/convert.js'
import type { Evaluator } from '../../cel/environment.js'
import { spend, type Clock } from '../../cel/meter.js'
import { Failure, isList, type Result, type Value } from '../../cel/values.js'
import { creationOf } from '../../kube/admission-request.js'
import type { ClusterView, IndexDefinition } from '../../kube/cluster-view.js'
import type { Kind } from '../../kube/kinds.js'
import type { KubeObject } from '../../kube/object.js'
import { allowanceOf } from '../budget.js'
import type { Frame } from '../policy-set.js'
import { SlotValues } from '../slot-values.js'
import type { Body } from '../source/code.js'
import type { LibraryIndex, Slots } from './scope.js'
import type { Uses } from './uses.js'

/** An index without `keys` files every object here. */
export const ONLY_KEY = 'all'

// V8 hashes very long texts by their length alone, so filing many of them takes quadratic time.
const LONG_KEY = 4096

// Loading refuses an index that reads the cluster.
const NO_VIEW = {} as ClusterView

/** The indexes of an object are computed one after the other. With one frame, they compute and keep a value once. */
export class IndexFrames {
  private last: Frame | undefined

  constructor(private readonly slots: Slots) {}

  frameFor(kind: Kind, object: KubeObject, clock: Clock | undefined): Frame {
    if (this.last?.request.object !== object || this.last.clock !== clock) {
      const [request, slots] = [creationOf(object, kind), new SlotValues(this.slots.count)]
      // In the order of the engine's frames, so that V8 sees one shape.
      this.last = { request, kind, view: NO_VIEW, now: undefined, slots, remainingSteps: 0, clock }
    }
    this.last.remainingSteps = allowanceOf(Infinity, clock)
    return this.last
  }
}

export interface CompiledIndex extends IndexDefinition {
  readonly source: LibraryIndex
}

export function compileIndex(
  index: LibraryIndex,
  compileBody: (body: Body) => Evaluator<Frame>,
  uses: Uses,
  frames: IndexFrames,
): CompiledIndex {
  const when = index.when && compileBody(index.when)
  const keys = index.keys ? compileBody(index.keys) : () => ONLY_KEY
  const value = compileBody(index.value)
  for (const root of ['request', 'oldObject', 'cluster'] as const) {
    if (!uses.roots.has(root)) continue
    throw index.site.error(`An index is computed from the object alone, but this one reads "${root}".`, 'key')
  }

  return {
    name: index.name,
    kinds: index.kinds,
    source: index,
    entryFor(kind, object, clock) {
      const frame = frames.frameFor(kind, object, clock)
      const included = when === undefined || required(when(frame))
      if (typeof included !== 'boolean') throw new Error(`"when" gave ${typeNameOf(included)}, not bool`)
      if (!included) return undefined
      const result = required(keys(frame))
      const found = isList(result) ? result : [result]
      if (!found.every((key) => typeof key === 'string')) throw new Error('"keys" must give strings')
      for (const { length } of found) if (length > LONG_KEY) spend(frame, length)
      return found.length === 0
        ? undefined
        : { keys: found.length > 1 ? [...new Set(found)] : found, value: required(value(frame)) }
    },
  }
}

function required(result: Result): Value {
  if (result instanceof Failure) throw new Error(result.message)
  return result
}
