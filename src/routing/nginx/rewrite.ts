import { matchPattern } from '../patterns.js'
import { targetOf, type HttpRequest } from '../request.js'
import type { Location } from './locations.js'

export type Rewritten = { readonly location: string } | Pick<HttpRequest, 'path' | 'query'>

/** What `rewrite "(?i)PATH" TARGET break` makes of a request. Undefined if it takes a variable that is not known. */
export function rewritten(
  { path: pattern, target }: Location,
  path: string,
  request: HttpRequest,
): Rewritten | undefined {
  const groups = matchPattern(`(?i)${pattern}`, path)
  if (groups === undefined) return undefined
  if (groups === null) return request
  const [front = '', ...rest] = target.split('?')
  const isRedirect = /^(https?:\/\/|\$scheme)/.test(target)
  const newPath = expanded(front, request, path, isRedirect ? groups.map((group) => escaped(group ?? '')) : groups)
  const ownQuery = expanded(rest.join('?').replace(/\?$/, ''), request, path, groups)
  if (newPath === undefined || ownQuery === undefined) return undefined
  // A question mark at the end drops the request's own query.
  const query = [ownQuery, target.endsWith('?') ? '' : request.query].filter(Boolean).join('&')
  return isRedirect ? { location: targetOf({ path: newPath, query }) } : { path: escaped(newPath), query }
}

/** A text with its variables filled in, or undefined if one is not known. */
export function expanded(
  text: string,
  request: HttpRequest,
  path: string,
  groups: readonly (string | undefined)[] = [],
): string | undefined {
  const { scheme, host, query } = request
  const known = { scheme, host, best_http_host: host, http_host: host, uri: path, args: query, query_string: query }
  const variables = new Map(Object.entries({ ...known, request_uri: targetOf(request), is_args: query && '?' }))
  const values = text.split(/\$\{?(\d|[A-Za-z_]\w*)\}?/).map((part, position) => {
    if (position % 2 === 0) return part
    return /^\d$/.test(part) ? (groups[Number(part)] ?? '') : variables.get(part)
  })
  return values.includes(undefined) ? undefined : values.join('')
}

function escaped(path: string): string {
  return path.replace(/[^!-~]+|["#%<>?\\^`{|}]/g, (run) =>
    Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '%$&'),
  )
}
