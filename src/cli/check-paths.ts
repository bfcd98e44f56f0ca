import { Unknown } from '../cel/values.js'
import type { Finding, Verdict } from '../engine/finding.js'
import { formatPath } from '../kube/field-path.js'
import type { Kind } from '../kube/kinds.js'
import { nameOf, namespaceOf, stringAt, type KubeObject } from '../kube/object.js'
import { parseVersion } from '../kube/version.js'
import type { ManifestFault } from '../manifests/faults/fault.js'
import { inspect, type Inspection } from '../manifests/faults/inspect.js'
import { InputError, type SourcePosition } from '../manifests/input-error.js'
import { isEncrypted, isRecognised } from '../manifests/other-tools.js'
import { readManifests, type Manifest, type PassedOver } from '../manifests/read.js'
import { readingsOf, type VariableField } from '../manifests/variables.js'
import { FILE_CHECKS_POLICY, type PolicySet } from '../policy/policy-set.js'
import type { JudgedObject, PlacedFinding, Report } from '../report/report.js'
import { previewChanges, type Applied } from '../audit/change-preview.js'
import { dependentKinds, listingAlso } from '../audit/change-scope.js'
import { FileJudge, type Judgement } from '../audit/file-judge.js'
import { objectLabel, type ObjectName } from '../kube/object-name.js'
import { indexError, readCluster, type ClusterOptions } from './cluster-options.js'
import { withoutOptimiser } from './optimiser.js'
import { allWithDefaults } from '../kube/defaults.js'

export interface CheckSettings extends ClusterOptions {
  readonly namespace: string
  readonly manifestChecks: boolean
}

export interface CheckedManifest extends JudgedObject {
  readonly manifest: Manifest
  /** Whether policies saw it in another API version than it is written in. */
  readonly converted: boolean
  readonly definition: Kind
  readonly verdict: Verdict
}

export interface CheckResult {
  readonly report: Report
  readonly objects: readonly CheckedManifest[]
}

const FILE_CHECKS = {
  name: FILE_CHECKS_POLICY,
  summary: 'A manifest must mean what it says, and be one that the API server can read.',
}

const NOT_JUDGED: Judgement = { verdict: { findings: [], skipped: [], errors: [], object: null }, metDoubt: false }

// Judging so few is mostly compiling the rules that they reach.
const FEW_OBJECTS = 50

const SOPS = 'encrypted with SOPS; its objects count only as neighbours'
const VARIABLES = 'only what depends on a ${VARIABLE}'
const PATCHED_FIELD = 'only a denial of a field that Kustomize patches'
const DOUBTFUL_NEIGHBOURS = 'only what depends on a neighbour that has variants, patches or unknown values'

interface Prepared extends Inspection {
  readonly manifest: Manifest
  readonly others: readonly KubeObject[]
  readonly variables: readonly VariableField[]
}

interface Judged extends Applied {
  readonly subject: Prepared & { readonly kind: Kind }
  /** Absent for an object that counts only as a neighbour. */
  readonly verdict?: Verdict
}

export async function checkPaths(
  paths: readonly string[],
  loaded: PolicySet,
  settings: CheckSettings,
): Promise<CheckResult> {
  const read = readManifests(paths, loaded.kinds)
  const { manifests, errors, passedOver } = read
  const target = paths.map((path) => (path === '-' ? 'standard input' : path)).join(', ')
  // As in kubectl. Otherwise a failed `helm template` at the head of a pipe would pass for a clean result.
  const isEmpty = manifests.length + errors.length === 0 && !passedOver.some(({ reason }) => isRecognised(reason))
  if (isEmpty) errors.push(new InputError(`no Kubernetes objects in ${target}`))

  const inspected = manifests.map((manifest) => prepared(manifest, loaded.kinds.of(manifest.object), settings))
  const given = inspected.map(({ object }) => object)
  const {
    kinds,
    objects: defaulted,
    view,
    stored,
    unread,
    indexFailures,
  } = await readCluster(settings, readerFor(loaded, settings), given, settings.namespace)
  const policies = { ...loaded, kinds }
  const versionText = view.version()
  const version = versionText instanceof Unknown ? undefined : parseVersion(versionText)
  const subjects = inspected.map((each, index) => {
    const object = defaulted[index] ?? each.object
    const others = allWithDefaults(each.others, kinds, settings.namespace)
    return { ...each, file: each.manifest.document.source.file, kind: kinds.of(object), object, others }
  })
  const unreliable = new Set(
    subjects
      .filter(({ wellTyped, others }) => !wellTyped || others.length > 0)
      .map(({ object }) => objectLabel(nameOfObject(object))),
  )
  const indexErrors = indexFailures.filter((failure) => !unreliable.has(objectLabel(failure))).map(indexError)

  const judge = new FileJudge(policies, view, subjects, read)
  const judgeAll = (): Judged[] =>
    subjects.map((subject) => {
      const { manifest, file, variables, kind } = subject
      if (isEncrypted(manifest.object)) {
        passedOver.push({ file, reason: SOPS })
        return { subject, kind, object: subject.object, findings: [], isInDoubt: true }
      }
      const { verdict, metDoubt, metPatch } = subject.wellTyped ? judge.judge(subject, variables) : NOT_JUDGED
      if (variables.length > 0) passedOver.push({ file, reason: VARIABLES })
      if (metPatch) passedOver.push({ file, reason: PATCHED_FIELD })
      if (metDoubt) passedOver.push({ file, reason: DOUBTFUL_NEIGHBOURS })
      const isInDoubt = !subject.wellTyped || judge.isInDoubt(subject)
      return { subject, verdict, kind, object: verdict.object ?? subject.object, findings: verdict.findings, isInDoubt }
    })
  const judged = subjects.length <= FEW_OBJECTS ? withoutOptimiser(judgeAll) : judgeAll()
  const broken = stored.length === 0 ? undefined : previewChanges(judged, stored, policies, view, Date.now())
  const objects = judged.flatMap((one) => {
    const { subject, verdict } = one
    return verdict === undefined ? [] : checked(subject, subject.faults(version), verdict, broken?.get(one) ?? [])
  })
  const inputErrors = [...errors, ...indexErrors]
  const described = [FILE_CHECKS, ...policies.policies]
  return {
    objects,
    report: {
      command: 'check',
      target,
      policies: described,
      objects,
      inputErrors,
      passedOver: distinct(passedOver),
      unread,
    },
  }
}

/** Of a live cluster, the objects that the files may break must be listed too. */
function readerFor(policies: PolicySet, { kubeconfig }: CheckSettings): PolicySet {
  if (kubeconfig === undefined) return policies
  return { ...policies, needs: listingAlso(dependentKinds(policies), policies.needs) }
}

function prepared(manifest: Manifest, kind: Kind, { manifestChecks }: CheckSettings): Prepared {
  const readings = readingsOf(manifest.object, kind)
  const inspectAs = (object: KubeObject): Inspection =>
    manifestChecks ? inspect({ ...manifest, object }, kind) : { object, wellTyped: true, faults: () => [] }
  return {
    ...inspectAs(readings?.object ?? manifest.object),
    manifest,
    others: readings?.others.map((other) => inspectAs(other).object) ?? [],
    variables: readings?.fields ?? [],
  }
}

function distinct(entries: readonly PassedOver[]): PassedOver[] {
  return [...new Map(entries.map((entry) => [`${entry.reason}\n${entry.file}`, entry])).values()]
}

function nameOfObject(object: KubeObject): ObjectName {
  const name = nameOf(object) || stringAt(object, 'metadata', 'generateName')
  return { kind: stringAt(object, 'kind'), namespace: namespaceOf(object), name }
}

function checked(
  { manifest, object, kind }: Judged['subject'],
  faults: readonly ManifestFault[],
  verdict: Verdict,
  breakage: readonly Finding[],
): CheckedManifest {
  const name = nameOfObject(object)
  const findings = [...faults.map((fault) => faultFinding(fault, name)), ...verdict.findings, ...breakage]
    .map((finding: PlacedFinding) => ({ ...finding, position: finding.position ?? manifest.locate(finding.path) }))
    .sort((a, b) => (a.position.line ?? 0) - (b.position.line ?? 0))
  return {
    ...name,
    manifest,
    definition: kind,
    verdict,
    converted: object.apiVersion !== manifest.object.apiVersion,
    findings,
    skipped: verdict.skipped,
    errors: verdict.errors,
    position: positionOf(manifest),
  }
}

function positionOf({ document, start }: Manifest): SourcePosition {
  return document.source.positionAt(document.range.start + start)
}

function faultFinding(fault: ManifestFault, name: ObjectName): PlacedFinding {
  return {
    ...fault,
    ...name,
    policy: FILE_CHECKS_POLICY,
    outcome: fault.action === 'deny' ? 'denied' : 'warned',
    field: formatPath(fault.path),
    consequence: 'would be refused before any webhook sees it',
  }
}
