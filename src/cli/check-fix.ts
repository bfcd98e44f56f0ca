import { statSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { changeFor, holds } from '../engine/mutate.js'
import type { FieldPath } from '../kube/field-path.js'
import { valueAt } from '../kube/object.js'
import { patchFor } from '../engine/patch.js'
import { editFiles, type Edit } from '../manifests/edit/edit-files.js'
import { InputError } from '../manifests/input-error.js'
import { FILE_CHECKS_POLICY } from '../policy/policy-set.js'
import type { FixAttempt, PlacedFinding } from '../report/report.js'
import type { CheckedManifest, CheckResult } from './check-paths.js'

/** One fix can bring the next to light, as when a corrected kind is first judged. Real chains are two or three long. */
const MAX_PASSES = 5

interface Suggestion extends Edit {
  readonly finding: PlacedFinding
  readonly obstacle: string | undefined
}

/** Writes suggested values until none is left to try. The report is of the files as they are afterwards. */
export async function fixAndCheck(paths: readonly string[], check: () => Promise<CheckResult>): Promise<CheckResult> {
  for (const path of paths) refuseStream(path)
  const fixes: FixAttempt[] = []
  // Each field is tried once, so that two rules that disagree cannot take turns at it.
  const tried = new Set<string>()
  let result = await check()
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const suggestions = result.objects.flatMap((object, index) => untried(object, index, tried))
    const obstacles = editFiles(suggestions.filter(({ obstacle }) => obstacle === undefined))
    const attempts = suggestions.map((each) => ({
      finding: each.finding,
      obstacle: each.obstacle ?? obstacles.get(each),
    }))
    for (const attempt of attempts) fixes.push(attempt)
    if (attempts.every(({ obstacle }) => obstacle !== undefined)) break
    result = await check()
  }
  for (const finding of result.objects.flatMap(({ findings }) => findings)) {
    if (finding.addedBy === undefined || (finding.value ?? finding.append) === undefined) continue
    fixes.push({ finding, obstacle: `the field comes from the patch of ${finding.addedBy}, and is not in the file` })
  }
  return { ...result, report: { ...result.report, fixes } }
}

function refuseStream(path: string): void {
  const stats = path === '-' ? undefined : statSync(path, { throwIfNoEntry: false })
  if (path !== '-' && (stats === undefined || stats.isFile() || stats.isDirectory())) return
  throw new InputError('--fix needs files or folders; it cannot write to standard input or a pipe')
}

function untried(object: CheckedManifest, index: number, tried: Set<string>): Suggestion[] {
  const { manifest } = object
  // What another rule adds is mended in a later pass, once it is in the file.
  const findings = object.findings.filter(({ addedBy }) => addedBy === undefined)
  const byField = new Map<string, Suggestion>()
  for (const finding of findings) {
    const { path, field, value } = finding
    if (value === undefined || tried.has(`${index} ${field}`)) continue
    if (isDeepStrictEqual(valueAt(manifest.object, path), value)) continue
    const earlier = byField.get(field)
    // Policies judged the value as if it were quoted already, so what they suggest comes after the quoting.
    if (earlier === undefined || earlier.finding.policy === FILE_CHECKS_POLICY) {
      byField.set(field, { manifest, finding, path, value, obstacle: versionObstacle(object, path) })
    } else if (!isDeepStrictEqual(earlier.value, value)) {
      byField.set(field, { ...earlier, obstacle: 'rules suggest different values for it' })
    }
  }
  for (const field of byField.keys()) tried.add(`${index} ${field}`)
  // A list that is being replaced gets its elements in the next pass.
  const appending = findings.filter(({ append, field }) => append !== undefined && !byField.has(field))
  return [...byField.values(), ...untriedElements(object, appending, index, tried)]
}

/** Each element goes after the one before it, so that several rules can add to one list. */
function untriedElements(
  object: CheckedManifest,
  findings: readonly PlacedFinding[],
  index: number,
  tried: Set<string>,
): Suggestion[] {
  const { manifest, definition } = object
  let grown = manifest.object
  return findings.flatMap((finding) => {
    const key = `${index} ${finding.field} ${JSON.stringify(finding.append)}`
    if (tried.has(key) || holds(grown, definition, finding)) return []
    tried.add(key)
    const { path, value } = changeFor(grown, finding)
    grown = patchFor(grown, path, value)?.object ?? grown
    return { manifest, finding, path, value, obstacle: versionObstacle(object, finding.path) }
  })
}

/** A field of the version that policies saw may not exist in the version that the file is written in. */
function versionObstacle({ converted, manifest }: CheckedManifest, path: FieldPath): string | undefined {
  const isSafe = !converted || path[0] === 'metadata' || valueAt(manifest.object, path) !== undefined
  return isSafe ? undefined : 'move to the current apiVersion first'
}
