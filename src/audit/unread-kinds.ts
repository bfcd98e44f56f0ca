import type { Unread } from '../api/unread.js'
import type { Encounter } from '../engine/finding.js'
import { hasKind, kindId, splitApiVersion, type Kind } from '../kube/kinds.js'
import type { PolicySet } from '../policy/policy-set.js'
import type { Reference } from './ownership.js'

type RuleOfFinding = Pick<Encounter, 'policy' | 'rule'>

/** The kinds that an audit should be able to read, and cannot. */
export class UnreadKinds {
  private readonly reasons = new Map<string, Unread>()
  /** The unread kinds, and those that can be read again but whose findings are still being worked out. */
  private readonly unsettled = new Set<string>()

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
    else if (hasKind(this.expected, kind)) {
      this.reasons.set(kind.id, { what: kind.kind, reason })
      this.unsettled.add(kind.id)
    }
  }

  /** Says that every object has been judged with what can be read now. True if that settles a kind. */
  settle(): boolean {
    const settled = [...this.unsettled].filter((id) => !this.reasons.has(id))
    for (const id of settled) this.unsettled.delete(id)
    return settled.length > 0
  }

  all(): Unread[] {
    return [...this.reasons.values()]
  }

  has(kind: Kind): boolean {
    return this.reasons.has(kind.id)
  }

  /** Whether a rule looks up such a kind, so that its silence proves nothing. */
  blinds(finding: RuleOfFinding): boolean {
    return this.reasons.size > 0 && this.kindsLookedUpBy(finding).some((kind) => this.has(kind))
  }

  /** Whether a finding that an earlier run published may still hold, although this one does not have it. */
  leavesOpen(subject: Pick<Reference, 'apiVersion' | 'kind'>, finding: RuleOfFinding): boolean {
    const own = kindId(splitApiVersion(subject.apiVersion).group, subject.kind)
    return [own, ...this.kindsLookedUpBy(finding).map(({ id }) => id)].some((id) => this.unsettled.has(id))
  }

  private kindsLookedUpBy({ policy, rule }: RuleOfFinding): readonly Kind[] {
    const rules = this.policies.policies.find(({ name }) => name === policy)?.rules
    return rules?.find(({ name }) => name === rule)?.clusterKinds() ?? []
  }
}
