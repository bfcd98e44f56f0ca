// How a request ends, in words.
import { STATUS_CODES } from 'node:http'
import { percentOf } from './backends.js'
import { targetOf } from './request.js'
import { GUARD_TITLES, type Backend, type Ending, type Guard } from './route.js'

export function endingTitle({
  outcome,
  status,
  location = '',
  path = '',
  query = '',
  guards = [],
  backends = [],
}: Ending): string {
  const behind = guards.length === 0 ? '' : `, behind ${guards.map((guard) => GUARD_TITLES[guard]).join(' and ')}`
  switch (outcome) {
    case 'backend':
      return `reaches ${backends.map((one) => shareTitle(one, backends)).join(' and ')} as ${targetOf({ path, query })}${behind}`
    case 'redirect':
      return `${statusTitle(status)} to ${location}`
    case 'error':
      return `${statusTitle(status)}${behind}`
    case 'unknown':
      return 'cannot be told'
  }
}

/** Follows a URL: "reached shop/admin behind a password; it would reach shop/web without one". */
export function changeSentence(from: Ending, to: Ending, lostGuards: readonly Guard[] = []): string {
  const ports = new Set([from, to].map(({ backends = [] }) => String(backends[0]?.port)))
  const clause = (ending: Ending, [reach, get]: readonly [string, string], other: Ending): string => {
    const { outcome, status, location = '', path = '', query = '', guards = [], backends = [] } = ending
    if (outcome === 'redirect') return `${get} ${status} to ${location}`
    if (outcome === 'error') return `${get} ${status ?? 'no answer'}`
    const isPortTelling = ports.size > 1 && backends[0]?.name === other.backends?.[0]?.name
    const names = backends.map((one) =>
      (backends.length > 1 && outcome === 'backend') || isPortTelling
        ? shareTitle(one, backends)
        : `${one.namespace}/${one.name}`,
    )
    const isPathTelling =
      [ending, other].every((one) => one.outcome === 'backend') && (path !== other.path || query !== other.query)
    return [
      outcome === 'unknown' ? `probably ${reach} ${names.join(' or ')}` : `${reach} ${names.join(' and ')}`,
      isPathTelling ? `as ${targetOf({ path, query })}` : '',
      guards.length > 0 ? `behind ${guards.map((guard) => GUARD_TITLES[guard]).join(' and ')}` : '',
    ]
      .filter(Boolean)
      .join(' ')
  }
  const isNamed = from.outcome !== 'redirect' && !to.guards?.length
  const lost = isNamed
    ? lostGuards.length === 1
      ? 'one'
      : 'them'
    : lostGuards.map((guard) => GUARD_TITLES[guard]).join(' or ')
  return `${clause(from, ['reached', 'got'], to)}; it would ${clause(to, ['reach', 'get'], from)}${lostGuards.length > 0 ? ` without ${lost}` : ''}`
}

function shareTitle(backend: Backend, all: readonly Backend[]): string {
  const { namespace, name, port, status } = backend
  const share =
    all.length === 1 ? '' : ` (${percentOf(backend, all)}%${status === undefined ? '' : `, who get ${status}`})`
  return `${namespace}/${name}:${port}${share}`
}

function statusTitle(status: number | undefined): string {
  return status === undefined
    ? 'no answer: the connection or the handshake fails'
    : `${status} ${STATUS_CODES[status] ?? ''}`.trim()
}
