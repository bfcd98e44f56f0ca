import type { Kind } from '../kube/kinds.js'
import { stringAt, type KubeObject } from '../kube/object.js'
import { InputError } from '../manifests/input-error.js'
import { statusOf, type ApiClient } from '../api/api-client.js'
import { readAll, unreachable } from '../api/read-all.js'
import { unreadFor, type Unread } from '../api/unread.js'
import type { IndexFailure, KindTable } from './kind-table.js'
import { ClusterStore, readableKinds, type ReadLimits } from './store.js'
import type { StoreNeeds } from './view-follower.js'

// Someone is waiting for the first sign of life.
const FIRST_ANSWER_MS = 10_000

export interface ListedViewOptions extends ReadLimits {
  /** Tried one by one for a kind that may not be listed across the cluster. */
  readonly namespaces: readonly string[]
  readonly onIndexFailure: (failure: IndexFailure) => void
  /** Is given each page as it is listed. */
  readonly onObjects?: (kind: Kind, objects: readonly KubeObject[]) => void
}

/** Lists what the policies need, once. A kind that is refused is unknown; a server out of reach is an error. */
export async function listedView(
  client: ApiClient,
  needs: StoreNeeds,
  options: ListedViewOptions,
): Promise<{ store: ClusterStore; unread: Unread[] }> {
  const store = new ClusterStore(needs, options.onIndexFailure)
  const served = await askVersion(client)
  store.setVersion(options.version ?? (typeof served === 'string' ? served : ''))
  const noVersion = options.version === undefined && typeof served !== 'string' ? [served] : []
  const unread = await Promise.all(
    readableKinds(store, needs, options).map((kind) => fill(client, store.table(kind), options)),
  )
  return { store, unread: [...noVersion, ...unread.flat()] }
}

async function askVersion(client: ApiClient): Promise<string | Unread> {
  try {
    return stringAt(await client.call('GET', '/version', { timeoutMs: FIRST_ANSWER_MS }), 'gitVersion')
  } catch (thrown) {
    if (statusOf(thrown) === undefined || statusOf(thrown) === 401) throw unreachable(client, thrown)
    if (statusOf(thrown) === 404) throw new InputError(`${client.server} is not a Kubernetes API server`)
    return unreadFor("the cluster's version", thrown)
  }
}

async function fill(client: ApiClient, table: KindTable, options: ListedViewOptions): Promise<Unread[]> {
  const { kind } = table
  let pageCount = 0
  const take = (objects: readonly KubeObject[]): void => {
    pageCount++
    for (const object of objects) table.put(object)
    options.onObjects?.(kind, objects)
  }
  const refusal = await readAll(client, kind, undefined, take)
  if (refusal === undefined) {
    table.markComplete()
    table.isAbsent = pageCount === 0
    return []
  }
  table.markIncomplete(refusal.reason)
  if (refusal.failed) return [refusal]
  const readable: string[] = []
  const failures: Unread[] = []
  for (const namespace of kind.namespaced ? options.namespaces : []) {
    const unread = await readAll(client, kind, namespace, take)
    if (unread?.failed) failures.push(unread)
    if (unread !== undefined) continue
    table.markComplete(namespace)
    readable.push(namespace)
  }
  return [
    readable.length === 0 ? refusal : { ...refusal, what: `${kind.kind} outside namespace ${readable.join(', ')}` },
    ...failures,
  ]
}
