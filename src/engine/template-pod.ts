// The Pods that Kubernetes' controllers make from a workload's template.
import { creationOf, type AdmissionRequest } from '../kube/admission-request.js'
import { draftOf, type Draft } from '../kube/draft.js'
import { apiVersionOf, builtInKind, type Kind } from '../kube/kinds.js'
import { isJsonList, isJsonObject, objectAt, stringAt, type Json, type KubeObject } from '../kube/object.js'
import { fillPod } from '../kube/pod-defaults.js'
import { templatePath } from '../kube/pod-spec.js'

/** The controller that acts on each kind of workload, and the kind that it makes if that is not a Pod. */
const CONTROLLERS: Readonly<Record<string, { readonly name: string; readonly makes?: string }>> = {
  CronJob: { name: 'cronjob', makes: 'Job' },
  DaemonSet: { name: 'daemon-set' },
  Deployment: { name: 'deployment', makes: 'ReplicaSet' },
  Job: { name: 'job' },
  ReplicaSet: { name: 'replicaset' },
  ReplicationController: { name: 'replication' },
  StatefulSet: { name: 'statefulset' },
}

const CONTROLLER_GROUPS = ['system:serviceaccounts', 'system:serviceaccounts:kube-system', 'system:authenticated']

/** The users of Kubernetes' controllers that make what a workload asks for, or clean up after a deletion. */
export const CONTROLLER_USERS: ReadonlySet<string> = new Set([
  'system:kube-controller-manager',
  'system:serviceaccount:kube-system:generic-garbage-collector',
  'system:serviceaccount:kube-system:namespace-controller',
  ...Object.keys(CONTROLLERS).map(controllerUserOf),
])

function controllerUserOf(kind: string): string {
  return `system:serviceaccount:kube-system:${CONTROLLERS[kind]?.name ?? ''}-controller`
}

/** The request that will create one of the workload's Pods, as far as the template tells. */
export function podCreationOf(
  workload: KubeObject,
  kind: Kind,
  { name, namespace, origin }: AdmissionRequest,
): AdmissionRequest & { readonly object: KubeObject } {
  const owner = builtInKind(CONTROLLERS[kind.kind]?.makes ?? kind.kind)
  const ownerName = name || stringAt(workload, 'metadata', 'generateName')
  const template = objectAt(workload, ...(templatePath(kind) ?? []))
  // Only what gets defaults is copied, since the rest may be large.
  const spec: Draft = { ...objectAt(template, 'spec') }
  for (const list of ['containers', 'initContainers']) spec[list] &&= draftOf(spec[list] as Json)
  fillPod(spec)
  const { labels, annotations, finalizers } = objectAt(template, 'metadata')
  const metadata = {
    ...(isJsonObject(labels) && { labels }),
    ...(isJsonObject(annotations) && { annotations }),
    ...(isJsonList(finalizers) && { finalizers }),
    generateName: `${ownerName}-`,
    namespace,
    ownerReferences: [
      { apiVersion: apiVersionOf(owner), kind: owner.kind, name: ownerName, uid: '', controller: true },
    ],
  }
  const object = { apiVersion: 'v1', kind: 'Pod', metadata, spec } as KubeObject
  const userInfo = { username: controllerUserOf(owner.kind), groups: CONTROLLER_GROUPS }
  return { ...creationOf(object, builtInKind('Pod'), origin), object, userInfo }
}
