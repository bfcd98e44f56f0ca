import { createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, statusOf, type ApiClient } from '../api/api-client.js'
import { collectionPath } from '../api/listing.js'
import type { ClusterLog } from '../cluster/cluster-source.js'
import { KindTable } from '../cluster/kind-table.js'
import { KindWatch } from '../cluster/kind-watch.js'
import type { ViewFollower } from '../cluster/view-follower.js'
import { TIMING } from '../cluster/watch-timing.js'
import { compareText, identityKey, identityOf, type Identity } from '../kube/identity.js'
import type { Kind } from '../kube/kinds.js'
import { isJsonObject, nameOf, namespaceOf, objectAt, stringAt, type Json, type KubeObject } from '../kube/object.js'
import { Packer } from './packer.js'
import type { ScannedObject } from './roll-up.js'
import type { UnreadKinds } from './unread-kinds.js'

// The rate of the controller manager's own client, with its burst: enough for a wave of findings, and no flood.
const WRITES_PER_ROUND = 50
const ROUND_MS = 1000

// After an outage, the other kinds come back within this. Writing sooner would mark all stale, and then undo that.
const RECOVERY_MS = 10_000

// A refusal, as by a quota or for want of a right, rarely ends sooner.
const RETRY_MS = 20_000

/** How findings are written as objects of one kind. */
export interface Publication {
  readonly kind: Kind
  /** Beyond this many, no more are created. */
  readonly maxObjects: number
  objectsFor(source: ScannedObject): KubeObject[]
  /** The part that decides whether an object must be written again. */
  contentOf(object: KubeObject): Json
  /** When an unchanged object must be written again all the same, in milliseconds since the epoch. */
  renewalOf(stored: KubeObject): number
  /** What the cluster should hold, given what the findings ask for and what it has. */
  revise(wanted: KubeObject | undefined, stored: KubeObject | undefined, unread: UnreadKinds): KubeObject | undefined
}

export interface PublisherOptions {
  readonly client: ApiClient
  /** Selects the objects that this audit wrote. It never sees another, and so never changes one. */
  readonly labelSelector: string
  readonly log: ClusterLog
  readonly onWrite: (kind: Kind, result: 'success' | 'failure') => void
}

/** What the findings of a moment ask for. */
export interface Findings {
  /** The most urgent first. */
  readonly objects: readonly ScannedObject[]
  readonly unread: UnreadKinds
}

interface Stored {
  readonly digest: string
  readonly renewal: number
  readonly packed: string
}

interface Task {
  readonly key: string
  readonly wanted: () => KubeObject | undefined
}

/** Keeps the cluster's objects of one kind equal to the findings. It starts from what is there, so a restart writes nothing. */
export class Publisher implements ViewFollower {
  private readonly storedByKey = new Map<string, Stored>()
  private readonly digestsBySource = new WeakMap<ScannedObject, readonly (readonly [key: string, digest: string])[]>()
  private readonly retryTimes = new Map<string, number>()
  private readonly table: KindTable
  private readonly watch: KindWatch
  private readonly stopped = new AbortController()
  private packer: Packer | undefined
  private findings: Findings | undefined
  /** Until then, only a change to the findings or to the stored objects can bring work. */
  private idleUntil = 0
  private wasFull = false
  private wasUnknown = false
  private recoversUntil = 0

  constructor(
    private readonly publication: Publication,
    private readonly options: PublisherOptions,
  ) {
    const { client, labelSelector, log } = options
    const kind = publication.kind.id
    const onIndexFailure = ({ message }: { message: string }): void =>
      log.error({ kind, message }, 'an object was left out')
    this.table = new KindTable(publication.kind, { whole: false, indexes: [], onIndexFailure, follower: this })
    this.watch = new KindWatch(this.table, {
      client,
      labelSelector,
      timing: TIMING,
      share: (object) => object,
      onChange: (state, reason) => {
        if (this.wasUnknown) this.recoversUntil = Date.now() + RECOVERY_MS
        this.wasUnknown = state === 'unknown'
        if (state === 'unknown') log.warn({ kind, reason }, 'findings cannot be published as this kind')
        else log.info({ kind }, state === 'absent' ? 'a kind for findings is not installed' : 'findings are published')
      },
    })
    void this.run()
  }

  publish(findings: Findings): void {
    this.findings = findings
    this.idleUntil = 0
  }

  stop(): void {
    this.stopped.abort()
    this.watch.stop()
  }

  stored(identity: Identity, object: KubeObject): boolean {
    const json = JSON.stringify(object)
    const packed = (this.packer ??= new Packer(json)).pack(json)
    this.storedByKey.set(identityKey(identity), {
      digest: this.digestOf(object),
      renewal: this.publication.renewalOf(object),
      packed,
    })
    return true
  }

  removed(identity: Identity): void {
    this.storedByKey.delete(identityKey(identity))
  }

  outdated(): void {
    this.idleUntil = 0
  }

  kindChanged(): void {
    this.idleUntil = 0
  }

  private async run(): Promise<void> {
    const { signal } = this.stopped
    while (!signal.aborted) {
      const rest = sleep(ROUND_MS, undefined, { signal }).catch(() => undefined)
      if (this.findings !== undefined && Date.now() >= this.idleUntil) await this.round(this.findings)
      await rest
    }
  }

  private async round({ objects, unread }: Findings): Promise<void> {
    if (this.watch.state === 'unknown' && objects.some((source) => this.digestsOf(source).length > 0)) {
      // Nothing is written without knowing what is there, and that must not pass for having nothing to write.
      this.options.onWrite(this.publication.kind, 'failure')
      this.idleUntil = Date.now() + RETRY_MS
    }
    if (this.watch.state !== 'synced' || Date.now() < this.recoversUntil) return
    let writes = 0
    let withheld = 0
    for (const { key, wanted } of this.plan(objects)) {
      const held = this.storedByKey.get(key)
      if (held === undefined && this.storedByKey.size >= this.publication.maxObjects) {
        withheld++
        continue
      }
      const stored = held && this.packer?.unpack(held.packed)
      const revised = this.publication.revise(wanted(), stored, unread)
      if (revised === stored || (revised && held?.digest === this.digestOf(revised) && held.renewal > Date.now()))
        continue
      await this.write(key, revised, stored)
      if (++writes === WRITES_PER_ROUND || !this.watch.isKnown) return
    }
    if (withheld > 0 && !this.wasFull) {
      const { kind, maxObjects } = this.publication
      this.options.log.warn(
        { kind: kind.id, limit: maxObjects, withheld },
        'too many findings to publish them all as this kind',
      )
    }
    this.wasFull = withheld > 0
  }

  /** What is mended goes first, and what only needs renewing last. */
  private plan(objects: readonly ScannedObject[]): Task[] {
    const now = Date.now()
    const unwanted = new Set(this.storedByKey.keys())
    const [changed, expiring]: [Task[], Task[]] = [[], []]
    this.idleUntil = Infinity
    for (const source of objects) {
      for (const [position, [key, digest]] of this.digestsOf(source).entries()) {
        const held = this.storedByKey.get(key)
        const task = { key, wanted: () => this.publication.objectsFor(source)[position] }
        unwanted.delete(key)
        if (held?.digest !== digest) changed.push(task)
        else if (held.renewal <= now) expiring.push(task)
      }
    }
    for (const { renewal } of this.storedByKey.values())
      if (renewal > now) this.idleUntil = Math.min(this.idleUntil, renewal)
    for (const [key, time] of this.retryTimes) {
      if (time <= now) this.retryTimes.delete(key)
      else this.idleUntil = Math.min(this.idleUntil, time)
    }
    const mended = [...unwanted].map((key) => ({ key, wanted: () => undefined }))
    return [...mended, ...changed, ...expiring].filter(({ key }) => !this.retryTimes.has(key))
  }

  private async write(key: string, revised: KubeObject | undefined, stored: KubeObject | undefined): Promise<void> {
    const { kind } = this.publication
    const subject = revised ?? stored ?? {}
    const [namespace, name] = [namespaceOf(subject), nameOf(subject)]
    this.idleUntil = 0
    try {
      const answer = await this.send(revised, stored)
      if (revised === undefined) this.table.remove(namespace, name)
      else this.table.put(answer)
      // Otherwise an object that the server alters would be written without end.
      if (revised && this.digestOf(answer) !== this.digestOf(revised))
        throw new Error('it was stored with other content')
      this.options.onWrite(kind, 'success')
    } catch (thrown) {
      // The watch is about to tell what became of it.
      if (stored !== undefined && [404, 409].includes(statusOf(thrown) ?? 0)) return
      if (this.stopped.signal.aborted) return
      const isFirst = this.retryTimes.size === 0
      this.retryTimes.set(key, Date.now() + RETRY_MS)
      // Faults come and go while a namespace is emptied, and nothing can be created in it.
      if (messageOf(thrown).includes('because it is being terminated')) return
      this.options.onWrite(kind, 'failure')
      // One line stands for a wave of refusals.
      if (isFirst)
        this.options.log.warn(
          { kind: kind.id, namespace, name, reason: messageOf(thrown) },
          'a finding could not be published',
        )
    }
  }

  /** With preconditions, so that an object that somebody has replaced meanwhile is left alone. */
  private send(revised: KubeObject | undefined, stored: KubeObject | undefined): Promise<KubeObject> {
    const { client } = this.options
    const { signal } = this.stopped
    const collection = collectionPath(this.publication.kind, namespaceOf(revised ?? stored ?? {}))
    if (stored === undefined) return client.call('POST', collection, { body: revised, signal })
    const path = `${collection}/${encodeURIComponent(nameOf(stored))}`
    const preconditions = {
      uid: stringAt(stored, 'metadata', 'uid'),
      resourceVersion: stringAt(stored, 'metadata', 'resourceVersion'),
    }
    if (revised === undefined) return client.call('DELETE', path, { body: { preconditions }, signal })
    const metadata = { ...objectAt(revised, 'metadata'), ...preconditions }
    return client.call('PUT', path, { body: { ...revised, metadata }, signal })
  }

  private digestsOf(source: ScannedObject): readonly (readonly [string, string])[] {
    const { kind } = this.publication
    const digests =
      this.digestsBySource.get(source) ??
      this.publication
        .objectsFor(source)
        .map((object) => [identityKey(identityOf({ kind, object })), this.digestOf(object)] as const)
    this.digestsBySource.set(source, digests)
    return digests
  }

  /** The API server returns keys in an order of its own. */
  private digestOf(object: KubeObject): string {
    const sorted = (_key: string, value: Json): Json =>
      isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value
    return createHash('sha256')
      .update(JSON.stringify(this.publication.contentOf(object), sorted))
      .digest('base64')
  }
}
