import type { Finding, Outcome } from '../engine/finding.js'
import { groupBy } from '../kube/group-by.js'
import { OUTCOMES, type Report } from './report.js'
import { counted } from './wording.js'
import { OVER_LIMIT } from '../policy/builtins/lists.js'
import { someNames } from '../kube/object-name.js'

/** Enough to recognise what was left out. JSON lists everything. */
const MAX_NAMED = 5

/** The warnings that only dry-run keeps from being denials or patches. */
type DryRunCounts = Record<'wouldDeny' | 'wouldPatch', number>

export type Summary = Record<'objects' | Outcome | 'skipped' | 'errors' | 'ignored' | 'passedOver', number> &
  DryRunCounts

export function dryRunCounts(findings: readonly Finding[]): DryRunCounts {
  const count = (fate: Finding['wouldBe']): number => findings.filter(({ wouldBe }) => wouldBe === fate).length
  return { wouldDeny: count('denied'), wouldPatch: count('patched') }
}

export function summarise({ objects, objectCount, inputErrors = [], passedOver = [], unread = [] }: Report): Summary {
  const summary = {
    objects: objectCount ?? objects.length,
    denied: 0,
    warned: 0,
    patched: 0,
    noted: 0,
    ...dryRunCounts(objects.flatMap(({ findings }) => findings)),
    skipped: 0,
    errors: inputErrors.length + unread.filter(({ failed }) => failed).length,
    ignored: 0,
    passedOver: passedOver.length,
  }
  for (const { findings, skipped, errors } of objects) {
    for (const { outcome } of findings) summary[outcome]++
    summary.skipped += skipped.length
    for (const { ignored } of errors) summary[ignored ? 'ignored' : 'errors']++
  }
  return summary
}

const VERBS = { check: 'Checked', scan: 'Scanned', audit: 'Audited' }
const OUTCOME_NOUNS = { denied: 'denial', warned: 'warning', patched: 'mutation', noted: 'note' }

export function totalsSentence(report: Report): string {
  const summary = summarise(report)
  const counts = OUTCOMES.filter((outcome) => summary[outcome] > 0).map(
    (outcome) =>
      counted(summary[outcome], OUTCOME_NOUNS[outcome]) + (outcome === 'warned' ? dryRunRemark(summary) : ''),
  )
  if (summary.errors > 0) counts.push(counted(summary.errors, 'error'))
  if (summary.ignored > 0) counts.push(counted(summary.ignored, 'ignored error'))
  const filter = report.filter ? `. Of those with ${report.filter}` : ''
  return `${VERBS[report.command]} ${counted(summary.objects, 'object')}${filter}: ${counts.join(', ') || 'no findings'}.`
}

function dryRunRemark({ wouldDeny, wouldPatch }: Summary): string {
  const parts = Object.entries({ denied: wouldDeny, patched: wouldPatch }).filter(([, count]) => count > 0)
  return parts.length === 0 ? '' : ` (dry-run: ${parts.map(([fate, count]) => `${count} would be ${fate}`).join(', ')})`
}

/** What the report cannot vouch for: without these, a quiet report would read as a clean one. */
export function caveats(report: Report): string[] {
  return [...unreadSentences(report), ...passedOverSentences(report), ...skippedSentences(report)]
}

function unreadSentences({ unread = [] }: Report): string[] {
  const forbidden = unread.filter(({ failed }) => !failed)
  return [...groupBy(forbidden, ({ reason }) => reason)].map(([reason, entries]) => {
    const parts = entries.map(({ what }) => what)
    return `Could not read ${byPlace(parts)}: ${reason}`
  })
}

/** `Pod, Service outside namespace shop; Node`, from entries that each name their place. */
function byPlace(parts: readonly string[]): string {
  const kindsByPlace = new Map<string, string[]>()
  for (const part of parts) {
    const place = / (in|outside) namespace .*/.exec(part)?.[0] ?? ''
    kindsByPlace.set(place, [...(kindsByPlace.get(place) ?? []), part.replace(place, '')])
  }
  return [...kindsByPlace].map(([place, kinds]) => kinds.join(', ') + place).join('; ')
}

function passedOverSentences({ passedOver = [] }: Report): string[] {
  return [...groupBy(passedOver, ({ reason }) => reason)].map(([reason, entries]) => {
    const files = entries.map(({ file }) => file)
    return `Passed over ${counted(files.length, 'path')} (${reason}): ${someOf(files)}`
  })
}

function skippedSentences({ command, objects }: Report): string[] {
  const advice = command === 'check' ? ' --state, --kube-version or --kubeconfig supplies it.' : ''
  const skips = objects.flatMap((object) => object.skipped.map((skip) => ({ object, skip })))
  const byLimit = groupBy(skips, ({ skip: { reason } }) => (reason.startsWith(OVER_LIMIT) ? reason : ''))
  return [...byLimit].map(([limit, alike]) => {
    const affected = new Set(alike.map(({ object }) => object)).size
    const policies = someOf([...new Set(alike.map(({ skip }) => skip.policy))].sort())
    const extent = `Skipped ${counted(alike.length, 'check')} on ${counted(affected, 'object')}`
    return limit === ''
      ? `${extent} for want of cluster state (${policies}).${advice}`
      : `${extent} (${policies}), because ${limit}.`
  })
}

export function someOf(names: readonly string[]): string {
  return someNames(names, MAX_NAMED)
}
