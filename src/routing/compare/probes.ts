// The requests that could tell two ways in apart: one for each rule of either, and those at its edges.
import { samplesOf } from '../pattern-samples.js'
import { targetOf, USUAL_PORTS, type HttpRequest } from '../request.js'
import type { Aim, Entry } from '../route.js'
import { withoutLastSlash } from '../paths.js'

/** How a request differs from what a rule is written for; '' if it does not. */
export type Edge = '' | 'slash' | 'longer' | 'case' | 'inside' | 'deeper'

export interface Probe {
  readonly request: HttpRequest
  readonly edge: Edge
}

export interface Probes {
  readonly probes: readonly Probe[]
  readonly hosts: number
  /** The patterns for which no request could be made, each with its host. */
  readonly unsampled: readonly string[]
}

const ROOT: Aim = { path: '/', isPattern: false }
// The rules for these last for minutes.
const CHALLENGES = '/.well-known/acme-challenge/'
const UNNAMED_HOST = 'unnamed.invalid'
const NO_HEADERS: HttpRequest['headers'] = new Map()

export function probesFor(entries: readonly Entry[]): Probes {
  const hostnames = new Set(entries.flatMap((entry) => entry.hosts()))
  const unsampled = new Set([...hostnames].filter((hostname) => hostname.startsWith('~')))
  const hosts = [...hostnames].filter((hostname) => !unsampled.has(hostname)).sort()
  const probes = hosts
    .flatMap((hostname) => hostsUnder(hostname, hostnames))
    .flatMap(([host, hostEdge]) => {
      const aims = [ROOT, ...entries.flatMap((entry) => entry.aimsAt(host))].filter(
        ({ path }) => !path.startsWith(CHALLENGES),
      )
      const byText = new Map<string, Probe>()
      for (const aim of aims) {
        const paths = pathsFor(aim)
        if (paths.length === 0) unsampled.add(`${host} ${aim.path}`)
        for (const [path, pathEdge] of paths) {
          const { method = 'GET', headers = NO_HEADERS, query = '' } = aim
          const request = { scheme: 'https', port: USUAL_PORTS.https, host, path, query, method, headers } as const
          const text = JSON.stringify([method, targetOf(request), ...headers])
          if (byText.get(text)?.edge !== '') byText.set(text, { request, edge: hostEdge || pathEdge })
        }
      }
      const secure = [...byText.values()]
      const asPlain = ({ request, edge }: Probe): Probe => ({
        request: { ...request, scheme: 'http', port: USUAL_PORTS.http },
        edge,
      })
      return [...secure, ...secure.map(asPlain)]
    })
  return { probes, hosts: hosts.length, unsampled: [...unsampled] }
}

function hostsUnder(hostname: string, named: ReadonlySet<string>): [string, Edge][] {
  if (!hostname.startsWith('*.')) return [[hostname || UNNAMED_HOST, '']]
  let host = `any${hostname.slice(1)}`
  while (named.has(host) || named.has(`*.${host}`)) host = `x${host}`
  return [
    [host, ''],
    [`deep.${host}`, 'deeper'],
  ]
}

function pathsFor({ path, isPattern }: Aim): [string, Edge][] {
  const samples = isPattern ? samplesOf(path).map((one) => (one.startsWith('/') ? one : `/${one}`)) : [path]
  const [first] = samples.map(asSent).sort((a, b) => a.length - b.length)
  if (first === undefined) return []
  const stem = withoutLastSlash(first)
  const own = [...samples.map(asSent), `${stem}/x/y`].map((one): [string, Edge] => [one, ''])
  if (stem === '') return own
  return [
    ...own,
    [first === stem ? `${stem}/` : stem, 'slash'],
    [`${stem}.php`, 'longer'],
    [`${stem}bar`, 'longer'],
    [first.toUpperCase(), 'case'],
    ...(isPattern ? [[`/x${first}`, 'inside'] as [string, Edge]] : []),
  ]
}

/** As a client sends a path, with its escapes. */
function asSent(path: string): string {
  const url = new URL('http://host')
  url.pathname = path.replace(/\/+/g, '/')
  return url.pathname
}
