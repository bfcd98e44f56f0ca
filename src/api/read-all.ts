import { setTimeout as sleep } from 'node:timers/promises'
import type { Kind } from '../kube/kinds.js'
import type { KubeObject } from '../kube/object.js'
import { InputError } from '../manifests/input-error.js'
import { messageOf, statusOf, waitAskedBy, type ApiClient } from './api-client.js'
import { explainFailure, failedAsAbsent, listPages } from './listing.js'
import { unreadFor, type Unread } from './unread.js'

// Rides out a reset, or an error that names no time to wait, and still fails within four seconds.
const RETRY_PAUSES_MS = [250, 1_000, 2_500]

// The same for every kind, so that a report can say it once.
const FORBIDDEN = 'this user is not allowed to list them (403 Forbidden)'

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

export function unreachable(client: ApiClient, failure: unknown): InputError {
  const cause = statusOf(failure) === 401 ? 'it does not accept the credentials' : messageOf(failure)
  return new InputError(`cannot read the cluster at ${client.server}: ${cause}`)
}
