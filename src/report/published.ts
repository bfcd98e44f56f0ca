// What the Events and the reports that an audit writes have in common.
import { createHash } from 'node:crypto'
import type { Subject } from '../audit/roll-up.js'
import type { JsonObject } from '../kube/object.js'

/** The name of an audit that is given none, as of the chart's in a release called `portcullis`. */
export const DEFAULT_INSTANCE = 'portcullis'

// Not app.kubernetes.io/instance: Argo CD would take such an object for a part of its application, and prune it.
const INSTANCE_LABEL = 'portcullis/instance'

export function labelsOfInstance(instance: string): Record<string, string> {
  return { 'app.kubernetes.io/managed-by': 'portcullis', [INSTANCE_LABEL]: instance }
}

export function selectorOfInstance(instance: string): string {
  return Object.entries(labelsOfInstance(instance))
    .map((pair) => pair.join('='))
    .join(',')
}

/** The same at every start, and unlike Kyverno's, which is the object's uid. */
export function publishedName(instance: string, { kind, namespace, name, uid }: Subject, detail = ''): string {
  const digest = createHash('sha256')
    .update(JSON.stringify([kind, namespace, name, uid, detail]))
    .digest('hex')
  return `${instance}-${kind.toLowerCase()}-${digest.slice(0, 16)}`
}

/** Without empty fields, which the API server would drop. */
export function objectReference({ apiVersion, kind, namespace, name, uid }: Subject): JsonObject {
  return { apiVersion, kind, name, ...(namespace !== '' && { namespace }), ...(uid !== '' && { uid }) }
}
