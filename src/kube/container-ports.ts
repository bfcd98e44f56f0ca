import { child, listAt, numberAt, stringAt, valueAt, type Json } from './object.js'

export type ContainerPort = {
  readonly name: string
  readonly port: number
  readonly protocol: string
  /** The port that it takes on the node, or 0. */
  readonly hostPort: number
  /** Empty for every address of the node. */
  readonly hostIP: string
}

const PROBES = ['livenessProbe', 'readinessProbe', 'startupProbe']
const PROBE_HANDLERS = ['httpGet', 'tcpSocket', 'grpc']
const NUMBER = /(?<![\w.])\d{2,5}(?![\w.])/g
const HIGHEST_PORT = 65535

/** The ports that a pod declares, in its containers and then its sidecars. */
export function declaredPorts(podSpec: Json): ContainerPort[] {
  // The API server fills in host ports under hostNetwork for Pods, but not for templates.
  const hostPortField = child(podSpec, 'hostNetwork') === true ? 'containerPort' : 'hostPort'
  return runningContainers(podSpec)
    .flatMap((container) => listAt(container, 'ports'))
    .map((port) => ({
      name: stringAt(port, 'name'),
      port: numberAt(port, 'containerPort') ?? 0,
      protocol: stringAt(port, 'protocol') || 'TCP',
      hostPort: numberAt(port, hostPortField) ?? 0,
      hostIP: stringAt(port, 'hostIP').replace(/^0\.0\.0\.0$/, ''),
    }))
}

/** Numbers in probes, command lines and variables: ports that a pod may listen on without declaring them. */
export function mentionedPorts(podSpec: Json): number[] {
  const numbers = runningContainers(podSpec).flatMap((container) => [
    ...PROBES.flatMap((probe) => PROBE_HANDLERS.map((handler) => valueAt(container, [probe, handler, 'port']))),
    ...[
      ...listAt(container, 'command'),
      ...listAt(container, 'args'),
      ...listAt(container, 'env').map((variable) => stringAt(variable, 'value')),
    ].flatMap((text) => (typeof text === 'string' ? (text.match(NUMBER) ?? []).map(Number) : [])),
  ])
  return [...new Set(numbers.map((one) => numberAt(one) ?? 0))].filter((port) => port > 0 && port <= HIGHEST_PORT)
}

function runningContainers(podSpec: Json): Json[] {
  const sidecars = listAt(podSpec, 'initContainers').filter((init) => child(init, 'restartPolicy') === 'Always')
  return [...listAt(podSpec, 'containers'), ...sidecars]
}
