import { GATEWAY_GROUP } from '../../kube/gateway-defaults.js'
import { child, listAt, numberAt, stringAt, type Json } from '../../kube/object.js'
import type { HttpRequest } from '../request.js'
import { covers, specificity } from './hostnames.js'

const KINDS_BY_PROTOCOL = new Map([
  ['HTTP', ['HTTPRoute', 'GRPCRoute']],
  ['HTTPS', ['HTTPRoute', 'GRPCRoute']],
  ['TLS', ['TLSRoute', 'TCPRoute']],
  ['TCP', ['TCPRoute']],
  ['UDP', ['UDPRoute']],
])

const PROTOCOLS_BY_SCHEME = { http: ['HTTP'], https: ['HTTPS', 'TLS'] }

export const hostnameOf = (listener: Json): string => stringAt(listener, 'hostname')
export const protocolOf = (listener: Json): string => stringAt(listener, 'protocol')
export const portOf = (listener: Json): number => numberAt(listener, 'port') ?? 0

/** The kinds of route that a protocol can carry. Undefined for one that an implementation has added. */
export function kindsCarriedBy(protocol: string): readonly string[] | undefined {
  return KINDS_BY_PROTOCOL.get(protocol)
}

export function admitsKind(listener: Json, kind: string): boolean {
  const listed = listAt(listener, 'allowedRoutes', 'kinds')
  const names = (one: Json): boolean =>
    child(one, 'kind') === kind && (child(one, 'group') ?? GATEWAY_GROUP) === GATEWAY_GROUP
  return (kindsCarriedBy(protocolOf(listener))?.includes(kind) ?? true) && (listed.length === 0 || listed.some(names))
}

/** Why a proxy cannot tell which of two listeners a connection is for; '' if it can. */
export function conflictBetween(a: Json, b: Json): 'protocol' | 'hostname' | '' {
  const protocols = [a, b].map(protocolOf)
  if (portOf(a) !== portOf(b) || !protocols.every((protocol) => KINDS_BY_PROTOCOL.has(protocol))) return ''
  const areBothTls = protocols.every((protocol) => PROTOCOLS_BY_SCHEME.https.includes(protocol))
  if (areBothTls || protocols[0] === protocols[1]) return hostnameOf(a) === hostnameOf(b) ? 'hostname' : ''
  return protocols.includes('UDP') ? '' : 'protocol'
}

export function speaks(listener: Json, { scheme }: HttpRequest): boolean {
  return PROTOCOLS_BY_SCHEME[scheme].includes(protocolOf(listener))
}

/** The listeners at a port that could take a request. The first does. */
export function listenersFor(request: HttpRequest, port: number, listeners: readonly Json[]): Json[] {
  return listeners
    .filter((one) => portOf(one) === port && speaks(one, request) && covers(hostnameOf(one), request.host))
    .sort((a, b) => specificity(hostnameOf(b)) - specificity(hostnameOf(a)) || 0)
}
