export type Scheme = 'http' | 'https'

/** A request as it arrives at a proxy. */
export interface HttpRequest {
  readonly scheme: Scheme
  /** In lower case, without a port. */
  readonly host: string
  readonly port: number
  /** As it is sent, with its escapes. */
  readonly path: string
  /** Without the question mark. */
  readonly query: string
  readonly method: string
  /** By their names in lower case. */
  readonly headers: ReadonlyMap<string, string>
}

export const USUAL_PORTS: Readonly<Record<Scheme, number>> = { http: 80, https: 443 }

export function requestFor(url: URL, method = 'GET', headers: ReadonlyMap<string, string> = new Map()): HttpRequest {
  const scheme = url.protocol === 'https:' ? 'https' : 'http'
  const host = (headers.get('host') ?? url.hostname).toLowerCase().replace(/\.?(:\d+)?$/, '')
  const port = url.port === '' ? USUAL_PORTS[scheme] : Number(url.port)
  return { scheme, host, port, path: url.pathname, query: url.search.slice(1), method, headers }
}

export function originOf({ scheme, host, port }: HttpRequest): string {
  return `${scheme}://${host}${port === USUAL_PORTS[scheme] ? '' : `:${port}`}`
}

/** The path with the query. */
export function targetOf({ path, query }: Pick<HttpRequest, 'path' | 'query'>): string {
  return query === '' ? path : `${path}?${query}`
}

export function urlOf(request: HttpRequest): string {
  return originOf(request) + targetOf(request)
}

/** The URL, with the method and the headers where they are not the usual ones. */
export function requestTitle(request: HttpRequest): string {
  const headers = [...request.headers].map(([name, value]) => `"${name}: ${value}"`).join(' and ')
  return [request.method === 'GET' ? '' : request.method, urlOf(request), headers && `with ${headers}`]
    .filter(Boolean)
    .join(' ')
}

export function cookieOf({ headers }: HttpRequest, name: string): string | undefined {
  const pairs = (headers.get('cookie') ?? '').split(';').map((pair) => pair.trim())
  return pairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1)
}
