// The access controls that ingress-nginx puts on a location or a server.
import { namespaceOf } from '../../kube/object.js'
import { itemsIn } from '../comma-list.js'
import type { Proxy, Served } from '../ingress/served.js'
import type { Inventory } from '../inventory.js'
import type { Control, Guard } from '../route.js'
import { isSparedBy, isTrue, settingOf, valueOf } from './annotations.js'
import type { Location } from './locations.js'

export function controlsOf({ served, path }: Pick<Location, 'served' | 'path'>, proxy: Proxy): Control[] {
  const given = (guard: Guard, names: readonly string[], counts: (value: string) => boolean = Boolean): Control[] =>
    names
      .filter((name) => counts(valueOf(served, proxy, name)))
      .slice(0, 1)
      .map((name) => [guard, name])
  const hasGlobalAuth =
    settingOf(proxy, 'global-auth-url') !== '' && isTrue(served?.annotations['enable-global-auth'] ?? true)
  const signIn = [
    ...(served?.annotations['auth-secret'] ? given('basic-auth', ['auth-type']) : []),
    ...given('external-auth', ['auth-url', ...(hasGlobalAuth ? ['global-auth-url'] : [])]),
  ]
  const ownRanges = ['allowlist-source-range', 'whitelist-source-range'].filter((name) => served?.annotations[name])
  return [
    ...given('source-denylist', ['denylist-source-range', 'block-cidrs']),
    ...given('source-range', ownRanges.length > 0 ? ownRanges : ['whitelist-source-range'], restrictsSources),
    ...(isSparedBy('no-auth-locations', proxy, path) ? [] : signIn),
    ...given('rate-limit', ['limit-rps', 'limit-rpm', 'limit-connections'], (value) => Number(value) > 0),
    ...given('firewall', ['enable-modsecurity'], isTrue),
  ]
}

function restrictsSources(ranges: string): boolean {
  return ranges !== '' && !itemsIn(ranges).includes('0.0.0.0/0')
}

/** The first Ingress of a host that names a CA decides for all. */
export function clientCertificateControls(ingresses: readonly Served[]): Control[] {
  const annotations = ingresses.find((served) => served.annotations['auth-tls-secret'])?.annotations
  const isRequired = annotations !== undefined && ['', 'on'].includes(annotations['auth-tls-verify-client'] ?? '')
  return isRequired ? [['client-certificate', 'auth-tls-secret']] : []
}

/** A clause that names the Secret of an annotation, if that does not exist; else ''. */
export function missingSecretOf(served: Served | undefined, annotation: string, inventory: Inventory): string {
  const written = served?.annotations[annotation]
  if (served === undefined || !written) return ''
  const [namespace = '', name = ''] = written.includes('/')
    ? written.split('/')
    : [namespaceOf(served.ingress), written]
  return inventory.lacks('Secret', namespace, name) ? `its ${annotation}, ${namespace}/${name}, does not exist` : ''
}
