import { setTimeout as sleep } from 'node:timers/promises'
import type { FollowedView, ViewFollower } from '../cluster/view-follower.js'
import type { ClusterView } from '../kube/cluster-view.js'
import { identityKey, type Identity } from '../kube/identity.js'
import type { Kind } from '../kube/kinds.js'
import { recordingView, type LookUp } from '../kube/look-ups.js'
import type { KubeObject } from '../kube/object.js'
import { podPath } from '../kube/pod-spec.js'
import { LookUpTable } from './look-up-table.js'
import { Packer } from './packer.js'

// Between two turns of judging, the process has this long for everything else.
const REST_MS = 2

// A longer object is kept only if it is a workload or its rules look at the cluster. A ConfigMap may hold a megabyte.
const ALWAYS_KEPT_LENGTH = 16_384

/** A stored object, with what its rules looked up when it was last judged. */
export class LedgerEntry {
  lookUps: readonly LookUp[] = []
  /** It is kept only while its rules look something up. */
  isBulky = false
  private packed = ''

  constructor(
    readonly identity: Identity,
    private readonly packer: Packer,
  ) {}

  get object(): KubeObject {
    return this.packer.unpack(this.packed)
  }

  /** False if it held the same already. */
  replace(json: string): boolean {
    const previous = this.packed
    this.packed = this.packer.pack(json)
    return this.packed !== previous
  }
}

/** Judges stored objects in the background, and each again when it changes or something that it looked up does. */
export abstract class Ledger implements ViewFollower {
  private readonly byIdentity = new Map<string, LedgerEntry>()
  private readonly byLookUp = new LookUpTable<LedgerEntry>()
  /** Those whose look-ups may have changed. The ones last noted still count meanwhile. */
  private readonly backlog = new Set<LedgerEntry>()
  private readonly packers = new Map<string, Packer>()
  private isStarted = false
  private work: Promise<void> | undefined

  /** `turnMs` is how long other work may be kept waiting. */
  constructor(
    private readonly followed: FollowedView,
    private readonly turnMs: number,
  ) {}

  /** How many objects wait to be judged. */
  get backlogSize(): number {
    return this.backlog.size
  }

  /** Judges what waits, for as long as there is time. */
  catchUp(hasTime: () => boolean = () => true): void {
    for (const entry of this.backlog) {
      this.backlog.delete(entry)
      this.file(entry, this.lookUpsOf(entry.identity, entry.object))
      if (entry.isBulky && entry.lookUps.length === 0) this.forget(entry.identity)
      if (!hasTime()) return
    }
  }

  get(identity: Identity): LedgerEntry | undefined {
    return this.byIdentity.get(identityKey(identity))
  }

  stored(identity: Identity, object: KubeObject): boolean {
    const { kind } = identity
    if (!this.wants(kind, object)) {
      this.forget(identity)
      return false
    }
    const json = JSON.stringify(object)
    const isBulky = json.length > ALWAYS_KEPT_LENGTH && podPath(kind) === undefined
    // Before the start nothing is judged in the background, and a whole listing would pile up.
    if (isBulky && !this.isStarted && this.lookUpsOf(identity, object).length === 0) {
      this.forget(identity)
      return true
    }
    const packer = this.packers.get(kind.id) ?? new Packer(json)
    this.packers.set(kind.id, packer)
    const entry = this.get(identity) ?? new LedgerEntry(identity, packer)
    this.byIdentity.set(identityKey(identity), entry)
    entry.isBulky = isBulky
    if (entry.replace(json)) this.enqueue([entry])
    return true
  }

  removed(identity: Identity): void {
    this.forget(identity)
  }

  outdated(lookUps: readonly LookUp[]): void {
    // Each object of a listing would otherwise walk all that read its kind.
    if (this.backlog.size < this.byIdentity.size) this.enqueue(this.askersOf(lookUps))
  }

  abstract kindChanged(kind: Kind, reason: string | undefined): void

  protected abstract wants(kind: Kind, object: KubeObject): boolean

  /** All that it reads of the cluster must come from this view. */
  protected abstract judge(identity: Identity, object: KubeObject, view: ClusterView): void

  /** Begins, or begins again. Resolves once every object has been judged. */
  protected async judgeAll(): Promise<void> {
    this.isStarted = true
    this.allOutdated()
    await this.work
  }

  protected allOutdated(): void {
    this.enqueue(this.byIdentity.values())
  }

  protected askersOf(lookUps: readonly LookUp[]): Set<LedgerEntry> {
    return this.byLookUp.itemsOf(lookUps)
  }

  private forget(identity: Identity): void {
    const entry = this.get(identity)
    if (entry === undefined) return
    this.file(entry, [])
    this.backlog.delete(entry)
    this.byIdentity.delete(identityKey(identity))
  }

  private lookUpsOf(identity: Identity, object: KubeObject): LookUp[] {
    const made = new Set<LookUp>()
    try {
      this.judge(identity, object, recordingView(this.followed.view, made))
    } catch (thrown) {
      this.followed.onFailure(identity, thrown)
    }
    return [...made]
  }

  private file(entry: LedgerEntry, lookUps: readonly LookUp[]): void {
    for (const lookUp of entry.lookUps) this.byLookUp.delete(lookUp, entry)
    for (const lookUp of lookUps) this.byLookUp.add(lookUp, entry)
    entry.lookUps = lookUps
  }

  private enqueue(entries: Iterable<LedgerEntry>): void {
    for (const entry of entries) this.backlog.add(entry)
    if (this.isStarted && this.backlog.size > 0) this.work ??= this.workThroughBacklog()
  }

  private async workThroughBacklog(): Promise<void> {
    while (this.backlog.size > 0) {
      await sleep(REST_MS, undefined, { ref: false })
      const end = performance.now() + this.turnMs
      this.catchUp(() => performance.now() < end)
    }
    this.work = undefined
  }
}
