import type { FieldPath } from '../../kube/field-path.js'
import type { KubeObject } from '../../kube/object.js'
import { perObject } from '../../kube/remembered.js'

type Parents = Map<unknown, { readonly parent: object; readonly step: string | number }>

const parentsOf = perObject(parentsIn)

/** The path of a map or list that is part of the object, however it was reached. */
export function placeByIdentity(root: KubeObject | null, part: unknown): FieldPath | undefined {
  if (root === null || typeof part !== 'object' || part === null) return undefined
  const parents = parentsOf(root)
  const path: (string | number)[] = []
  for (let current: object = part; current !== root;) {
    const link = parents.get(current)
    if (link === undefined) return undefined
    path.unshift(link.step)
    current = link.parent
  }
  return path
}

function parentsIn(root: KubeObject): Parents {
  const parents: Parents = new Map()
  const waiting: object[] = [root]
  for (let parent = waiting.pop(); parent !== undefined; parent = waiting.pop()) {
    const entries: Iterable<[string | number, unknown]> = Array.isArray(parent)
      ? parent.entries()
      : Object.entries(parent)
    for (const [step, value] of entries) {
      if (typeof value !== 'object' || value === null) continue
      parents.set(value, { parent, step })
      waiting.push(value)
    }
  }
  return parents
}
