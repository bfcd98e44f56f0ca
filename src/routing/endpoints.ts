// Whether anything is ready behind a Service, and if not, why.
import { declaredPorts } from '../kube/container-ports.js'
import { child, listAt, nameOf, objectAt, stringAt, valueAt, type Json, type KubeObject } from '../kube/object.js'
import { backendTitle, isExternalName, servicePortOf } from './backends.js'
import type { Inventory } from './inventory.js'
import { isReady, isScaledToZero, podsBehind, whyNotReady, workloadsBehind } from './pods.js'
import { labelOf, type Backend, type Step } from './route.js'
import { someNames } from '../kube/object-name.js'

/** It fails only where it is certain that nothing is ready. */
export function endpointsStep(backend: Omit<Backend, 'weight'>, inventory: Inventory): Step {
  const service = inventory.get('Service', backend.namespace, backend.name)
  if (service === undefined)
    return { hop: 'endpoints', state: 'unseen', text: `${backendTitle(backend)} is not in sight.` }
  const workloads = workloadsBehind(service, inventory)
  const subjects = [service, ...workloads].map((object) => ({ object }))
  const step = (state: Step['state'], text: string): Step => ({ hop: 'endpoints', state, text, subjects })
  if (isExternalName(service)) {
    return step('unseen', `${labelOf(service)} stands for ${stringAt(service, 'spec', 'externalName')}.`)
  }

  const servicePort = servicePortOf(service, backend.port)
  const pods = podsBehind(service, inventory)
  const slices = inventory
    .in(backend.namespace, 'EndpointSlice')
    .filter((slice) => stringAt(slice, 'metadata', 'labels', 'kubernetes.io/service-name') === backend.name)
  const ready = slices.length > 0 ? readyIn(slices, servicePort) : pods.filter(isServing(servicePort)).map(nameOf)
  if (ready.length > 0) return step('ok', `${ready.length} ready behind ${labelOf(service)}: ${someNames(ready)}.`)

  const hasSelector = Object.keys(objectAt(service, 'spec', 'selector')).length > 0
  const isRunning = workloads.some((workload) => !isScaledToZero(workload))
  const isCertain =
    slices.length > 0 || (hasSelector && inventory.sees('Pod')) || (inventory.sees('EndpointSlice') && !isRunning)
  const cause = hasSelector ? causeOf(pods, workloads, servicePort, inventory) : 'It has no selector.'
  if (isCertain) return step('fails', `${labelOf(service)} has no ready endpoints. ${cause}`.trim())
  const unseen = `The endpoints of ${labelOf(service)} are not in sight.`
  return workloads.length > 0 && !isRunning ? step('caution', `${unseen} ${cause}`) : step('unseen', unseen)
}

function readyIn(slices: readonly KubeObject[], servicePort: Json | undefined): string[] {
  const names = slices
    .filter((slice) => listAt(slice, 'ports').some((port) => stringAt(port, 'name') === stringAt(servicePort, 'name')))
    .flatMap((slice) => listAt(slice, 'endpoints'))
    .filter((endpoint) => valueAt(endpoint, ['conditions', 'ready']) !== false)
    .map((endpoint) => stringAt(endpoint, 'targetRef', 'name') || stringAt(endpoint, 'addresses', 0))
  return [...new Set(names)]
}

function isServing(servicePort: Json | undefined): (pod: KubeObject) => boolean {
  return (pod) => isReady(pod) && hasTargetPort(pod, servicePort)
}

/** A number need not be declared, but a name must. */
function hasTargetPort(pod: KubeObject, servicePort: Json | undefined): boolean {
  const target = child(servicePort, 'targetPort')
  return typeof target !== 'string' || declaredPorts(objectAt(pod, 'spec')).some(({ name }) => name === target)
}

function causeOf(
  pods: readonly KubeObject[],
  workloads: readonly KubeObject[],
  servicePort: Json | undefined,
  inventory: Inventory,
): string {
  if (pods.length > 0 && !pods.some((pod) => hasTargetPort(pod, servicePort))) {
    return `Its pods have no port named ${stringAt(servicePort, 'targetPort')}.`
  }
  if (pods.length > 0) return whyNotReady(pods.filter((pod) => !isReady(pod)))
  const stopped = workloads.filter(isScaledToZero).map((workload) => `${labelOf(workload)} is scaled to zero.`)
  if (!inventory.sees('Pod') || (stopped.length > 0 && stopped.length === workloads.length)) return stopped.join(' ')
  return workloads.length === 0 ? 'Its selector matches no pod.' : `${someNames(workloads.map(labelOf))} has no pods.`
}
