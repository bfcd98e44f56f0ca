import { compareText } from '../../kube/identity.js'
import { idOf, type KubeObject } from '../../kube/object.js'
import { compareAges } from '../age.js'

/** Negative if the first object wins a conflict in Gateway API: it is the older, or else the first by name. */
export function compareSeniority(a: KubeObject, b: KubeObject): number {
  return compareAges(a, b) || compareText(idOf(a), idOf(b))
}
