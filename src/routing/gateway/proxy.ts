// The workloads behind a Gateway, and the port at which a request arrives at them.
import { child, listAt, nameOf, namespaceOf, numberAt, type Json, type KubeObject } from '../../kube/object.js'
import { portsReachedAt, servicesOf } from '../entrance.js'
import { WORKLOADS, type Inventory } from '../inventory.js'
import { networkEndOf, podLabelsOf } from '../pods.js'

export function workloadsMadeFor(gateway: KubeObject, inventory: Inventory): KubeObject[] {
  const [name, namespace] = [nameOf(gateway), namespaceOf(gateway)]
  const isMadeForIt = (workload: KubeObject): boolean => {
    const labels = podLabelsOf(workload)
    const envoy = (key: string): Json | undefined => labels[`gateway.envoyproxy.io/owning-gateway-${key}`]
    const isBeside = labels['gateway.networking.k8s.io/gateway-name'] === name && namespaceOf(workload) === namespace
    return isBeside || (envoy('name') === name && envoy('namespace') === namespace)
  }
  return WORKLOADS.flatMap((kind) => inventory.all(kind)).filter(isMadeForIt)
}

/** The ports to which the Services of some workloads lead one of their own, or a node port. */
export function portsBehind(port: number, workloads: readonly KubeObject[], inventory: Inventory): number[] {
  const declared = workloads.flatMap((workload) => listAt(networkEndOf(workload), 'ports'))
  return servicesOf(workloads, inventory)
    .flatMap((service) => portsReachedAt(service, port))
    .flatMap((one) => {
      const named = declared.find((other) => child(other, 'name') === child(one, 'targetPort'))
      return [numberAt(one, 'port'), numberAt(one, 'targetPort'), numberAt(named, 'port')]
    })
    .filter((number) => number !== undefined)
}
