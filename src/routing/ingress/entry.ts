import type { KubeObject } from '../../kube/object.js'
import { WORKLOADS, type Inventory } from '../inventory.js'
import type { Entry } from '../route.js'
import type { Proxy, WorkloadName } from './served.js'

/** What one kind of proxy makes of its Ingresses. */
export type IngressRouter = Pick<Entry, 'hosts' | 'route'> & Partial<Pick<Entry, 'covers'>>

export function workloadsNamed(names: readonly WorkloadName[], inventory: Inventory): KubeObject[] {
  return names.flatMap(({ kind, namespace, name }) => {
    const known = [...WORKLOADS, 'Pod' as const].find((one) => one === kind)
    return [known && inventory.get(known, namespace, name)].filter((workload) => workload !== undefined)
  })
}

export function titleOf({ names, title }: Proxy): string {
  const classes =
    names.length === 0
      ? 'Ingresses without a class'
      : `IngressClass${names.length > 1 ? 'es' : ''} ${names.join(' and ')}`
  return title === '' ? classes : `${classes} (${title})`
}
