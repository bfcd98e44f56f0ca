// Judges the objects of files, and keeps only what holds whichever way their variants and variables turn out.
import { isDeepStrictEqual } from 'node:util'
import { admitOffline } from './offline-admission.js'
import { CertainView, type Stance } from './certain-view.js'
import { Doubts } from './doubts.js'
import { Variants, type Definition, type Scope } from './variants.js'
import type { ClusterStore } from '../cluster/store.js'
import type { Finding, RuleError, Verdict } from '../engine/finding.js'
import { startsWith } from '../kube/field-path.js'
import { builtInKind } from '../kube/kinds.js'
import { nameOf } from '../kube/object.js'
import type { ReadResult } from '../manifests/read.js'
import { holdsVariable, withStandIns, type VariableField } from '../manifests/variables.js'
import type { PolicySet } from '../policy/policy-set.js'

export interface Judgement {
  readonly verdict: Verdict
  /** Whether a rule went without a neighbour that is in doubt. */
  readonly metDoubt: boolean
  /** Whether a denial was left out, since a patch of Kustomize may mend its field. */
  readonly metPatch?: boolean
}

export class FileJudge {
  private readonly now = Date.now()
  private readonly variants: Variants
  private readonly doubts: Doubts
  private readonly patched: ReadResult['patched']
  private readonly isCertain: boolean
  private current: { readonly file: string; readonly scope: Scope } | undefined

  constructor(
    private readonly policies: PolicySet,
    private readonly store: ClusterStore,
    definitions: readonly Definition[],
    { unseen, patched }: Pick<ReadResult, 'unseen' | 'patched'>,
  ) {
    this.patched = patched
    this.variants = new Variants(definitions, patched)
    this.doubts = new Doubts([
      ...this.variants.differing,
      ...definitions.filter(({ others }) => others.length > 0),
      ...unseen.map(({ kind, name }) => {
        const object = { apiVersion: 'v1', kind, metadata: { name, namespace: '${ANY}' } }
        return { file: '', kind: builtInKind(kind), object, others: [] }
      }),
    ])
    this.isCertain = this.doubts.definitions.length === 0 && patched.length === 0
  }

  judge(subject: Definition, variables: readonly VariableField[]): Judgement {
    const judgement = this.judgeAsWritten(subject, variables)
    const { verdict } = judgement
    const findings = verdict.findings.filter((finding) => finding.action !== 'deny' || !this.mayBePatched(finding))
    return { ...judgement, verdict: { ...verdict, findings }, metPatch: findings.length < verdict.findings.length }
  }

  /** Whether the files leave open what would be applied: the object has variables or variants, or is patched. */
  isInDoubt(subject: Definition): boolean {
    const isTarget = ({ kind, name }: ReadResult['patched'][number]): boolean =>
      ['', subject.kind.kind].includes(kind) && ['', nameOf(subject.object)].includes(name)
    return this.doubts.definitions.includes(subject) || this.patched.some(isTarget)
  }

  /** A JSON patch escapes the slash in an annotation's key, so only what follows it is looked for. */
  private mayBePatched({ kind, name, path }: Finding): boolean {
    const field = path.findLast((step) => typeof step === 'string')?.replace(/.*\//, '')
    return this.patched.some(
      (target) =>
        ['', kind].includes(target.kind) &&
        ['', name].includes(target.name) &&
        target.patch?.split(/["/]|~1/).some((word) => word === field),
    )
  }

  private judgeAsWritten(subject: Definition, variables: readonly VariableField[]): Judgement {
    const { policies, store, now } = this
    const scope = this.isCertain ? undefined : this.enter(subject.file)
    const verdict = admitOffline(subject.object, policies, store, { now })
    if (scope === undefined) return { verdict, metDoubt: false }

    const viewAs = (stance: Stance): CertainView => new CertainView(store, this.doubts, scope, subject, stance)
    const view = viewAs({})
    const certain = admitOffline(subject.object, policies, view, { now })
    // What follows can only take findings away.
    if (verdict.findings.length + verdict.errors.length === 0) return { verdict, metDoubt: view.metDoubt }

    const strictView = viewAs({ isStrict: true })
    const strict = admitOffline(subject.object, policies, strictView, { now })
    const readings = subject.others.length === 0 && view.metVariable ? [subject.object] : subject.others
    const others = readings.map((object, reading) => admitOffline(object, policies, viewAs({ reading }), { now }))
    const findings = verdict.findings.flatMap((finding) => {
      const sure = counterpart(finding, holdsVariable(finding.message) ? strict : certain)
      if (sure === undefined || !stands(sure, others, variables)) return []
      // A neighbour that is unknown cannot soften a denial, or silence a rule, so the first verdict counts too.
      return sure.outcome === 'denied' && finding.outcome !== 'denied' ? finding : sure
    })
    // No schema says what type of value a custom kind's variable stands for.
    const mayBeIllTyped = subject.kind.custom && variables.some(({ isWhole }) => isWhole)
    const recurs = (error: RuleError): boolean =>
      [certain, ...others].every(({ errors }) => errors.some((other) => isSameRule(error, other)))
    const errors = mayBeIllTyped ? [] : verdict.errors.filter(recurs)
    return {
      verdict: { ...verdict, findings: [...new Set(findings)], errors },
      metDoubt: view.metDoubt || (strictView.metDoubt && findings.length < verdict.findings.length),
    }
  }

  /** Puts the variants that go with the file into the store. */
  private enter(file: string): Scope {
    if (this.current?.file !== file) {
      this.current = { file, scope: this.variants.scopeOf(file) }
      for (const { kind, object } of this.current.scope.own) this.store.table(kind).put(object)
    }
    return this.current.scope
  }
}

/** The same fault in another verdict, where other words or another rule of the policy may tell of it. */
function counterpart(finding: Finding, { findings }: Verdict): Finding | undefined {
  const atField = findings.filter(({ policy, field }) => policy === finding.policy && field === finding.field)
  return (
    atField.find((other) => isSameRule(finding, other) && other.message === finding.message) ??
    atField.find((other) => isSameRule(finding, other)) ??
    atField.find(({ outcome }) => outcome === 'denied')
  )
}

/** A finding about a field with a variable must not quote it. One about another field may, as a host is quoted. */
function stands(finding: Finding, verdicts: readonly Verdict[], variables: readonly VariableField[]): boolean {
  if (verdicts.length === 0) return true
  if (variables.some(({ path, isWhole }) => isWhole && startsWith(finding.path, path))) return false
  const [first = [], ...rest] = verdicts.map(({ findings }) =>
    findings.filter((other) => isSameRule(finding, other) && other.field === finding.field),
  )
  const isAboutVariable = variables.some(({ path }) => startsWith(path, finding.path))
  const wording = ({ message }: Finding): string => (isAboutVariable ? message : withStandIns(message))
  return (
    rest.every((same) => same.length > 0) &&
    first.some(
      (other) =>
        wording(other) === wording(finding) &&
        isDeepStrictEqual([other.value, other.append], [finding.value, finding.append]),
    )
  )
}

function isSameRule(a: Pick<Finding, 'policy' | 'rule'>, b: Pick<Finding, 'policy' | 'rule'>): boolean {
  return a.policy === b.policy && a.rule === b.rule
}
