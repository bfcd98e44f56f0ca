import type { Unread } from '../api/unread.js'
import type { Encounter } from '../engine/finding.js'
import { kindId, splitApiVersion, type Kind } from '../kube/kinds.js'
import type { PolicySet } from '../policy/policy-set.js'
import type { Reference } from './ownership.js'

/** The kinds that an audit should be able to read, and cannot. */
export class UnreadKinds {
  private readonly reasons = new Map<string, Unread>()

  /** All are unread until they are first listed. Any other kind, such as withheld Secrets, never counts. */
  constructor(
    private readonly policies: PolicySet,
    private readonly expected: readonly Kind[],
  ) {
    for (const kind of expected) this.set(kind, 'they have not been listed yet')
  }

  /** Without a reason, the kind can be read. */
  set(kind: Kind, reason: string | undefined): void {
    if (reason === undefined) this.reasons.delete(kind.id)
    else if (this.expected.some(({ id }) => id === kind.id)) this.reasons.set(kind.id, { what: kind.kind, reason })
  }

  all(): Unread[] {
    return [...this.reasons.values()]
  }

  has(kind: Pick<Kind, 'id'>): boolean {
    return this.reasons.has(kind.id)
  }

  /** Whether a rule looks up such a kind, so that its silence proves nothing. */
  blinds({ policy, rule }: Pick<Encounter, 'policy' | 'rule'>): boolean {
    if (this.reasons.size === 0) return false
    const rules = this.policies.policies.find(({ name }) => name === policy)?.rules ?? []
    return rules.some((one) => one.name === rule && one.clusterKinds().some((kind) => this.has(kind)))
  }

  /** Whether a finding that an earlier run published may still hold, although this one does not have it. */
  leavesOpen(subject: Pick<Reference, 'apiVersion' | 'kind'>, finding: Pick<Encounter, 'policy' | 'rule'>): boolean {
    return this.has({ id: kindId(splitApiVersion(subject.apiVersion).group, subject.kind) }) || this.blinds(finding)
  }
}
