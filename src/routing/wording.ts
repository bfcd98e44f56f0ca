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
  const behind = guards.length === 0 ? '' : `, behind ${guardsTitle(guards)}`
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

export function guardsTitle(guards: readonly Guard[]): string {
  return guards.map((guard) => GUARD_TITLES[guard]).join(' and ')
}

export function shareTitle(backend: Backend, all: readonly Backend[]): string {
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
