// How ingress-nginx splits requests between a backend and its canary.
import type { WantedBackend } from '../backends.js'
import type { Served } from '../ingress/served.js'
import { matchPattern } from '../patterns.js'
import { cookieOf, type HttpRequest } from '../request.js'

const LEAST_TOTAL = 100

export interface Canary {
  readonly served: Served
  readonly backend: WantedBackend
}

export interface Split {
  readonly backends: readonly WantedBackend[]
  /** Completes "The canary takes". */
  readonly share: string
}

/** Undefined where a pattern is beyond this model. */
export function splitBetween(primary: WantedBackend, canary: Canary, request: HttpRequest): Split | undefined {
  const { annotations } = canary.served
  const all = (cause: string): Split => ({ backends: [canary.backend], share: `this request, by ${cause}` })
  const none = (cause: string): Split => ({ backends: [primary], share: `none of these requests, by ${cause}` })

  const header = request.headers.get((annotations['canary-by-header'] ?? '').toLowerCase())
  const [value, pattern] = [annotations['canary-by-header-value'], annotations['canary-by-header-pattern']]
  if (header !== undefined) {
    const match = value ? header === value : pattern ? matchPattern(pattern, header) : header === 'always'
    if (match === undefined) return undefined
    if (match) return all('its header')
    if (!value && !pattern && header === 'never') return none('its header')
  }
  const cookie = annotations['canary-by-cookie'] ? cookieOf(request, annotations['canary-by-cookie']) : undefined
  if (cookie === 'always') return all('its cookie')
  if (cookie === 'never') return none('its cookie')

  const total = Math.max(LEAST_TOTAL, Number(annotations['canary-weight-total'] ?? 0))
  const weight = Math.min(total, Math.max(0, Number(annotations['canary-weight'] ?? 0)))
  if (weight === 0) return none('its weight of 0')
  const backends = [
    { ...primary, weight: total - weight },
    { ...canary.backend, weight },
  ]
  return { backends, share: `${weight} in ${total} requests` }
}
