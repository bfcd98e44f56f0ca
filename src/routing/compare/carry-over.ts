// What the Ingresses of ingress-nginx rely on that another proxy does not give by itself.
import { groupBy } from '../../kube/group-by.js'
import { compareText } from '../../kube/identity.js'
import { idOf, type KubeObject } from '../../kube/object.js'
import type { Entry } from '../route.js'
import type { Site } from '../site.js'

export const UNREAD_TITLE = "Not read even by Traefik's provider for ingress-nginx"
export const LOST_BY_ALL =
  "Every host also loses HSTS and the limit of 1 MB on a body. The rest of the controller's ConfigMap moves nowhere."

export type Topic = { readonly title: string; readonly advice: string; readonly isUncompared?: boolean }
type Item = { readonly topic: string; readonly cause: string }

/** What the module `carry-over` in policies/ says. */
export interface CarryOver {
  readonly topics: readonly Topic[]
  ofIngress(ingress: KubeObject): { readonly items: readonly Item[]; readonly unreadByTraefik: readonly string[] }
  ofController(ingress: KubeObject): readonly Item[]
}

export type Reliance = { readonly topic: string; readonly causes: readonly string[] }

export interface Stock {
  readonly entry: Entry
  /** Those that occur, the most serious first, with the number of Ingresses that have each. */
  readonly topics: readonly (Topic & { readonly ingresses: number })[]
  readonly controller: readonly Reliance[]
  readonly ingresses: readonly {
    readonly ingress: KubeObject
    readonly reliances: readonly Reliance[]
    readonly unreadByTraefik: readonly string[]
  }[]
}

/** Undefined for a way in that is not ingress-nginx. */
export function stockOf(entry: Entry, site: Site, carryOver: CarryOver): Stock | undefined {
  const found = site.classEntries.find((one) => one === entry && one.proxy.dialect === 'nginx')
  if (found === undefined) return undefined
  const reliancesIn = (items: readonly Item[]): Reliance[] => {
    const byTopic = groupBy(items, ({ topic }) => topic)
    return carryOver.topics
      .map(({ title }) => ({ topic: title, causes: (byTopic.get(title) ?? []).map(({ cause }) => cause) }))
      .filter(({ causes }) => causes.length > 0)
  }
  const ingresses = found.ingresses
    .map(({ ingress }) => ({ ingress, ...carryOver.ofIngress(ingress) }))
    .map(({ ingress, items, unreadByTraefik }) => ({ ingress, reliances: reliancesIn(items), unreadByTraefik }))
    .sort((a, b) => compareText(idOf(a.ingress), idOf(b.ingress)))
  const controller = reliancesIn(ingresses[0] === undefined ? [] : carryOver.ofController(ingresses[0].ingress))
  const uses = groupBy(
    ingresses.flatMap(({ reliances }) => reliances),
    ({ topic }) => topic,
  )
  const topics = carryOver.topics
    .map((topic) => ({ ...topic, ingresses: uses.get(topic.title)?.length ?? 0 }))
    .filter(({ title, ingresses: count }) => count > 0 || controller.some(({ topic }) => topic === title))
  return { entry, topics, controller, ingresses }
}
