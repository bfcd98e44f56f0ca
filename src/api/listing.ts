import { apiVersionOf, versionsOf, type Kind } from '../kube/kinds.js'
import { isJsonList, isJsonObject, listAt, stringAt, type Json, type KubeObject } from '../kube/object.js'
import { messageOf, parseObject, statusOf, type ApiClient, type CallOptions } from './api-client.js'
import { discovery, type Discover } from './discovery.js'

// Pages are sized in bytes, since a Service takes 1 KB and a Helm release's Secret up to a thousand times that.
// A page of this size parses in about 10 ms, which is all that a review has to wait.
const PAGE_BYTES = 1_000_000
const FIRST_PAGE_ITEMS = 20
// What kubectl asks for.
const MAX_PAGE_ITEMS = 500

export interface Page {
  readonly objects: readonly KubeObject[]
  readonly resourceVersion: string
  /** The version of the kind that was listed. */
  readonly version: string
}

interface ListOptions {
  readonly namespace?: string | undefined
  readonly labelSelector?: string | undefined
  readonly signal?: AbortSignal
}

function groupVersionPath(kind: Pick<Kind, 'group' | 'version'>): string {
  return `/${kind.group === '' ? 'api' : 'apis'}/${apiVersionOf(kind)}`
}

export function collectionPath(kind: Kind, namespace?: string): string {
  const scope = namespace !== undefined && kind.namespaced ? `/namespaces/${encodeURIComponent(namespace)}` : ''
  return `${groupVersionPath(kind)}${scope}/${kind.plural}`
}

/**
 * One consistent listing, in the first of the kind's versions that the cluster serves. It throws status 404 if there is
 * none, and 410 if the server forgets the listing before the last page.
 */
export async function* listPages(client: ApiClient, kind: Kind, options: ListOptions): AsyncIterable<Page> {
  const versions = versionsOf(kind)
  for (const version of versions) {
    let hasBegun = false
    try {
      for await (const page of pagesOfVersion(client, { ...kind, version }, options)) {
        hasBegun = true
        yield page
      }
      return
    } catch (thrown) {
      if (hasBegun || statusOf(thrown) !== 404 || version === versions.at(-1)) throw thrown
    }
  }
}

async function* pagesOfVersion(client: ApiClient, kind: Kind, options: ListOptions): AsyncIterable<Page> {
  const { namespace, labelSelector, signal } = options
  const type = { apiVersion: apiVersionOf(kind), kind: kind.kind }
  const query = new URLSearchParams({
    limit: String(FIRST_PAGE_ITEMS),
    ...(labelSelector !== undefined && { labelSelector }),
  })
  do {
    const bytes = await client.callForBytes('GET', `${collectionPath(kind, namespace)}?${query.toString()}`, { signal })
    const list = parseObject(bytes)
    // Taking a proxy's `{}` for an empty list would make every object look absent.
    if (!isJsonList(list.items) && list.items !== null) throw new Error('the answer is not a list')
    // The items of a built-in kind's list come without their type.
    const objects = listAt(list, 'items').flatMap((item) => (isJsonObject(item) ? [{ ...type, ...item }] : []))
    const fitting = Math.ceil((objects.length * PAGE_BYTES) / bytes.length)
    query.set('limit', String(Math.min(fitting || FIRST_PAGE_ITEMS, MAX_PAGE_ITEMS)))
    query.set('continue', stringAt(list, 'metadata', 'continue'))
    yield { objects, resourceVersion: stringAt(list, 'metadata', 'resourceVersion'), version: kind.version }
  } while (query.get('continue') !== '')
}

/** Whether the cluster has a kind in any version. Every user may ask, also one who may not list it. */
export async function isInstalled(kind: Kind, discover: Discover): Promise<boolean> {
  if (kind.group === '') return true
  const group = listAt(await discover('/apis'), 'groups').find((one) => stringAt(one, 'name') === kind.group)
  for (const entry of listAt(group, 'versions')) {
    const resources = await discover(groupVersionPath({ group: kind.group, version: stringAt(entry, 'version') }))
    // By its kind too, since the plural of a native policy's parameters may have been guessed.
    const isIt = (one: Json): boolean => stringAt(one, 'name') === kind.plural || stringAt(one, 'kind') === kind.kind
    if (listAt(resources, 'resources').some(isIt)) return true
  }
  return false
}

/** Whether a listing failed because there is no such kind. RBAC answers first, so even a 403 may mean that. */
export async function failedAsAbsent(
  client: ApiClient,
  kind: Kind,
  failure: unknown,
  options?: CallOptions,
): Promise<boolean> {
  const status = statusOf(failure)
  if (status !== 403 && status !== 404) return false
  return !(await isInstalled(kind, discovery(client, options)).catch(() => true))
}

/** Why an installed kind could not be read, and what would help. */
export function explainFailure(kind: Kind, failure: unknown): string {
  const resource = kind.group === '' ? kind.plural : `${kind.plural}.${kind.group}`
  switch (statusOf(failure)) {
    case 401:
      return 'the API server does not accept the credentials'
    case 403:
      return `not allowed to read ${resource} (${messageOf(failure)})`
    case 404:
      return `${resource} is not served in version ${versionsOf(kind).join(' or ')}`
    default:
      return messageOf(failure)
  }
}
