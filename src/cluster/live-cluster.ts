import { EventEmitter, once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { Unknown } from '../cel/values.js'
import type { ClusterView } from '../kube/cluster-view.js'
import type { Kind } from '../kube/kinds.js'
import { nameOf, namespaceOf, stringAt, type KubeObject } from '../kube/object.js'
import { SilenceError, type ApiClient } from '../api/api-client.js'
import type { ClusterLog, ClusterReader, ClusterSource, KindStatus } from './cluster-source.js'
import { IndexFailureLog } from './index-failure-log.js'
import { KindWatch, type KindState } from './kind-watch.js'
import { ClusterStore, readableKinds, type ReadLimits } from './store.js'
import type { StoreNeeds } from './view-follower.js'
import { TIMING, type Timing } from './watch-timing.js'

export interface LiveClusterOptions extends ReadLimits {
  readonly log: ClusterLog
  readonly timing?: Timing
}

/** The store for one set of needs, and the watches that fill it, by kind. */
interface Generation {
  readonly needs: StoreNeeds
  readonly store: ClusterStore
  readonly watches: ReadonlyMap<string, KindWatch>
}

/** A view that follows a cluster until it is stopped. */
export class LiveCluster implements ClusterSource {
  readonly synced: Promise<void>
  private readonly timing: Timing
  private readonly failures: IndexFailureLog
  private readonly changes = new EventEmitter()
  private readonly stopped = new AbortController()
  private readonly running = new Set<Generation>()
  private current: Generation
  private version: string | undefined
  private wasVersionAsked = false
  private lastHandover: Promise<unknown> = Promise.resolve()

  constructor(
    readonly client: ApiClient,
    needs: StoreNeeds,
    private readonly options: LiveClusterOptions,
  ) {
    this.timing = options.timing ?? TIMING
    this.failures = new IndexFailureLog(options.log)
    this.version = options.version
    this.current = this.startGeneration(needs)
    this.synced = this.until(
      () => this.wasVersionAsked && [...this.current.watches.values()].every(({ state }) => state !== 'starting'),
    )
    void this.beat()
  }

  get view(): ClusterView {
    return this.current.store
  }

  status(): KindStatus[] {
    return [...this.current.watches].map(([kind, watch]) => ({
      kind,
      synced: watch.isKnown,
      objects: watch.table.size,
    }))
  }

  indexFailures(): ReadonlyMap<string, number> {
    return this.failures.counts
  }

  reconfigure({ needs }: ClusterReader): Promise<ClusterView> {
    const handover = this.lastHandover.then(() => this.handOver(needs))
    this.lastHandover = handover
    return handover
  }

  stop(): void {
    this.stopped.abort()
    for (const generation of this.running) this.stopGeneration(generation)
    this.client.close()
    this.changes.emit('change')
  }

  // New indexes need objects that were never kept, so everything is listed again beside the old view.
  private async handOver(needs: StoreNeeds): Promise<ClusterView> {
    if (this.stopped.signal.aborted || areSame(needs, this.current.needs)) return this.view
    const old = this.current
    const next = this.startGeneration(needs)
    const isNoWorse = ([kind, watch]: [string, KindWatch]): boolean =>
      watch.isKnown || (watch.state === 'unknown' && old.watches.get(kind)?.isKnown !== true)
    await this.until(() => [...next.watches].every(isNoWorse), AbortSignal.timeout(this.timing.handoverMs))
    this.current = next
    this.stopGeneration(old)
    this.changes.emit('change')
    return next.store
  }

  private startGeneration(needs: StoreNeeds): Generation {
    const store = new ClusterStore(needs, this.failures.record)
    if (this.version !== undefined) store.setVersion(this.version)
    const watches = readableKinds(store, needs, this.options).map((kind): [string, KindWatch] => [
      kind.id,
      new KindWatch(store.table(kind), {
        client: this.client,
        timing: this.timing,
        share: (object) => this.heldCopy(kind, object) ?? object,
        onChange: (state, reason) => this.announce(kind, state, reason),
      }),
    ])
    const generation = { needs, store, watches: new Map(watches) }
    this.running.add(generation)
    return generation
  }

  private stopGeneration(generation: Generation): void {
    for (const watch of generation.watches.values()) watch.stop()
    this.running.delete(generation)
  }

  // Keeps a reload from holding two copies of the cluster.
  private heldCopy(kind: Kind, object: KubeObject): KubeObject | undefined {
    const held = this.current.store.get(kind, namespaceOf(object), nameOf(object))
    if (held === undefined || held instanceof Unknown) return undefined
    return revisionOf(held) === revisionOf(object) ? held : undefined
  }

  private announce(kind: Kind, state: KindState, reason: string | undefined): void {
    const { log } = this.options
    if (state === 'unknown') log.warn({ kind: kind.id, reason }, 'a kind is unknown, so rules that need it are skipped')
    else log.info({ kind: kind.id }, state === 'absent' ? 'a kind is not installed' : 'a kind is in sync')
    this.changes.emit('change')
  }

  private async until(isMet: () => boolean, signal?: AbortSignal): Promise<void> {
    while (!isMet() && !this.stopped.signal.aborted && signal?.aborted !== true) {
      await once(this.changes, 'change', { signal }).catch(() => undefined)
    }
  }

  private async askVersion(): Promise<void> {
    const options = { signal: this.stopped.signal, timeoutMs: this.timing.heartbeatMs }
    const answer = await this.client.call('GET', '/version', options)
    this.version = this.options.version ?? stringAt(answer, 'gitVersion')
    for (const { store } of this.running) store.setVersion(this.version)
  }

  // Follows upgrades, and finds out when the path to the server has gone silent.
  private async beat(): Promise<void> {
    const { signal } = this.stopped
    const { heartbeatMs } = this.timing
    let silence: SilenceError | undefined
    while (!signal.aborted) {
      const failure = await this.askVersion().catch((thrown: unknown) => thrown)
      // Any other failure reaches the watches by itself. After a silence they are dropped once more, since those that
      // connected during it may never hear anything.
      const latest = failure instanceof SilenceError ? failure : undefined
      const cause = latest ?? silence
      if (cause !== undefined) this.client.disconnect(cause)
      silence = latest
      this.wasVersionAsked = true
      this.changes.emit('change')
      await sleep(heartbeatMs, undefined, { signal }).catch(() => undefined)
    }
  }
}

function areSame(a: StoreNeeds, b: StoreNeeds): boolean {
  const outline = ({ kinds, wholeKinds, indexes, indexDigest, follower }: StoreNeeds): string =>
    JSON.stringify([kinds, wholeKinds, indexes.map(({ name }) => name), indexDigest, follower?.kinds])
  return a.indexDigest !== undefined && outline(a) === outline(b)
}

function revisionOf(object: KubeObject): string {
  const metadata = (key: string): string => stringAt(object, 'metadata', key)
  return `${stringAt(object, 'apiVersion')} ${metadata('uid')} ${metadata('resourceVersion')}`
}
