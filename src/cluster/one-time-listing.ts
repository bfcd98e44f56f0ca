import { setTimeout as sleep } from 'node:timers/promises'
import type { ClusterNeeds } from '../kube/cluster-view.js'
import type { Kind } from '../kube/kinds.js'
import { stringAt, type KubeObject } from '../kube/object.js'
import { InputError } from '../manifests/input-error.js'
import { messageOf, statusOf, waitAskedBy, type ApiClient } from '../api/api-client.js'
import type { IndexFailure, KindTable } from './kind-table.js'
import { explainFailure, failedAsAbsent, listPages } from '../api/listing.js'
import { ClusterStore, readableKinds, type ReadLimits } from './store.js'

// Rides out a reset, or an error that names no time to wait, and still fails within four seconds.
const RETRY_PAUSES_MS = [250, 1_000, 2_500]

// Someone is waiting for the first sign of life.
const FIRST_ANSWER_MS = 10_000

// The same for every kind, so that a report can say it once.
const FORBIDDEN = 'this user is not allowed to list them (403 Forbidden)'

/** Something that the server would not show. */
export interface Unread {
  /** `Secret`, or `Secret in namespace shop`. */
  readonly what: string
  readonly reason: string
  /** For any cause but a lack of permission, which is the only one that a user can have meant. */
  readonly failed?: true
}

export function unreadFor(what: string, failure: unknown, reason = messageOf(failure)): Unread {
  return statusOf(failure) === 403 ? { what, reason } : { what, reason, failed: true }
}

export interface SnapshotOptions extends ReadLimits {
  /** Tried one by one for a kind that may not be listed across the cluster. */
  readonly namespaces: readonly string[]
  readonly onIndexFailure: (failure: IndexFailure) => void
  readonly onProgress?: (kind: Kind, count: number) => void
}

/** Lists what the policies need, once. A kind that is refused is unknown; a server out of reach is an error. */
export async function takeSnapshot(
  client: ApiClient,
  needs: ClusterNeeds,
  options: SnapshotOptions,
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

async function fill(client: ApiClient, table: KindTable, options: SnapshotOptions): Promise<Unread[]> {
  const { kind } = table
  let pageCount = 0
  const take = (objects: readonly KubeObject[]): void => {
    pageCount++
    for (const object of objects) table.put(object)
    options.onProgress?.(kind, objects.length)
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

/** Hands over every object, some twice if the listing has to start again. A kind that is not installed has none. */
export async function readAll(
  client: ApiClient,
  kind: Kind,
  namespace: string | undefined,
  take: (objects: readonly KubeObject[]) => void,
): Promise<Unread | undefined> {
  for (let attempt = 0; ; attempt++) {
    const failure = await attemptListing(client, kind, namespace, take)
    if (failure === undefined || (await failedAsAbsent(client, kind, failure))) return undefined
    const status = statusOf(failure)
    const pauseMs = RETRY_PAUSES_MS[attempt]
    if (pauseMs !== undefined && status !== 403 && status !== 404 && waitAskedBy(failure) === undefined) {
      await sleep(pauseMs)
      continue
    }
    if (status === undefined || status === 401) throw unreachable(client, failure)
    const what = namespace === undefined ? kind.kind : `${kind.kind} in namespace ${namespace}`
    return unreadFor(what, failure, status === 403 ? FORBIDDEN : explainFailure(kind, failure))
  }
}

// Only the listing's own failures are returned: one in `take` is a bug, and must not pass for the network's.
async function attemptListing(
  client: ApiClient,
  kind: Kind,
  namespace: string | undefined,
  take: (objects: readonly KubeObject[]) => void,
): Promise<unknown> {
  const pages = listPages(client, kind, { namespace })[Symbol.asyncIterator]()
  for (;;) {
    const next = await pages.next().catch((failure: unknown) => ({ failure }))
    if ('failure' in next) return next.failure
    if (next.done === true) return undefined
    take(next.value.objects)
  }
}

function unreachable(client: ApiClient, failure: unknown): InputError {
  const cause = statusOf(failure) === 401 ? 'it does not accept the credentials' : messageOf(failure)
  return new InputError(`cannot read the cluster at ${client.server}: ${cause}`)
}
