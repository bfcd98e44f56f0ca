import type { Kind } from '../kube/kinds.js'
import type { KubeObject } from '../kube/object.js'
import { podPath } from '../kube/pod-spec.js'
import { judgeAgain, type Circumstances } from './judge-again.js'
import { ownerOf, referenceKey, referenceTo, type Labels } from './ownership.js'
import { compareSubjects, RollUp, type ScannedObject } from './roll-up.js'
import { isJudged } from './scan-kinds.js'

export interface ScanSetting extends Circumstances {
  readonly labelsOf: (object: KubeObject) => Labels
}

/** Judges stored objects as if each were created again, and reports a fault once, at the workload that owns it. */
export class Scanner {
  /** Every object met, and every owner named, to where its findings go. */
  private readonly roots = new Map<string, RollUp>()
  private readonly met = new Set<string>()

  constructor(private readonly setting: ScanSetting) {}

  /** Kinds must come in the order of `kindsToScan`. An object that was met before is passed over. */
  take(kind: Kind, objects: readonly KubeObject[]): void {
    const judged = isJudged(kind, this.setting.policies)
    for (const object of objects) {
      const self = referenceTo(kind, object)
      if (self.name === '' || this.met.has(referenceKey(self))) continue
      const owner = ownerOf(kind, object)
      const rootKey = referenceKey(owner ?? self)
      const root =
        this.roots.get(rootKey) ??
        new RollUp({ ...(owner ?? self), labels: this.setting.labelsOf(object) }, owner ? undefined : podPath(kind))
      this.roots.set(rootKey, root)
      const parentage = { isOwned: owner !== undefined, isOwnerJudged: owner !== undefined && this.met.has(rootKey) }
      this.met.add(referenceKey(self))
      if (kind.id !== 'Pod') this.roots.set(referenceKey(self), root)
      const verdict = judged ? judgeAgain(kind, object, parentage, this.setting) : undefined
      if (verdict !== undefined) root.add(kind, verdict, owner && self.name)
    }
  }

  results(): ScannedObject[] {
    return [...new Set(this.roots.values())].flatMap((root) => root.result() ?? []).sort(compareSubjects)
  }
}
