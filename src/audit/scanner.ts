import type { Encounter, Finding, RuleError, Skip, Verdict } from '../engine/finding.js'
import type { ClusterView } from '../kube/cluster-view.js'
import { formatPath, startsWith, type FieldPath } from '../kube/field-path.js'
import { compareText } from '../kube/identity.js'
import { kindId, splitApiVersion, type Kind } from '../kube/kinds.js'
import { listAt, nameOf, namespaceOf, stringAt, valueAt, type KubeObject } from '../kube/object.js'
import { podPath } from '../kube/pod-spec.js'
import type { PolicySet } from '../policy/policy-set.js'
import { admitOffline } from './offline-admission.js'
import { isJudged } from './scan-kinds.js'

const CONTROLLER_MANAGER = { username: 'system:kube-controller-manager', groups: [] }

/** An object, with what was found in it and in everything that it made. */
export interface ScannedObject {
  readonly kind: string
  readonly namespace: string
  readonly name: string
  readonly findings: Finding[]
  readonly skipped: Skip[]
  readonly errors: RuleError[]
}

interface Root extends ScannedObject {
  /** Where it keeps its pod template, if it was read and has one. */
  readonly podPath: FieldPath | undefined
  /** The faults that have been reported for it. */
  readonly faults: Set<string>
  isJudged: boolean
}

interface Reference {
  readonly kindId: string
  readonly kind: string
  readonly namespace: string
  readonly name: string
}

/** Judges stored objects as if each were created again, and reports a fault once, at the workload that owns it. */
export class Scanner {
  /** Every object met, and every owner named, to where its findings go. */
  private readonly roots = new Map<string, Root>()
  private readonly met = new Set<string>()

  constructor(
    private readonly policies: PolicySet,
    private readonly view: ClusterView,
    private readonly now: number,
  ) {}

  /** Kinds must come in the order of `kindsToScan`. An object that was met before is passed over. */
  take(kind: Kind, objects: readonly KubeObject[]): void {
    const judged = isJudged(kind, this.policies)
    for (const object of objects) {
      const self = { kindId: kind.id, kind: kind.kind, namespace: namespaceOf(object), name: nameOf(object) }
      if (self.name === '' || this.met.has(keyOf(self))) continue
      const owner = ownerOf(kind, object)
      const root = owner === undefined ? this.rootFor(self, podPath(kind)) : this.rootFor(owner, undefined)
      // If the owner could not be read, its template was not judged, and what it made must stand in for it.
      const user = owner !== undefined && this.met.has(keyOf(owner)) ? CONTROLLER_MANAGER : undefined
      this.met.add(keyOf(self))
      if (kind.id !== 'Pod') this.roots.set(keyOf(self), root)
      if (!judged || (owner !== undefined && isHistory(kind, object))) continue
      const verdict = admitOffline(object, this.policies, this.view, { now: this.now, origin: 'stored', user })
      record(root, kind, verdict, owner && self.name)
    }
  }

  results(): ScannedObject[] {
    return [...new Set(this.roots.values())]
      .filter((root) => root.isJudged)
      .map(({ kind, namespace, name, findings, skipped, errors }) => ({
        kind,
        namespace,
        name,
        findings,
        skipped,
        errors,
      }))
      .sort(
        (a, b) => compareText(a.namespace, b.namespace) || compareText(a.kind, b.kind) || compareText(a.name, b.name),
      )
  }

  private rootFor(reference: Reference, path: FieldPath | undefined): Root {
    const { kind, namespace, name } = reference
    const root = this.roots.get(keyOf(reference)) ?? {
      ...{ kind, namespace, name, findings: [], skipped: [], errors: [] },
      podPath: path,
      faults: new Set<string>(),
      isJudged: false,
    }
    this.roots.set(keyOf(reference), root)
    return root
  }
}

function keyOf({ kindId, namespace, name }: Reference): string {
  return `${kindId}/${namespace}/${name}`
}

// A Deployment that an operator made is still where people look, and a static Pod's owner is merely its Node.
export function ownerOf(kind: Kind, object: KubeObject): Reference | undefined {
  if (!['Pod', 'ReplicaSet.apps', 'Job.batch'].includes(kind.id)) return undefined
  const owner = listAt(object, 'metadata', 'ownerReferences').find((each) => valueAt(each, ['controller']) === true)
  const ownerKind = stringAt(owner, 'kind')
  if (ownerKind === '' || ownerKind === 'Node') return undefined
  const { group } = splitApiVersion(stringAt(owner, 'apiVersion'))
  return {
    kindId: kindId(group, ownerKind),
    kind: ownerKind,
    namespace: namespaceOf(object),
    name: stringAt(owner, 'name'),
  }
}

// Earlier revisions and finished runs show faults that may have been mended since.
function isHistory(kind: Kind, object: KubeObject): boolean {
  if (kind.kind === 'ReplicaSet') return valueAt(object, ['spec', 'replicas']) === 0
  if (kind.kind === 'Pod') return ['Succeeded', 'Failed'].includes(stringAt(object, 'status', 'phase'))
  return listAt(object, 'status', 'conditions').some(
    (condition) =>
      ['Complete', 'Failed'].includes(stringAt(condition, 'type')) && stringAt(condition, 'status') === 'True',
  )
}

/** `madeName` is given if the verdict is about something that the root made, rather than about the root. */
function record(root: Root, kind: Kind, verdict: Verdict, madeName: string | undefined): void {
  const isNewRule = (earlier: readonly Encounter[], { policy, rule }: Encounter): boolean =>
    !earlier.some((each) => each.policy === policy && each.rule === rule)
  const subject = { kind: root.kind, name: root.name }
  root.isJudged = true
  for (const skip of verdict.skipped) if (isNewRule(root.skipped, skip)) root.skipped.push({ ...skip, ...subject })
  for (const error of verdict.errors) if (isNewRule(root.errors, error)) root.errors.push({ ...error, ...subject })

  const fresh = verdict.findings.filter((finding) => !root.faults.has(faultOf(kind, finding)))
  for (const finding of fresh) {
    root.faults.add(faultOf(kind, finding))
    if (madeName === undefined) {
      root.findings.push(finding)
      continue
    }
    const inPod = withinPod(kind, finding.path)
    const path = root.podPath && inPod ? [...root.podPath, ...inPod] : finding.path
    const message = `${finding.message} (Seen in ${kind.kind} ${madeName}.)`
    root.findings.push({ ...finding, ...subject, path, field: formatPath(path), message })
  }
}

// Without list indices, since an injected container shifts those of the template.
function faultOf(kind: Kind, { policy, rule, path }: Finding): string {
  return JSON.stringify([policy, rule, (withinPod(kind, path) ?? path).filter((step) => typeof step === 'string')])
}

function withinPod(kind: Kind, path: FieldPath): FieldPath | undefined {
  const prefix = podPath(kind)
  return prefix !== undefined && startsWith(path, prefix) ? path.slice(prefix.length) : undefined
}
