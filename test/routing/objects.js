// Objects for the tests of routing, and the model of a list of them.
import { SiteReader } from '#dist/audit/site-reading.js'
import { allWithDefaults } from '#dist/kube/defaults.js'
import { offlineView } from '#dist/cluster/offline-view.js'
import { readPolicyFiles } from '#dist/policy/load.js'
import { inventoryOfFiles } from '#dist/routing/inventory.js'
import { requestFor } from '#dist/routing/request.js'
import { trace } from '#dist/routing/trace.js'
import { controllerPod, workload } from '../support/cluster-objects.js'

export const GATEWAY_API = 'gateway.networking.k8s.io/v1'

const files = readPolicyFiles({ directories: [], bundled: true })
export const { kinds } = files.compile()
const reader = new SiteReader(files.libraries())
const needs = { kinds: [], wholeKinds: [], indexes: reader.needs.flatMap(({ indexes }) => indexes) }

/** `id` is NAMESPACE/NAME, or a name alone. */
export function object(apiVersion, kind, id, rest = {}, metadata = {}) {
  const [name, namespace] = id.split('/').reverse()
  return JSON.parse(JSON.stringify({ apiVersion, kind, metadata: { name, namespace, ...metadata }, ...rest }))
}

export const withDefaults = (objects) => allWithDefaults(objects, kinds, 'default')

export function siteOf(written) {
  const objects = withDefaults(written)
  const view = offlineView(needs, kinds, objects, { complete: true })
  return reader.read(inventoryOfFiles(objects, reader.awaitedIn(view)), view)
}

export function routeOf(site, url, { method, headers = {}, via } = {}) {
  const entries = site.entries.filter(({ names }) => via === undefined || names.includes(via))
  return trace(requestFor(new URL(url), method, new Map(Object.entries(headers))), site, entries).routes[0]
}

/** A route in a few words: `web /path`, `404`, `308 https://...` or `unknown`. */
export function brief({ outcome, status, location, path, query, backends }) {
  if (outcome === 'backend') return `${backends.map(({ name }) => name).join('+')} ${path}${query && `?${query}`}`
  return outcome === 'unknown' ? outcome : [status ?? 'closed', location].filter(Boolean).join(' ')
}

export const service = (id, spec = {}) =>
  object('v1', 'Service', id, { spec: { ports: [{ name: 'http', port: 80 }], ...spec } })

export const ingressClass = (name, controller) =>
  object('networking.k8s.io/v1', 'IngressClass', name, { spec: { controller } })

/** ingress-nginx with its class, its ConfigMap, and more flags. */
export function controller({ flags = [], settings = {}, pod = {}, spec = {} } = {}) {
  const [container] = controllerPod(101, 'registry.k8s.io/ingress-nginx/controller:v1.15.1').containers
  const containers = [{ ...container, args: [...container.args, '--configmap=edge/settings', ...flags] }]
  return [
    ingressClass('nginx', 'k8s.io/ingress-nginx'),
    workload('edge', 'controller', { containers, ...pod }, spec),
    object('v1', 'ConfigMap', 'edge/settings', { data: settings }),
  ]
}

/** Each path is [pathType, path, service]. `nginx` has annotations without their prefix. */
export function ingress(id, host, paths, { nginx = {}, annotations, created, className = 'nginx', ...spec } = {}) {
  const entries = paths.map(([pathType, path, name]) => ({ pathType, path, backend: backend(name) }))
  const rules = paths.length === 0 ? undefined : [{ host, http: { paths: entries } }]
  const prefixed = Object.entries(nginx).map(([name, value]) => [`nginx.ingress.kubernetes.io/${name}`, value])
  const metadata = { annotations: { ...Object.fromEntries(prefixed), ...annotations }, creationTimestamp: created }
  return object(
    'networking.k8s.io/v1',
    'Ingress',
    id,
    { spec: { ingressClassName: className, rules, ...spec } },
    metadata,
  )
}

export const backend = (name) => ({ service: { name, port: { number: 80 } } })

export const gatewayClass = (name, controllerName) =>
  object(GATEWAY_API, 'GatewayClass', name, { spec: { controllerName } })

export const gateway = (id, listeners, spec = {}) =>
  object(GATEWAY_API, 'Gateway', id, { spec: { gatewayClassName: 'edge', listeners, ...spec } })

export const route = (id, spec, { kind = 'HTTPRoute', created } = {}) =>
  object(GATEWAY_API, kind, id, { spec }, { creationTimestamp: created })

export const grant = (id, from, to) =>
  object('gateway.networking.k8s.io/v1beta1', 'ReferenceGrant', id, {
    spec: { from: [{ group: 'gateway.networking.k8s.io', ...from }], to: [{ group: '', ...to }] },
  })
