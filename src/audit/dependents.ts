import type { FollowedView } from '../cluster/view-follower.js'
import type { ClusterView } from '../kube/cluster-view.js'
import type { Identity } from '../kube/identity.js'
import { hasKind, type Kind } from '../kube/kinds.js'
import type { LookUp } from '../kube/look-ups.js'
import { isTerminating, type KubeObject } from '../kube/object.js'
import type { PolicySet } from '../policy/policy-set.js'
import { canBeBroken } from './change-scope.js'
import { Ledger, type LedgerEntry } from './ledger.js'
import { judgeStored } from './offline-admission.js'
import { turnClock } from './turn-clock.js'

// A review waits this long at most for the judging in the background.
const TURN_MS = 2

/** Knows which stored objects a change may break. It judges them only to learn what their rules look up. */
export class Dependents extends Ledger {
  private readonly terminatingNamespaces = new Set<string>()

  constructor(
    private policies: PolicySet,
    private readonly kinds: readonly Kind[],
    followed: FollowedView,
  ) {
    super(followed, TURN_MS)
  }

  /** Begins, or begins again with other policies. Resolves once every object has been judged. */
  start(policies: PolicySet): Promise<void> {
    this.policies = policies
    return this.judgeAll()
  }

  /** The objects whose rules made one of the look-ups. */
  on(lookUps: readonly LookUp[]): LedgerEntry[] {
    return [...this.askersOf(lookUps)].filter(({ identity }) => !this.isBeingDeleted(identity.namespace))
  }

  isBeingDeleted(namespace: string): boolean {
    return this.terminatingNamespaces.has(namespace)
  }

  override stored(identity: Identity, object: KubeObject): boolean {
    const isKept = super.stored(identity, object)
    if (identity.kind.id !== 'Namespace') return isKept
    if (isTerminating(object)) this.terminatingNamespaces.add(identity.name)
    else this.terminatingNamespaces.delete(identity.name)
    return true
  }

  override removed(identity: Identity): void {
    super.removed(identity)
    if (identity.kind.id === 'Namespace') this.terminatingNamespaces.delete(identity.name)
  }

  kindChanged(): void {
    this.allOutdated()
  }

  protected wants(kind: Kind, object: KubeObject): boolean {
    return hasKind(this.kinds, kind) && canBeBroken(kind, object)
  }

  /** Without exemptions, since one may expire. */
  protected judge(_identity: Identity, object: KubeObject, view: ClusterView): void {
    judgeStored(object, { ...this.policies, exemptions: [] }, view, Date.now(), turnClock())
  }
}
