import type { Evaluator } from '../../cel/environment.js'
import { EvaluationError, type Value } from '../../cel/values.js'
import type { FieldPath } from '../../kube/field-path.js'
import { valueAt } from '../../kube/object.js'
import { podPath } from '../../kube/pod-spec.js'
import type { Frame } from '../policy-set.js'
import type { RootName, Slots } from './scope.js'

export type RootEvaluators = Readonly<Record<Exclude<RootName, 'cluster'>, Evaluator<Frame>>>

const POD_PARTS = { podSpec: 'spec', podMeta: 'metadata' }

/** Where in the object a root variable stands, if it is part of it. */
export function rootPlace(name: RootName, frame: Frame): FieldPath | undefined {
  if (name === 'object') return []
  const pod = podPath(frame.kind)
  return pod !== undefined && (name === 'podSpec' || name === 'podMeta') ? [...pod, POD_PARTS[name]] : undefined
}

export function rootEvaluators(slots: Slots): RootEvaluators {
  const podPart = (name: keyof typeof POD_PARTS): Evaluator<Frame> => {
    const slot = slots.allocate()
    const read: Evaluator<Frame> = (frame) => {
      const place = rootPlace(name, frame)
      if (place === undefined) return new EvaluationError(`a ${frame.kind.kind} has no ${name}`)
      // A ReplicationController's template and any template's metadata are optional.
      return valueAt(frame.request.object, place) ?? (name === 'podSpec' ? { containers: [] } : {})
    }
    return (frame) => frame.slots.get(slot) ?? frame.slots.set(slot, read(frame))
  }
  return {
    object: (frame) => frame.request.object,
    oldObject: (frame) => frame.request.oldObject,
    request: (frame) => frame.request as unknown as Value,
    podSpec: podPart('podSpec'),
    podMeta: podPart('podMeta'),
  }
}
