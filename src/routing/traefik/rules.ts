// Traefik's rules. Of those that match, it takes the one whose text is longest, so their texts are built here too.
import type { IngressPath, Served } from '../ingress/served.js'
import { findsAsGo } from '../patterns.js'
import type { HttpRequest } from '../request.js'
import type { Route } from '../route.js'
import { isBelow, withoutLastSlash } from '../paths.js'

export interface Matcher {
  readonly text: string
  /** Undefined where it cannot be told. */
  takes(path: string): boolean | undefined
}

/** What Traefik calls a router. */
export interface Rule {
  readonly served: Served
  /** Absent from the rule of a defaultBackend or a redirect. */
  readonly path?: IngressPath
  readonly hosts: readonly string[]
  readonly matcher: Matcher
  readonly priority: number
  /** A clause that says why Traefik does not try it for a request, or ''. */
  absence(request: HttpRequest): string
  answer(request: HttpRequest): Route
}

export const ANY_PATH: Matcher = { text: '', takes: () => true }
export const LOWEST_PRIORITY = -Infinity

const call = (name: string, argument: string): string => `${name}(${JSON.stringify(argument)})`

export function exactly(path: string): Matcher {
  return { text: call('Path', path), takes: (one) => one === path }
}

export function startingWith(path: string): Matcher {
  return { text: call('PathPrefix', path), takes: (one) => one.startsWith(path) }
}

export function below(path: string): Matcher {
  if (path === '/') return startingWith(path)
  const stem = withoutLastSlash(path)
  return { text: `(${call('Path', stem)} || ${call('PathPrefix', `${stem}/`)})`, takes: (one) => isBelow(one, stem) }
}

export function matching(pattern: string): Matcher {
  return { text: call('PathRegexp', pattern), takes: (one) => findsAsGo(pattern, one) }
}

/** Before 3.7 a wildcard was written as a regular expression, which is longer than most hosts. */
export function priorityOf(hosts: readonly string[], { text }: Matcher, isEarly: boolean): number {
  const calls = hosts
    .filter(Boolean)
    .map((host) =>
      isEarly && host.startsWith('*.')
        ? call('HostRegexp', `^[a-zA-Z0-9-]+${host.slice(1).replaceAll('.', '\\.')}$`)
        : call('Host', host),
    )
  return [calls.length > 1 ? `(${calls.join(' || ')})` : calls[0], text].filter(Boolean).join(' && ').length
}
