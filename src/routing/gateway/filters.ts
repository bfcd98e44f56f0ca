// What the filters of an HTTPRoute do to a request.
import { child, listAt, numberAt, stringAt, type Json } from '../../kube/object.js'
import { USUAL_PORTS, type HttpRequest } from '../request.js'
import type { RuleMatch } from './matches.js'
import { withoutLastSlash } from '../paths.js'

/** The settings of a rule's or a backend's filter, by the key that holds them. */
export function filterIn(owner: Json, key: 'requestRedirect' | 'urlRewrite'): Json | undefined {
  return listAt(owner, 'filters')
    .map((filter) => child(filter, key))
    .find((settings) => settings !== undefined)
}

/** The path that a redirect or a rewrite makes of a request's. */
export function modifiedPath(filter: Json | undefined, match: RuleMatch, path: string): string {
  const modifier = child(filter, 'path')
  switch (stringAt(modifier, 'type')) {
    case 'ReplaceFullPath':
      return stringAt(modifier, 'replaceFullPath') || '/'
    case 'ReplacePrefixMatch': {
      const rest = path.slice(withoutLastSlash(match.path.value).length)
      return withoutLastSlash(stringAt(modifier, 'replacePrefixMatch')) + rest || '/'
    }
    default:
      return path
  }
}

/** The request that a client sends next. */
export function redirected(filter: Json, match: RuleMatch, request: HttpRequest): HttpRequest {
  const named = stringAt(filter, 'scheme')
  const scheme = named === 'http' || named === 'https' ? named : request.scheme
  return {
    ...request,
    scheme,
    host: stringAt(filter, 'hostname') || request.host,
    port: numberAt(filter, 'port') ?? (named === '' ? request.port : USUAL_PORTS[scheme]),
    path: modifiedPath(filter, match, request.path),
  }
}
