import { isDeepStrictEqual } from 'node:util'
import type { FollowedView } from '../cluster/view-follower.js'
import type { Encounter } from '../engine/finding.js'
import type { ClusterView } from '../kube/cluster-view.js'
import type { FieldPath } from '../kube/field-path.js'
import { compareText, identityKey, type Identity } from '../kube/identity.js'
import { builtInKind, hasKind, splitApiVersion, type Kind } from '../kube/kinds.js'
import { objectLookUp } from '../kube/look-ups.js'
import { objectAt, type JsonObject, type KubeObject } from '../kube/object.js'
import { podPath } from '../kube/pod-spec.js'
import type { PolicySet } from '../policy/policy-set.js'
import { judgeAgain } from './judge-again.js'
import { Ledger } from './ledger.js'
import { ownerLabels, ownerOf, referenceKey, referenceTo, type Reference } from './ownership.js'
import { RollUp, type Results, type ScannedObject, type StoredFinding, type Subject } from './roll-up.js'
import type { UnreadKinds } from './unread-kinds.js'

const NAMESPACE = builtInKind('Namespace')

// Nothing urgent waits in an audit's process, so judging may have most of its time.
const TURN_MS = 20

// A Pod, its ReplicaSet or Job, and their Deployment or CronJob. Owners may also name each other in a circle.
const MAX_OWNERS = 2

export interface AuditSettings {
  readonly policies: PolicySet
  /** Owners before what they make. */
  readonly kinds: readonly Kind[]
  readonly ownerLabels: readonly string[]
  readonly unguardedNamespaces: readonly string[]
}

/** What was found in one object. Most have nothing, and so no record. */
interface AuditRecord extends Results {
  readonly identity: Identity
  /** The object itself, or the workload that made it. */
  readonly subject: Subject
  readonly templatePath: FieldPath | undefined
  readonly isOwned: boolean
}

/** Keeps what a scan would find current. */
export class StandingAudit extends Ledger {
  private readonly records = new Map<string, AuditRecord>()
  /** The keys of `records`, by the key of their subject. */
  private readonly members = new Map<string, Set<string>>()
  /** The records of objects that have left the view, which they also do when their kind cannot be read. */
  private readonly missing = new Set<string>()
  private readonly changedSubjects = new Set<string>()
  private readonly current = new Map<string, ScannedObject>()
  private readonly namespaceLabels = new Map<string, JsonObject>()
  private readonly missingNamespaces = new Set<string>()
  private readonly unowned = new Set<string>()
  private nextExpiry: number

  constructor(
    readonly settings: AuditSettings,
    readonly unread: UnreadKinds,
    followed: FollowedView,
  ) {
    super(followed, TURN_MS)
    this.nextExpiry = this.expiryAfter(Date.now())
  }

  /** Whether the labels that objects take from their namespaces may be missing. */
  get lacksNamespaces(): boolean {
    return this.unread.has(NAMESPACE)
  }

  /** How many objects are judged, not counting what a workload made. */
  get objectCount(): number {
    return this.unowned.size
  }

  /** Resolves once every object has been judged. */
  start(): Promise<void> {
    return this.judgeAll()
  }

  /** The objects that have a finding, a skip or an error, the last to change first. One that is unchanged is the same object. */
  results(): ScannedObject[] {
    return [...this.current.values()].reverse()
  }

  /** Brings `results` up to date, and tells whether there is something new to publish. */
  refresh(now: number): boolean {
    if (now >= this.nextExpiry) {
      this.nextExpiry = this.expiryAfter(now)
      this.allOutdated()
    }
    this.forgetMissingNamespaces()
    let hasChanged = this.backlogSize === 0 && this.unread.settle()
    for (const key of this.changedSubjects) {
      const result = this.rollUp(key)
      this.changedSubjects.delete(key)
      if (isDeepStrictEqual(result, this.current.get(key))) continue
      hasChanged = true
      this.current.delete(key)
      if (result !== undefined) this.current.set(key, result)
    }
    return hasChanged
  }

  override stored(identity: Identity, object: KubeObject): boolean {
    const { kind, name } = identity
    const key = identityKey(identity)
    if (kind.id === NAMESPACE.id) {
      this.namespaceLabels.set(name, objectAt(object, 'metadata', 'labels'))
      this.missingNamespaces.delete(name)
    }
    if (this.wants(kind) && ownerOf(kind, object) === undefined) this.unowned.add(key)
    else this.unowned.delete(key)
    if (this.missing.delete(key)) this.touch(key)
    this.announce(identity)
    return super.stored(identity, object) || kind.id === NAMESPACE.id
  }

  override removed(identity: Identity): void {
    const key = identityKey(identity)
    super.removed(identity)
    this.unowned.delete(key)
    if (this.records.has(key)) this.missing.add(key)
    this.touch(key)
    this.announce(identity)
    if (identity.kind.id === NAMESPACE.id) this.missingNamespaces.add(identity.name)
  }

  kindChanged(kind: Kind, reason: string | undefined): void {
    this.unread.set(kind, reason)
    for (const key of this.members.keys()) this.changedSubjects.add(key)
    this.allOutdated()
  }

  protected wants(kind: Kind): boolean {
    return hasKind(this.settings.kinds, kind)
  }

  protected judge(identity: Identity, object: KubeObject, view: ClusterView): void {
    const { kind } = identity
    const owner = ownerOf(kind, object)
    const parentage = { isOwned: owner !== undefined, isOwnerJudged: this.workload(owner, view) !== undefined }
    const {
      findings = [],
      skipped = [],
      errors = [],
    } = judgeAgain(kind, object, parentage, { ...this.settings, view, now: Date.now() }) ?? {}
    const key = identityKey(identity)
    const unconfirmed = this.unconfirmed(this.records.get(key), findings)
    const results = { findings: [...findings, ...unconfirmed], skipped, errors }
    if (results.findings.length + skipped.length + errors.length === 0) this.record(key, undefined)
    else this.record(key, { identity, isOwned: parentage.isOwned, ...this.rootOf(kind, object, view), ...results })
  }

  /** Earlier findings that may be missing only because their rule cannot see the whole cluster. */
  private unconfirmed(earlier: AuditRecord | undefined, found: readonly StoredFinding[]): StoredFinding[] {
    const isFound = (old: Encounter & StoredFinding): boolean =>
      found.some(({ policy, rule, field }) => policy === old.policy && rule === old.rule && field === old.field)
    const kept = earlier?.findings.filter((old) => this.unread.blinds(old) && !isFound(old)) ?? []
    return kept.map((old) => ({ ...old, stale: true }))
  }

  private rootOf(kind: Kind, object: KubeObject, view: ClusterView): Pick<AuditRecord, 'subject' | 'templatePath'> {
    let top = { kind, object }
    let unreadOwner: Reference | undefined
    for (let step = 0; step < MAX_OWNERS && unreadOwner === undefined; step++) {
      const owner = ownerOf(top.kind, top.object)
      if (owner === undefined) break
      const workload = this.workload(owner, view)
      if (workload === undefined) unreadOwner = owner
      else top = workload
    }
    const reference = unreadOwner ?? referenceTo(top.kind, top.object)
    // Asked only so that a change to the Namespace has this object judged again.
    view.get(NAMESPACE, '', reference.namespace)
    const labels = ownerLabels(this.settings.ownerLabels, top.object, this.namespaceLabels.get(reference.namespace))
    return { subject: { ...reference, labels }, templatePath: unreadOwner ? undefined : podPath(top.kind) }
  }

  private workload(owner: Reference | undefined, view: ClusterView): { kind: Kind; object: KubeObject } | undefined {
    const kind = owner && this.settings.policies.kinds.find(splitApiVersion(owner.apiVersion).group, owner.kind)
    if (owner === undefined || kind === undefined || podPath(kind) === undefined) return undefined
    // As above. The view itself may keep no such object.
    view.get(kind, owner.namespace, owner.name)
    const object = this.get({ ...owner, kind })?.object
    return object && { kind, object }
  }

  /** The view tells only of objects that it keeps whole, and others are asked for as owners and namespaces. */
  private announce({ kind, namespace, name }: Identity): void {
    this.outdated([objectLookUp(kind, namespace, name)])
  }

  private forgetMissingNamespaces(): void {
    for (const name of this.lacksNamespaces ? [] : this.missingNamespaces) {
      this.missingNamespaces.delete(name)
      this.namespaceLabels.delete(name)
      this.announce({ kind: NAMESPACE, namespace: '', name })
    }
  }

  private record(key: string, record: AuditRecord | undefined): void {
    const earlier = this.records.get(key)
    if (isDeepStrictEqual(earlier, record)) return
    this.touch(key)
    if (earlier !== undefined) this.members.get(referenceKey(earlier.subject))?.delete(key)
    if (record === undefined) {
      this.records.delete(key)
      return
    }
    const subjectKey = referenceKey(record.subject)
    this.members.set(subjectKey, (this.members.get(subjectKey) ?? new Set<string>()).add(key))
    this.records.set(key, record)
    this.touch(key)
  }

  private touch(key: string): void {
    const record = this.records.get(key)
    if (record !== undefined) this.changedSubjects.add(referenceKey(record.subject))
  }

  private rollUp(subjectKey: string): ScannedObject | undefined {
    const records: AuditRecord[] = []
    for (const key of this.members.get(subjectKey) ?? []) {
      const record = this.records.get(key) as AuditRecord
      const { identity, findings } = record
      if (this.unread.has(identity.kind)) {
        records.push({ ...record, findings: findings.map((finding) => ({ ...finding, stale: true })) })
      } else if (this.missing.delete(key)) this.record(key, undefined)
      else records.push(record)
    }
    const rank = ({ identity }: AuditRecord): number =>
      this.settings.kinds.findIndex(({ id }) => id === identity.kind.id)
    const [first] = records.sort((a, b) => rank(a) - rank(b) || compareText(a.identity.name, b.identity.name))
    if (first === undefined) {
      this.members.delete(subjectKey)
      return undefined
    }
    const rollUp = new RollUp(first.subject, first.templatePath)
    for (const record of records)
      rollUp.add(record.identity.kind, record, record.isOwned ? record.identity.name : undefined)
    return rollUp.result()
  }

  private expiryAfter(now: number): number {
    return Math.min(
      ...this.settings.policies.exemptions.map(({ expires = Infinity }) => (expires > now ? expires : Infinity)),
    )
  }
}
