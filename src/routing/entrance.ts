// How a request reaches the pods of a proxy: through a load balancer, a node port or a host port.
import { declaredPorts } from '../kube/container-ports.js'
import {
  child,
  listAt,
  nameOf,
  namespaceOf,
  numberAt,
  objectAt,
  stringAt,
  stringsAt,
  type Json,
  type KubeObject,
} from '../kube/object.js'
import { usableNodes } from '../kube/placement.js'
import { isStored } from './age.js'
import type { Inventory } from './inventory.js'
import { isReady, isScaledToZero, podOf, podsOf, selects, whyNotReady } from './pods.js'
import { USUAL_PORTS, type HttpRequest } from './request.js'
import { labelOf, type Entry, type Step } from './route.js'
import { someNames } from '../kube/object-name.js'

interface Door {
  readonly text: string
  /** False for one that leads to the proxy, but not from the request's port. */
  readonly isOpen: boolean
}

export function entranceStep(entry: Entry, request: HttpRequest, inventory: Inventory): Step {
  const workloads = entry.workloads()
  const services = servicesOf(workloads, inventory)
  const step = (state: Step['state'], text: string): Step => {
    const subjects = (state === 'fails' ? workloads : services).map((object) => ({ object }))
    return { hop: 'entrance', state, text, subjects }
  }
  if (workloads.length === 0) return step('unseen', "The proxy's pods are not in sight.")

  const title = someNames(workloads.map(labelOf))
  const pods = inventory.sees('Pod') ? workloads.flatMap((workload) => podsOf(workload, inventory)) : []
  if (workloads.every(isScaledToZero)) return step('fails', `${title} is scaled to zero.`)
  if (pods.length > 0 && !pods.some(isReady)) return step('fails', `${title} has no ready pod. ${whyNotReady(pods)}`)

  const place = placeOf(workloads, pods.filter(isReady), inventory)
  const doors = [
    ...services.flatMap((service) => doorsOf(service, request, place)),
    ...(workloads.some((one) => hasHostPort(one, request))
      ? [{ text: `Host port ${request.port}, ${place}.`, isOpen: true }]
      : []),
  ]
  const open = doors.filter(({ isOpen }) => isOpen)
  const hasNoPods = inventory.sees('Pod') && pods.length === 0
  const ending = hasNoPods ? `${title} has no pods.` : `The proxy is ${title}.`
  if (open.length > 0) return step(hasNoPods ? 'caution' : 'ok', [...open.map(({ text }) => text), ending].join(' '))
  const closed = `Nothing in the cluster offers port ${request.port}, so it takes a balancer or a tunnel in front.`
  return step('caution', [closed, ...doors.map(({ text }) => text), ending].join(' '))
}

export function servicesOf(workloads: readonly KubeObject[], inventory: Inventory): KubeObject[] {
  const services = workloads.flatMap((workload) =>
    inventory.in(namespaceOf(workload), 'Service').filter((service) => selects(service, workload)),
  )
  return [...new Set(services)]
}

/** The ports of a Service that a client's port may mean. */
export function portsReachedAt(service: KubeObject, port: number): Json[] {
  return listAt(service, 'spec', 'ports').filter(
    (one) => child(one, 'protocol') !== 'UDP' && [child(one, 'port'), child(one, 'nodePort')].includes(port),
  )
}

function doorsOf(service: KubeObject, request: HttpRequest, place: string): Door[] {
  const type = stringAt(service, 'spec', 'type')
  const [servicePort] = [
    ...portsReachedAt(service, request.port),
    ...portsReachedAt(service, USUAL_PORTS[request.scheme]),
  ]
  if (servicePort === undefined) return []
  const [port, nodePort] = [numberAt(servicePort, 'port') ?? 0, numberAt(servicePort, 'nodePort')]
  const isLocal = stringAt(service, 'spec', 'externalTrafficPolicy') === 'Local'
  const nodes = isLocal ? `only ${place} (externalTrafficPolicy Local)` : 'on every node'
  const doors: Door[] = []

  const externalIPs = stringsAt(service, 'spec', 'externalIPs')
  if (externalIPs.length > 0) {
    doors.push({
      text: `${labelOf(service)} at ${externalIPs.join(', ')}, port ${port}.`,
      isOpen: port === request.port,
    })
  }
  if (type === 'LoadBalancer') {
    const addresses = listAt(service, 'status', 'loadBalancer', 'ingress').map(
      (one) => stringAt(one, 'ip') || stringAt(one, 'hostname'),
    )
    // A manifest says nothing of the address that it will get.
    const isPending = addresses.length === 0 && isStored(service)
    const address = addresses.length > 0 ? ` at ${addresses.join(', ')}` : ''
    const text = isPending
      ? `LoadBalancer ${labelOf(service)} has no address yet.`
      : `LoadBalancer ${labelOf(service)}${address}, port ${port}${isLocal ? `, which answers ${nodes}` : ''}.`
    doors.push({ text, isOpen: !isPending && port === request.port })
  }
  if (type === 'NodePort' || nodePort !== undefined) {
    const text = `NodePort ${nodePort ?? '(chosen when it is applied)'} of ${labelOf(service)}, ${nodes}.`
    doors.push({ text, isOpen: nodePort === request.port })
  }
  return doors
}

function hasHostPort(workload: KubeObject, { port, scheme }: HttpRequest): boolean {
  const spec = objectAt(podOf(workload), 'spec')
  const declared = declaredPorts(spec).map(({ hostPort }) => hostPort)
  return declared.includes(port) || (spec.hostNetwork === true && declared.length === 0 && port === USUAL_PORTS[scheme])
}

/** Completes "It answers ...". */
function placeOf(workloads: readonly KubeObject[], ready: readonly KubeObject[], inventory: Inventory): string {
  const running = [...new Set(ready.map((pod) => stringAt(pod, 'spec', 'nodeName')))].filter(Boolean).sort()
  if (running.length > 0) return `on ${someNames(running)}`
  const placed = workloads.map((one) => ({ kind: stringAt(one, 'kind'), placement: objectAt(podOf(one), 'spec') }))
  const usable = usableNodes(placed, inventory.all('Node'), () => undefined).map((node) => nameOf(objectAt(node)))
  if (usable.length === 0) return 'on the nodes where its pods run'
  const isEverywhere = workloads.some(({ kind }) => kind === 'DaemonSet')
  return `on ${isEverywhere ? '' : 'the nodes where its pods run, of '}${someNames(usable)}`
}
