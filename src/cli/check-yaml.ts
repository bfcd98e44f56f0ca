// The output of `check -o yaml`.
import { changeFor } from '../engine/mutate.js'
import { patchFor } from '../engine/patch.js'
import type { KubeObject } from '../kube/object.js'
import { blockLines } from '../manifests/edit/spelling.js'
import type { CheckedManifest } from './check-paths.js'

/** A denied object is printed too: `kubectl apply --prune` would delete one that was left out. */
export function renderObjects(objects: readonly CheckedManifest[]): string {
  const lines = objects.flatMap((object) => [
    '---',
    ...(object.findings.some(({ outcome }) => outcome === 'denied') ? ['# Denied: this would not be stored.'] : []),
    ...blockLines(patched(object), '  '),
  ])
  return lines.map((line) => `${line}\n`).join('')
}

/** Without the API server's defaults: applying a `replicas: 1` that nobody wrote would fight an autoscaler. */
function patched({ manifest, verdict, converted }: CheckedManifest): KubeObject {
  let object: KubeObject | undefined = manifest.object
  for (const finding of verdict.findings.filter(({ outcome }) => outcome === 'patched')) {
    if (object === undefined) break
    const { path, value } = changeFor(object, finding)
    object = converted ? undefined : patchFor(object, path, value)?.object
  }
  // A patch for another API version, or for a list that only defaults fill, fits only what the policies saw.
  return object ?? verdict.object ?? manifest.object
}
