import { setTimeout as sleep } from 'node:timers/promises'
import { statusOf, type ApiClient } from '../api/api-client.js'
import type { JsonObject, KubeObject } from '../kube/object.js'

/** The owner of the fields that Portcullis writes, as `managedFields` and GitOps tools name it. */
const FIELD_MANAGER = 'portcullis'

/** A watch that has silently died is replaced after this long. Polling covers the time until then. */
const WATCH_SECONDS = 60

/** Soon enough after an API server's restart, without hammering one that refuses the watch. */
const REWATCH_DELAY_MS = 2000

type PatchType = 'merge-patch+json' | 'strategic-merge-patch+json' | 'apply-patch+yaml'

/** One object of the cluster. Every call names it, so RBAC can grant this object and no other. */
export class NamedObject {
  constructor(
    private readonly api: Pick<ApiClient, 'call' | 'watch'>,
    private readonly collectionPath: string,
    readonly name: string,
    private readonly signal: AbortSignal,
  ) {}

  async get(): Promise<KubeObject | undefined> {
    try {
      return await this.api.call('GET', this.path, { signal: this.signal })
    } catch (thrown) {
      if (statusOf(thrown) === 404) return undefined
      throw thrown
    }
  }

  /** With a resourceVersion in the body, it fails with 409 if the object has changed since. */
  patch(type: PatchType, body: JsonObject): Promise<KubeObject> {
    const options = { body, contentType: `application/${type}`, signal: this.signal }
    return this.api.call('PATCH', `${this.path}?fieldManager=${FIELD_MANAGER}`, options)
  }

  /** Calls back whenever the object may have changed, until the signal aborts. */
  async follow(onChange: () => void): Promise<void> {
    const query = `watch=1&timeoutSeconds=${WATCH_SECONDS}&fieldSelector=metadata.name%3D${encodeURIComponent(this.name)}`
    const options = { signal: this.signal, timeoutMs: 2 * WATCH_SECONDS * 1000 }
    while (!this.signal.aborted) {
      const pause = sleep(REWATCH_DELAY_MS, undefined, { ref: false })
      try {
        for await (const { type } of await this.api.watch(`${this.collectionPath}?${query}`, options)) {
          if (type !== 'BOOKMARK') onChange()
        }
      } catch {
        // A watch only hastens the next poll, which reports whatever is wrong.
      }
      await pause
    }
  }

  private get path(): string {
    return `${this.collectionPath}/${encodeURIComponent(this.name)}`
  }
}
