import { itemsIn } from '../comma-list.js'
import type { Proxy, Served } from '../ingress/served.js'
import { TRUE_WORDS } from '../../kube/flags.js'

export function isTrue(value: string | boolean | undefined): boolean {
  return value === true || (typeof value === 'string' && TRUE_WORDS.includes(value))
}

export function isOn(served: Served | undefined, name: string): boolean {
  return isTrue(served?.annotations[name])
}

export function settingOf({ settings }: Proxy, name: string, fallback = ''): string {
  return String(settings[name] ?? '').trim() || fallback
}

/** An annotation, or else the ConfigMap's setting of the same name. */
export function valueOf(served: Served | undefined, proxy: Proxy, name: string, fallback = ''): string {
  return served?.annotations[name] || settingOf(proxy, name, fallback)
}

/** Whether a location is one of those that a setting spares. By default these are the ones of ACME challenges. */
export function isSparedBy(setting: string, proxy: Proxy, path: string): boolean {
  return itemsIn(settingOf(proxy, setting, '/.well-known/acme-challenge')).some((prefix) => path.startsWith(prefix))
}

const REDIRECTS = [
  { name: 'temporal-redirect', usual: 302, highest: 307 },
  { name: 'permanent-redirect', usual: 301, highest: 308 },
]

/** The annotation by which an Ingress redirects all its requests. */
export function ownRedirectOf({ annotations }: Served): { name: string; target: string; status: number } | undefined {
  const kind = REDIRECTS.find(({ name }) => annotations[name])
  if (kind === undefined) return undefined
  const code = Number(annotations[`${kind.name}-code`])
  const status = code >= 300 && code <= kind.highest ? code : kind.usual
  return { name: kind.name, target: annotations[kind.name] ?? '', status }
}

/** The host that from-to-www-redirect sends to this one. */
export function wwwTwinOf(host: string): string {
  return host.startsWith('www.') ? host.slice('www.'.length) : `www.${host}`
}
