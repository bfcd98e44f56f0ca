import { setTimeout as sleep } from 'node:timers/promises'
import type { ViewFollower } from '../cluster/view-follower.js'
import type { ClusterView } from '../kube/cluster-view.js'
import { identityKey, type Identity } from '../kube/identity.js'
import type { Kind } from '../kube/kinds.js'
import { recordingView, type LookUp } from '../kube/look-ups.js'
import type { KubeObject } from '../kube/object.js'
import type { PolicySet } from '../policy/policy-set.js'
import { canBeBroken, isScalable, isTerminating } from './change-scope.js'
import { LookUpTable } from './look-up-table.js'
import { judgeStored } from './offline-admission.js'
import { Packer } from './packer.js'

// Reviews wait this long at most for the work in the background, which then rests as long.
const TURN_MS = 2

// A longer object is kept only if its rules look at the cluster. A ConfigMap may hold a megabyte.
const ALWAYS_KEPT_LENGTH = 16_384

/** A stored object, with what its rules looked up when it was last judged. */
export class Dependent {
  lookUps: readonly LookUp[] = []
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

/** Knows which stored objects depend on what, by judging each in the background and noting what its rules look up. */
export class Dependents implements ViewFollower {
  private readonly byIdentity = new Map<string, Dependent>()
  private readonly byLookUp = new LookUpTable<Dependent>()
  /** Those whose look-ups may have changed. The ones last noted still count meanwhile. */
  private readonly backlog = new Set<Dependent>()
  private readonly terminatingNamespaces = new Set<string>()
  private readonly packers = new Map<string, Packer>()
  private isStarted = false
  private work: Promise<void> | undefined

  constructor(
    private policies: PolicySet,
    private readonly kinds: readonly Kind[],
    private readonly view: ClusterView,
  ) {}

  /** How many objects wait to be judged. */
  get backlogSize(): number {
    return this.backlog.size
  }

  /** Begins, or begins again with other policies. Resolves once every object has been judged. */
  async start(policies: PolicySet): Promise<void> {
    this.policies = policies
    this.isStarted = true
    this.allOutdated()
    await this.work
  }

  /** Judges what waits, for as long as there is time. */
  catchUp(hasTime: () => boolean = () => true): void {
    for (const dependent of this.backlog) {
      this.backlog.delete(dependent)
      this.file(dependent, this.lookUpsOf(dependent.object))
      if (!hasTime()) return
    }
  }

  get(identity: Identity): Dependent | undefined {
    return this.byIdentity.get(identityKey(identity))
  }

  /** The objects whose rules made one of the look-ups. */
  on(lookUps: readonly LookUp[]): Dependent[] {
    return [...this.byLookUp.itemsOf(lookUps)].filter(({ identity }) => !this.isBeingDeleted(identity.namespace))
  }

  isBeingDeleted(namespace: string): boolean {
    return this.terminatingNamespaces.has(namespace)
  }

  stored(identity: Identity, object: KubeObject): boolean {
    const { kind, name } = identity
    const text = this.textToKeep(kind, object)
    if (text === undefined) {
      this.removed(identity)
      if (kind.id !== 'Namespace' || !isTerminating(object)) return false
      this.terminatingNamespaces.add(name)
      return true
    }
    const packer = this.packers.get(kind.id) ?? new Packer(text)
    this.packers.set(kind.id, packer)
    const dependent = this.get(identity) ?? new Dependent(identity, packer)
    this.byIdentity.set(identityKey(identity), dependent)
    if (dependent.replace(text)) this.enqueue([dependent])
    return true
  }

  removed(identity: Identity): void {
    if (identity.kind.id === 'Namespace') this.terminatingNamespaces.delete(identity.name)
    const dependent = this.get(identity)
    if (dependent === undefined) return
    this.file(dependent, [])
    this.backlog.delete(dependent)
    this.byIdentity.delete(identityKey(identity))
  }

  outdated(lookUps: readonly LookUp[]): void {
    // Each object of a listing would otherwise walk all that read its kind.
    if (this.backlog.size < this.byIdentity.size) this.enqueue(this.byLookUp.itemsOf(lookUps))
  }

  allOutdated(): void {
    this.enqueue(this.byIdentity.values())
  }

  private textToKeep(kind: Kind, object: KubeObject): string | undefined {
    if (!this.kinds.some(({ id }) => id === kind.id) || !canBeBroken(kind, object)) return undefined
    const text = JSON.stringify(object)
    return text.length <= ALWAYS_KEPT_LENGTH || isScalable(kind) || this.lookUpsOf(object).length > 0 ? text : undefined
  }

  /** Without exemptions, since one may expire. */
  private lookUpsOf(object: KubeObject): LookUp[] {
    const made = new Set<LookUp>()
    judgeStored(object, { ...this.policies, exemptions: [] }, recordingView(this.view, made), Date.now())
    return [...made]
  }

  private file(dependent: Dependent, lookUps: readonly LookUp[]): void {
    for (const lookUp of dependent.lookUps) this.byLookUp.delete(lookUp, dependent)
    for (const lookUp of lookUps) this.byLookUp.add(lookUp, dependent)
    dependent.lookUps = lookUps
  }

  private enqueue(dependents: Iterable<Dependent>): void {
    for (const dependent of dependents) this.backlog.add(dependent)
    if (this.isStarted && this.backlog.size > 0) this.work ??= this.workThroughBacklog()
  }

  private async workThroughBacklog(): Promise<void> {
    while (this.backlog.size > 0) {
      await sleep(TURN_MS, undefined, { ref: false })
      const end = performance.now() + TURN_MS
      this.catchUp(() => performance.now() < end)
    }
    this.work = undefined
  }
}
