// The defaults in Gateway API's CustomResourceDefinitions, which are the same in releases 1.0 to 1.6.
import { draftOf, isDraft, type Draft } from './draft.js'
import type { Kind } from './kinds.js'
import type { JsonObject } from './object.js'

export const GATEWAY_GROUP = 'gateway.networking.k8s.io'
/** Where ListenerSets were, as XListenerSets, before 1.5. */
export const EXPERIMENTAL_GATEWAY_GROUP = 'gateway.networking.x-k8s.io'

/** By a path below `spec` that passes through lists. A place comes after the one whose default makes it. */
type Defaults = Readonly<Record<string, JsonObject>>

const GATEWAY_REFERENCE = { group: GATEWAY_GROUP, kind: 'Gateway' }
const SERVICE_REFERENCE = { group: '', kind: 'Service' }
const SECRET_REFERENCE = { group: '', kind: 'Secret' }
const EXACT = { type: 'Exact' }
const VALID_ONLY = { mode: 'AllowValidOnly' }

const LISTENERS: Defaults = {
  listeners: { allowedRoutes: {} },
  'listeners.allowedRoutes': { namespaces: {} },
  'listeners.allowedRoutes.namespaces': { from: 'Same' },
  'listeners.allowedRoutes.kinds': { group: GATEWAY_GROUP },
  'listeners.tls': { mode: 'Terminate' },
  'listeners.tls.certificateRefs': SECRET_REFERENCE,
}

const ROUTE: Defaults = {
  parentRefs: GATEWAY_REFERENCE,
  'rules.backendRefs': { ...SERVICE_REFERENCE, weight: 1 },
}

const filtersOf = (owner: string): Defaults => ({
  [`${owner}.filters.cors`]: { maxAge: 5 },
  [`${owner}.filters.externalAuth.backendRef`]: SERVICE_REFERENCE,
  [`${owner}.filters.requestMirror.backendRef`]: SERVICE_REFERENCE,
  [`${owner}.filters.requestMirror.fraction`]: { denominator: 100 },
  [`${owner}.filters.requestRedirect`]: { statusCode: 302 },
})

const FILTERED_ROUTE: Defaults = {
  ...ROUTE,
  ...filtersOf('rules'),
  ...filtersOf('rules.backendRefs'),
  'rules.matches.headers': EXACT,
  'rules.sessionPersistence': { type: 'Cookie' },
  'rules.sessionPersistence.cookieConfig': { lifetimeType: 'Session' },
}

const LISTENER_SET: Defaults = { ...LISTENERS, parentRef: GATEWAY_REFERENCE }

const DEFAULTS_BY_KIND = new Map<string, Defaults>([
  [
    'Gateway',
    {
      ...LISTENERS,
      addresses: { type: 'IPAddress' },
      allowedListeners: { namespaces: {} },
      'allowedListeners.namespaces': { from: 'None' },
      'tls.backend.clientCertificateRef': SECRET_REFERENCE,
      'tls.frontend.default.validation': VALID_ONLY,
      'tls.frontend.perPort.tls.validation': VALID_ONLY,
    },
  ],
  ['ListenerSet', LISTENER_SET],
  ['XListenerSet', LISTENER_SET],
  [
    'HTTPRoute',
    {
      '': { rules: [{}] },
      rules: { matches: [{}] },
      'rules.matches': { path: {} },
      'rules.matches.path': { type: 'PathPrefix', value: '/' },
      'rules.matches.queryParams': EXACT,
      ...FILTERED_ROUTE,
    },
  ],
  ['GRPCRoute', { ...FILTERED_ROUTE, 'rules.matches.method': EXACT }],
  ['TLSRoute', ROUTE],
  ['TCPRoute', ROUTE],
  ['UDPRoute', ROUTE],
])

export function fillGatewayApi(object: Draft, { group, kind }: Kind): void {
  if (group !== GATEWAY_GROUP && group !== EXPERIMENTAL_GATEWAY_GROUP) return
  for (const [path, defaults] of Object.entries(DEFAULTS_BY_KIND.get(kind) ?? {})) {
    for (const place of placesAt(object.spec, path)) {
      // Unlike in a built-in kind, an empty string is a value: the core group is written so.
      for (const [key, value] of Object.entries(defaults)) place[key] ??= draftOf(value)
    }
  }
}

function placesAt(root: unknown, path: string): Draft[] {
  let places = [root].filter(isDraft)
  for (const key of path.split('.').filter(Boolean)) places = places.flatMap((place) => place[key]).filter(isDraft)
  return places
}
