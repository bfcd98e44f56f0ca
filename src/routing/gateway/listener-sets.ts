import type { Charge } from '../../cel/meter.js'
import { listAt, type Json, type KubeObject } from '../../kube/object.js'
import { conflictBetween } from './listeners.js'
import { compareSeniority } from '../age.js'

export type Displaced = {
  readonly listener: Json
  readonly set: KubeObject
  /** The earlier listener that it conflicts with, and the object that lists that. */
  readonly rival: Json
  readonly holder: KubeObject
}

export interface Merged {
  /** The Gateway's own listeners first, each with the object that lists it. */
  readonly owners: ReadonlyMap<Json, KubeObject>
  readonly displaced: readonly Displaced[]
}

/** Adds the listeners of some ListenerSets to a Gateway's. Of two that conflict, the earlier stays. */
export function mergeListeners(gateway: KubeObject, sets: readonly KubeObject[], charge: Charge): Merged {
  const owners = new Map(listAt(gateway, 'spec', 'listeners').map((listener) => [listener, gateway]))
  const displaced: Displaced[] = []
  for (const set of sets.toSorted(compareSeniority)) {
    for (const listener of listAt(set, 'spec', 'listeners')) {
      charge(owners.size)
      const [rival, holder] = [...owners].find(([other]) => conflictBetween(listener, other) !== '') ?? []
      if (rival === undefined || holder === undefined) owners.set(listener, set)
      else displaced.push({ listener, set, rival, holder })
    }
  }
  return { owners, displaced }
}
