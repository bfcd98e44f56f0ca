import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { nameOf, namespaceOf, stringAt, type KubeObject } from '../kube/object.js'
import { statusOf, waitAskedBy, type ApiClient } from '../api/api-client.js'
import type { KindTable } from './kind-table.js'
import { sharedDiscovery } from '../api/discovery.js'
import { collectionPath, explainFailure, failedAsAbsent, isInstalled, listPages } from '../api/listing.js'
import { MAX_WAIT_MS } from '../api/retry-after.js'
import { jittered, type Timing } from './watch-timing.js'

// Indexing a page can take far longer than parsing it; reviews get a turn this often.
const TURN_MS = 5

/** `absent` is a kind that the cluster does not have, and so is known to be empty. */
export type KindState = 'starting' | 'synced' | 'absent' | 'unknown'

export interface KindWatchOptions {
  readonly client: ApiClient
  readonly timing: Timing
  /** With one, the table holds only the objects that match. */
  readonly labelSelector?: string
  /** An equal object that is in memory already, or else the one given. */
  readonly share: (object: KubeObject) => KubeObject
  readonly onChange: (state: KindState, reason?: string) => void
}

/** Keeps one table equal to the cluster by list and watch, or else empty and unknown. It never gives up. */
export class KindWatch {
  state: KindState = 'starting'
  private readonly stopped = new AbortController()
  private reason: string | undefined
  private lastFailure = ''
  /** Where a watch can take up; undefined if a listing must come first. */
  private resourceVersion: string | undefined
  /** The version of the kind that the last listing found to be served. */
  private servedVersion: string
  private isListing = false
  private expiry: NodeJS.Timeout | undefined

  constructor(
    readonly table: KindTable,
    private readonly options: KindWatchOptions,
  ) {
    this.servedVersion = table.kind.version
    void this.run()
  }

  get isKnown(): boolean {
    return this.state === 'synced' || this.state === 'absent'
  }

  stop(): void {
    this.stopped.abort()
    this.cancelExpiry()
  }

  private async run(): Promise<void> {
    const { signal } = this.stopped
    const { firstRetryMs, lastRetryMs, absentPollMs } = this.options.timing
    let pauseMs = 0
    while (!signal.aborted) {
      const began = performance.now()
      let askedMs = 0
      await this.follow().catch((thrown: unknown) => {
        askedMs = Math.min(waitAskedBy(thrown) ?? 0, MAX_WAIT_MS)
        return this.recover(thrown)
      })
      // A server that ends every watch at once must not be asked in a tight loop.
      const lasted = performance.now() - began > lastRetryMs && this.state === 'synced'
      pauseMs = lasted ? 0 : Math.min(pauseMs * 2 || firstRetryMs, lastRetryMs)
      const ownMs = jittered(this.state === 'absent' ? absentPollMs : pauseMs)
      await sleep(Math.max(ownMs, askedMs), undefined, { signal }).catch(() => undefined)
    }
  }

  private async follow(): Promise<void> {
    const { client, timing } = this.options
    if (
      this.state === 'absent' &&
      !(await isInstalled(this.table.kind, sharedDiscovery(client, timing.absentPollMs)))
    ) {
      this.cancelExpiry()
      return
    }
    const isFresh = this.resourceVersion === undefined
    if (isFresh) await this.list()
    await this.watch(isFresh)
    this.lastFailure = 'the watch keeps ending'
    this.scheduleExpiry()
  }

  private async list(): Promise<void> {
    this.table.beginPass()
    this.isListing = true
    try {
      let resourceVersion = ''
      const { client, labelSelector } = this.options
      for await (const page of listPages(client, this.table.kind, { labelSelector, signal: this.stopped.signal })) {
        let turnBegan = performance.now()
        for (const object of page.objects) {
          this.table.put(this.options.share(object))
          if (performance.now() - turnBegan < TURN_MS) continue
          await nextTurn()
          turnBegan = performance.now()
        }
        resourceVersion = page.resourceVersion
        this.servedVersion = page.version
      }
      this.table.sweep()
      this.resourceVersion = resourceVersion
    } finally {
      this.isListing = false
    }
  }

  private async watch(isFresh: boolean): Promise<void> {
    const { client, timing, labelSelector } = this.options
    const seconds = Math.ceil(jittered(timing.watchMs) / 1000)
    const query = new URLSearchParams({
      watch: 'true',
      allowWatchBookmarks: 'true',
      resourceVersion: this.resourceVersion ?? '',
      timeoutSeconds: String(seconds),
      ...(labelSelector !== undefined && { labelSelector }),
    })
    const abandoned = new AbortController()
    const abandon = (): void => abandoned.abort()
    // Not AbortSignal.any, which on Node 20 leaves something on the long-lived signal at every call.
    this.stopped.signal.throwIfAborted()
    this.stopped.signal.addEventListener('abort', abandon)
    let trust: NodeJS.Timeout | undefined
    try {
      const path = collectionPath({ ...this.table.kind, version: this.servedVersion })
      const events = await client.watch(`${path}?${query.toString()}`, {
        signal: abandoned.signal,
        timeoutMs: seconds * 1000 + timing.heartbeatMs,
      })
      // The table may have expired while the watch was opening or on trial, and changes alone cannot refill it.
      const confirm = (): void => (this.resourceVersion === undefined ? abandon() : this.becomeKnown('synced'))
      // A watch from too long ago is accepted too, and refused in its first event.
      if (isFresh) confirm()
      else trust = setTimeout(confirm, timing.trialMs)
      for await (const { type, object } of events) {
        if (this.resourceVersion === undefined) return
        if (type === 'DELETED') this.table.remove(namespaceOf(object), nameOf(object))
        else if (type !== 'BOOKMARK') this.table.put(object)
        this.resourceVersion = stringAt(object, 'metadata', 'resourceVersion') || this.resourceVersion
      }
    } finally {
      clearTimeout(trust)
      this.stopped.signal.removeEventListener('abort', abandon)
      abandon()
    }
  }

  private async recover(thrown: unknown): Promise<void> {
    const { signal } = this.stopped
    const { kind } = this.table
    const status = statusOf(thrown)
    this.lastFailure = explainFailure(kind, thrown)
    this.scheduleExpiry()
    // An upgrade of a CustomResourceDefinition may have replaced the watched version. A listing tries the others.
    if (status === 404 && this.isKnown && this.resourceVersion !== undefined) {
      this.resourceVersion = undefined
      return
    }
    // 410: the server has forgotten that far back. 504: it has not got that far, as after a restore of etcd.
    if (status === 410 || status === 504) this.resourceVersion = undefined

    if (await failedAsAbsent(this.options.client, kind, thrown, { signal })) {
      this.forget()
      this.becomeKnown('absent')
    } else if (!this.isKnown || status === 403) {
      this.becomeUnknown()
    }
  }

  private scheduleExpiry(): void {
    if (!this.isKnown || this.stopped.signal.aborted) return
    this.expiry ??= setTimeout(() => this.becomeUnknown(), this.options.timing.graceMs)
  }

  private cancelExpiry(): void {
    clearTimeout(this.expiry)
    this.expiry = undefined
  }

  private forget(): void {
    // What a listing in progress has brought is current, and must stay for it to be whole.
    if (this.isListing) this.table.sweep()
    else this.table.clear()
    this.resourceVersion = undefined
  }

  private becomeKnown(state: 'synced' | 'absent'): void {
    this.table.markComplete()
    this.enter(state)
  }

  private becomeUnknown(): void {
    if (this.stopped.signal.aborted) return
    this.forget()
    this.table.markIncomplete(this.lastFailure)
    this.enter('unknown', this.lastFailure)
  }

  private enter(state: KindState, reason?: string): void {
    this.cancelExpiry()
    if (state === this.state && reason === this.reason) return
    this.state = state
    this.table.isAbsent = state === 'absent'
    this.reason = reason
    this.options.onChange(state, reason)
  }
}
