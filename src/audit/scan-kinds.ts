import { creationOf, type ResourceRule } from '../kube/admission-request.js'
import { builtInKind, defineKind, splitApiVersion, type Kind, type KindRegistry } from '../kube/kinds.js'
import { listAt, stringAt, valueAt, type JsonObject } from '../kube/object.js'
import type { PolicySet } from '../policy/policy-set.js'
import type { ApiClient } from '../api/api-client.js'
import { unreadFor, type Unread } from '../api/unread.js'

/** Owners before what they make. */
const WORKLOAD_ORDER = [
  'CronJob',
  'DaemonSet',
  'Deployment',
  'ReplicationController',
  'StatefulSet',
  'Job',
  'ReplicaSet',
  'Pod',
].map(builtInKind)

const MADE_BY_WORKLOADS = WORKLOAD_ORDER.slice(-3)

/** Whether some rule has a say when an object of the kind is created. */
export function isJudged(kind: Kind, { policies }: PolicySet): boolean {
  const target = { ...creationOf({}, kind), kind }
  return policies.some(({ rules }) => rules.some((rule) => rule.appliesTo(target)))
}

/** The judged kinds, and the workloads that may own them, in the order in which a scan must meet them. */
export function kindsToScan(policies: PolicySet): Kind[] {
  const judged = policies.kinds.all().filter((kind) => isJudged(kind, policies))
  const needsOwners = MADE_BY_WORKLOADS.some((kind) => judged.includes(kind))
  return [
    ...WORKLOAD_ORDER.filter((kind) => judged.includes(kind) || (needsOwners && kind.id !== 'Pod')),
    ...judged.filter((kind) => !WORKLOAD_ORDER.includes(kind)),
  ]
}

/** A native policy names resources that nothing need declare, so the server is asked what they are. */
export async function discoverKinds(
  client: ApiClient,
  { policies, kinds }: PolicySet,
): Promise<{ kinds: Kind[]; unread: Unread[] }> {
  const resourceRules = policies.flatMap(({ rules }) => rules).flatMap((rule) => rule.resourceRules())
  const groups = new Set(resourceRules.flatMap((rule) => groupsBeyond(kinds, rule)))
  const found = { kinds: [] as Kind[], unread: [] as Unread[] }
  if (groups.size === 0) return found

  const ask = (path: string): Promise<JsonObject> =>
    client.call('GET', path).catch((thrown: unknown) => {
      found.unread.push(unreadFor(`the list of kinds at ${path}`, thrown))
      return {}
    })
  for (const group of listAt(await ask('/apis'), 'groups')) {
    if (!groups.has('*') && !groups.has(stringAt(group, 'name'))) continue
    const apiVersion = stringAt(group, 'preferredVersion', 'groupVersion')
    for (const resource of listAt(await ask(`/apis/${apiVersion}`), 'resources')) {
      const verbs = listAt(resource, 'verbs')
      if (!verbs.includes('list') || !verbs.includes('create')) continue
      found.kinds.push(
        defineKind({
          ...splitApiVersion(apiVersion),
          kind: stringAt(resource, 'kind'),
          plural: stringAt(resource, 'name'),
          namespaced: valueAt(resource, ['namespaced']) === true,
          custom: true,
        }),
      )
    }
  }
  return found
}

function groupsBeyond(kinds: KindRegistry, { apiGroups, resources }: ResourceRule): string[] {
  const known = kinds.all()
  return apiGroups.filter((group) =>
    resources.some((resource) => !known.some((kind) => kind.group === group && kind.plural === resource.split('/')[0])),
  )
}
