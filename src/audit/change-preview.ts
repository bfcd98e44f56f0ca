// What applying a set of files would break among the stored objects, with no limit of time.
import { trim } from '../cluster/trim.js'
import type { Finding } from '../engine/finding.js'
import type { ClusterView } from '../kube/cluster-view.js'
import { compareIdentities, identityKey, identityOf, type Identity } from '../kube/identity.js'
import { recordingView, type LookUp } from '../kube/look-ups.js'
import { isTerminating, nameOf, objectAt, type KubeObject } from '../kube/object.js'
import { ViewWithReplacements } from '../kube/view-with-replacements.js'
import { creationOf } from '../kube/admission-request.js'
import type { Kind } from '../kube/kinds.js'
import type { PolicySet } from '../policy/policy-set.js'
import { canBeBroken, mayBreak } from './change-scope.js'
import { Change } from './change.js'
import { blame, gained, type Cause } from './gains.js'
import { LookUpTable } from './look-up-table.js'
import { judgeStored } from './offline-admission.js'

// Finding the one object to blame takes a judgement for each suspect. Past this many, the first is blamed.
const MAX_SUSPECTS = 20

/** The API server keeps these, whatever is applied. */
const KEPT_METADATA = ['uid', 'creationTimestamp', 'resourceVersion', 'generation']

/** An object of the files. */
export interface Applied {
  readonly kind: Kind
  /** As admission would store it. */
  readonly object: KubeObject
  readonly findings: readonly Finding[]
  /** The files do not tell what exactly would be applied, so nothing that may rest on it is reported. */
  readonly isInDoubt: boolean
}

interface Suspect extends Cause {
  readonly applied: Applied
  readonly gains: Finding[]
}

/** The findings that each applied object causes in others. `view` may show the files already. */
export function previewChanges(
  files: readonly Applied[],
  stored: readonly KubeObject[],
  policies: PolicySet,
  view: ClusterView,
  now: number,
): Map<Applied, Finding[]> {
  const identify = (object: KubeObject): Identity => identityOf({ kind: policies.kinds.of(object), object })
  const storedByKey = new Map(stored.map((object) => [identityKey(identify(object)), object]))
  const suspects = files
    .filter(({ object }) => nameOf(object) !== '')
    .map((applied) => suspectOf(applied, storedByKey.get(identityKey(identityOf(applied)))))
  const byLookUp = new LookUpTable<Suspect>()
  for (const suspect of suspects) {
    for (const lookUp of suspect.change.outdates(policies.possibleIndexes)) byLookUp.add(lookUp, suspect)
    storedByKey.delete(identityKey(suspect.change.identity))
  }
  const before = new ViewWithReplacements(
    view,
    suspects.map(({ change }) => change.before),
  )
  const after = new ViewWithReplacements(
    view,
    suspects.map(({ change }) => change.after),
  )
  const leaving = new Set(stored.filter((one) => one.kind === 'Namespace' && isTerminating(one)).map(nameOf))

  const dependents = [...storedByKey.values()]
    .map((object) => ({ ...identify(object), object }))
    .filter(({ kind, namespace, object }) => canBeBroken(kind, object) && !leaving.has(namespace))
  for (const { kind, object } of dependents.sort(compareIdentities)) {
    const findIn = (within: ClusterView): readonly Finding[] =>
      judgeStored(trim(kind, object), policies, within, now).findings
    const made = new Set<LookUp>()
    const found = findIn(recordingView(after, made))
    if (found.length === 0 || byLookUp.itemsOf(made).size === 0) continue
    let gains = gained(found, () => findIn(recordingView(before, made)))
    const involved = [...byLookUp.itemsOf(made)]
    if (involved.some(({ applied }) => applied.isInDoubt)) continue
    // A gain belongs to the object without whose change it would not be there.
    for (const suspect of involved.length > 1 ? involved.slice(0, MAX_SUSPECTS) : []) {
      const caused = gained(gains, () => findIn(new ViewWithReplacements(after, [suspect.change.before])))
      suspect.gains.push(...caused)
      gains = gains.filter((gain) => !caused.includes(gain))
    }
    involved[0]?.gains.push(...gains)
  }
  const isTold = ({ request, change }: Suspect): boolean =>
    mayBreak(request, change.identity.kind) && !leaving.has(change.identity.namespace)
  return new Map(suspects.filter(isTold).map((one) => [one.applied, blame(one, one.gains, policies, now)]))
}

function suspectOf(applied: Applied, stored: KubeObject | undefined): Suspect {
  const { kind, object, findings } = applied
  const request = { ...creationOf(object, kind), ...(stored && { operation: 'UPDATE' as const, oldObject: stored }) }
  const change = new Change(identityOf(applied), stored, stored ? appliedOver(stored, object) : object)
  return { applied, change, request, findings, gains: [] }
}

function appliedOver(stored: KubeObject, object: KubeObject): KubeObject {
  const kept = Object.entries(objectAt(stored, 'metadata')).filter(([key]) => KEPT_METADATA.includes(key))
  const { status } = stored
  const metadata = { ...objectAt(object, 'metadata'), ...Object.fromEntries(kept) }
  return { ...object, metadata, ...(status !== undefined && { status }) }
}
