import type { FieldPath } from './field-path.js'
import { builtInKind, type Kind } from './kinds.js'

const TEMPLATE: FieldPath = ['spec', 'template']

const POD_PATHS = new Map<string, FieldPath>([
  ['Pod', []],
  ['Deployment', TEMPLATE],
  ['DaemonSet', TEMPLATE],
  ['StatefulSet', TEMPLATE],
  ['ReplicaSet', TEMPLATE],
  ['ReplicationController', TEMPLATE],
  ['Job', TEMPLATE],
  ['CronJob', ['spec', 'jobTemplate', ...TEMPLATE]],
])

/** What `Workload` stands for: Pod, and every kind that makes Pods from a template. */
export const WORKLOAD_KINDS: readonly Kind[] = [...POD_PATHS.keys()].map(builtInKind)

/** Where a kind keeps a pod's `metadata` and `spec`: at its root for a Pod, and nowhere for other than workloads. */
export function podPath(kind: Kind): FieldPath | undefined {
  return kind.custom ? undefined : POD_PATHS.get(kind.kind)
}

/** Where a kind keeps its pod template. A Pod has none. */
export function templatePath(kind: Kind): FieldPath | undefined {
  const path = podPath(kind)
  return path?.length === 0 ? undefined : path
}
