import { typeNameOf } from '../../cel/convert.js'
import { Failure, type Result, type Value } from '../../cel/values.js'
import { creationOf } from '../../kube/admission-request.js'
import type { ClusterView, IndexDefinition } from '../../kube/cluster-view.js'
import { STEPS_PER_RULE } from '../budget.js'
import type { Compiler } from './compiler.js'
import type { Frame } from '../policy-set.js'
import type { LibraryIndex } from './scope.js'
import { Uses } from './uses.js'

// Loading refuses an index that reads the cluster.
const NO_VIEW = {} as ClusterView

export function compileIndex(index: LibraryIndex, compiler: Compiler): IndexDefinition {
  const uses = new Uses()
  const when = index.when && compiler.body(index.when, index.scope, uses)
  const keys = compiler.body(index.keys, index.scope, uses)
  const value = compiler.body(index.value, index.scope, uses)
  for (const root of ['request', 'oldObject', 'cluster'] as const) {
    if (!uses.roots.has(root)) continue
    throw index.site.error(`An index is computed from the object alone, but this one reads "${root}".`, 'key')
  }
  compiler.recordSubjects(uses, index.kinds)

  return {
    name: index.name,
    kinds: index.kinds,
    entryFor(kind, object) {
      const slots = new Array<Result | undefined>(compiler.library.slots.count)
      const frame: Frame = {
        request: creationOf(object, kind),
        kind,
        view: NO_VIEW,
        slots,
        remainingSteps: STEPS_PER_RULE,
      }
      const included = when === undefined || required(when(frame))
      if (typeof included !== 'boolean') throw new Error(`"when" gave ${typeNameOf(included)}, not bool`)
      if (!included) return undefined
      const found = [required(keys(frame))].flat()
      if (!found.every((key) => typeof key === 'string')) throw new Error('"keys" must give strings')
      return found.length === 0 ? undefined : { keys: [...new Set(found)], value: required(value(frame)) }
    },
  }
}

function required(result: Result): Value {
  if (result instanceof Failure) throw new Error(result.message)
  return result
}
