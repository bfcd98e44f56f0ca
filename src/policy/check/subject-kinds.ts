import type { Kind } from '../../kube/kinds.js'
import { groupBy } from '../../kube/group-by.js'
import type { Compiler } from '../compile/compiler.js'
import type { LibraryFunction, Step } from '../compile/scope.js'
import { withAllParts } from '../compile/uses.js'

export type SubjectKinds = ReadonlyMap<Step | LibraryFunction, readonly Kind[]>

/** The kinds that `object` may have inside each step and function: those of the rules and indexes that use it. */
export function subjectKinds(subjects: Compiler['subjects']): SubjectKinds {
  const kindsByDefinition = new Map<Step | LibraryFunction, Kind[]>()
  const users = subjects.flatMap(({ uses, kinds }) => kinds.map((kind) => ({ kind, uses })))
  for (const [kind, ofKind] of groupBy(users, (user) => user.kind)) {
    for (const { definition } of withAllParts(ofKind.map(({ uses }) => uses))) {
      if (definition) kindsByDefinition.set(definition, [...(kindsByDefinition.get(definition) ?? []), kind])
    }
  }
  return kindsByDefinition
}
