// The worst that a tenant can send through an API server.
import { configMap } from './key-policies.js'
import { reviewOf } from './reviews.js'
import { times } from './times.js'

export const CHART_MEMORY_LIMIT_BYTES = 640 * 1024 * 1024

/** As the Dockerfile starts Node. */
export const IMAGE_NODE_ARGS = ['--max-semi-space-size=16']

/** With the heap that Node gives itself in a container with that limit. */
export const CHART_NODE_ARGS = [...IMAGE_NODE_ARGS, '--max-old-space-size=320']

/** Bodies of updates: the longest, the one that grows most when parsed, and a crowd of 2 MB ones. Each has a `warn` key. */
export function largeBodies() {
  const update = (object) =>
    Buffer.from(JSON.stringify(reviewOf(object, { oldObject: object })).replaceAll('<', '\\u003c'))
  // One character beyond Latin-1 doubles the size of the body as a string.
  const longest = update(configMap({ warn: '€', text: '<'.repeat(2_300_000) }))
  const densest = update({ ...configMap({ warn: '' }), items: times(500_000, () => ({})) })
  const common = update(configMap({ warn: '', text: 'x'.repeat(1_000_000) }))
  return [...times(6, () => longest), ...times(3, () => densest), ...times(40, () => common)]
}

/** Objects of about 1 MB that give the bundled policies as much work as they can. */
export function costlyObjects() {
  const metadata = { name: 'costly', namespace: 'shop' }
  const containers = times(8000, (n) => ({
    name: `c${n}`,
    image: 'registry.k8s.io/ingress-nginx/controller:v1.15.1',
    ports: [{ containerPort: n + 1, hostPort: n + 1, protocol: 'TCP' }],
  }))
  const backend = { service: { name: 'web', port: { number: 80 } } }
  const paths = times(8000, (n) => ({ path: `/${n}/*`, pathType: 'Prefix', backend }))
  const spec = { ingressClassName: 'nginx', rules: [{ host: 'shop.example.com', http: { paths } }] }
  return [
    { apiVersion: 'v1', kind: 'Pod', metadata, spec: { containers } },
    { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata, spec },
  ]
}
