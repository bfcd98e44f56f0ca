// The sentences that all formats share. They hold users' text as it is: each format escapes it in its own way.
import type { StoredFinding } from '../audit/roll-up.js'
import type { Finding, Outcome } from '../engine/finding.js'
import { objectLabel } from '../kube/object-name.js'
import type { PlacedFinding, Problem } from './report.js'

export function counted(count: number, noun: string): string {
  // Not toLocaleString: loading the locale data takes half as long as starting Node.
  const digits = String(count).replace(/\B(?=(\d{3})+$)/g, ',')
  return `${digits} ${noun}${count === 1 ? '' : 's'}`
}

export function ruleLabel({ policy, rule }: Pick<Finding, 'policy' | 'rule'>): string {
  return `${policy}/${rule}`
}

/** What a finding is counted as in logs, metrics and published reports, where dry-run must stand out from a plain warning. */
export type OutcomeLabel = Outcome | 'would_deny' | 'would_patch'

export function outcomeLabel({ outcome, wouldBe }: Finding): OutcomeLabel {
  return wouldBe === undefined ? outcome : wouldBe === 'denied' ? 'would_deny' : 'would_patch'
}

export const STORED_OUTCOMES: readonly OutcomeLabel[] = [
  'denied',
  'patched',
  'warned',
  'noted',
  'would_deny',
  'would_patch',
]

/** Admission counts a patch when the Pod comes. Of a stored workload, the template stands for its Pods. */
export function storedOutcome(finding: Finding): OutcomeLabel {
  return finding.pods === 'would-be-patched' ? 'would_patch' : outcomeLabel(finding)
}

/** Without the name of the one Pod that showed the fault, so that it stays the same as Pods come and go. */
export function lastingMessage({ message, seenIn }: StoredFinding): string {
  return seenIn === undefined ? message : `${sentence(seenIn.message)} (Seen in its ${seenIn.kind}s.)`
}

/** Symptoms are written as fragments, and get their full stop here. */
export function sentence(text: string): string {
  return text === '' || /[.!?]\)?$/.test(text) ? text : `${text}.`
}

export const STALE_REMARK = 'Stale: a kind that this rests on cannot be read.'

/** The finding's message and what goes with it, a sentence or two to a line. */
export function explanation(finding: Finding): string[] {
  const lines = [finding.message]
  if (finding.symptom !== '') lines.push(`You would see: ${finding.symptom}`)
  if (finding.fix !== '') lines.push(`Fix: ${finding.fix}`)
  const remark = outcomeRemark(finding)
  return remark === undefined ? lines : [...lines, remark]
}

/** What admission does with the finding, where its outcome does not say it all. */
export function outcomeRemark(finding: PlacedFinding): string | undefined {
  const { outcome, wouldBe, action, seenIn } = finding
  if (finding.unguarded && (action === 'deny' || action === 'mutate')) {
    return 'The webhook is not called for this namespace, so nothing in it is denied or patched.'
  }
  const subject = seenIn === undefined ? 'the object' : `its ${seenIn.kind}s`
  const remarks = [additionRemark(finding), softeningRemark(finding)]
  if (wouldBe === 'denied') remarks.push(`Dry-run: when enforced, ${subject} would be denied.`)
  if (wouldBe === 'patched') remarks.push(`Dry-run: when enforced, ${subject} would be patched ${changeOf(finding)}.`)
  if (outcome === 'denied' && finding.uid !== undefined) remarks.push(`If made again, ${subject} would be denied.`)
  const creation = seenIn === undefined ? 'When the object is created, it is' : `When ${subject} are created, they are`
  if (outcome === 'patched') remarks.push(`${creation} patched ${changeOf(finding)}.`)
  return remarks.filter(Boolean).join(' ') || undefined
}

/** Completes "patched". `shorten` is given the JSON. */
export function changeOf({ value = null, gain, append }: Finding, shorten = (json: string) => json): string {
  const added = append ?? gain
  return `${added === undefined ? 'to' : 'to add'} ${shorten(JSON.stringify(added ?? value))}`
}

/** Without this, a reader would look for the field in the manifest in vain. */
export function additionRemark({ addedBy }: Finding): string {
  return addedBy === undefined ? '' : `This field comes from the patch of ${addedBy}.`
}

/** Why a `deny` or `mutate` rule only warns. */
export function softeningRemark(finding: Finding, shorten?: (json: string) => string): string {
  const advice = finding.sparedByDefault ? ' With "existing: judge" the rule would deny it.' : ''
  switch (finding.softened) {
    case 'existing':
      // Not "allowed": the request may still be denied for another fault.
      return `Tolerated only because the object already had this fault.${advice}`
    case 'maybe-existing':
      return `Tolerated only because the rule could not be run on the stored object, which may have this fault too.${advice}`
    case 'terminating':
      return 'Tolerated only because the object is being deleted.'
    case 'template':
      if (finding.pods === 'unpatched') return 'The template is left as it is, and this rule will not patch its Pods.'
      return finding.pods === 'would-be-patched'
        ? `Dry-run: the template is left as it is, but its Pods would be patched ${changeOf(finding, shorten)}.`
        : `The template is left as it is, but its Pods will be patched ${changeOf(finding, shorten)}.`
    case 'not-patched':
      return 'Not patched on this request.'
    case undefined:
      return ''
  }
}

/** The object, the field and the explanation, for formats that show one block of text beside a line. */
export function description(finding: Finding): string[] {
  return [[objectLabel(finding), finding.field].filter((part) => part !== '').join(': '), ...explanation(finding)]
}

export function problemText({ policy, rule = '', kind = '', namespace = '', name = '', message }: Problem): string {
  if (policy === undefined) return message
  return `rule ${ruleLabel({ policy, rule })} failed on ${objectLabel({ kind, namespace, name })}: ${message}`
}
