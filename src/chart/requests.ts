// Webhook rules, taken apart into single requests and put together again.
import { OPERATIONS, type Operation, type ResourceRule } from '../kube/admission-request.js'
import { groupBy } from '../kube/group-by.js'

/** One cell of a webhook rule's product. */
export interface Request {
  readonly group: string
  readonly version: string
  readonly resource: string
  readonly operation: Operation
}

// The API server shows its own admission settings to no webhook, so that none can keep itself from being removed.
const UNSENT_GROUP = 'admissionregistration.k8s.io'

export function requestsIn(rules: readonly ResourceRule[]): Request[] {
  return rules.flatMap(({ apiGroups, apiVersions, resources, operations }) => {
    const named = OPERATIONS.filter((operation) => operations.includes(operation) || operations.includes('*'))
    const sentGroups = apiGroups.filter((group) => group !== UNSENT_GROUP)
    return sentGroups.flatMap((group) =>
      apiVersions.flatMap((version) =>
        resources.flatMap((resource) => named.map((operation) => ({ group, version, resource, operation }))),
      ),
    )
  })
}

/** `pods/status` gives both names. */
export function namesOf({ resource }: Request): { plural: string; subResource: string } {
  const [plural = '', subResource = ''] = resource.split('/')
  return { plural, subResource }
}

/** Versions do not count: the API server converts a request to a version that the webhook takes. */
export function overlap(a: Request, b: Request): boolean {
  return meet(a.group, b.group) && overlapInAnyGroup(a, b)
}

export function overlapInAnyGroup(a: Request, b: Request): boolean {
  if (a.operation !== b.operation) return false
  if (!a.resource.includes('*') && !b.resource.includes('*')) return a.resource === b.resource
  const [first, second] = [namesOf(a), namesOf(b)]
  return meet(first.plural, second.plural) && meet(first.subResource, second.subResource)
}

function meet(a: string, b: string): boolean {
  return a === b || a === '*' || b === '*'
}

export function toRules(requests: readonly Request[]): ResourceRule[] {
  const resources = sortedGroups(requests, ({ group, version, resource }) => [group, version, resource]).map(
    (same) => ({
      ...same[0],
      operations: OPERATIONS.filter((each) => same.some(({ operation }) => operation === each)),
    }),
  )
  // The API server refuses a wildcard beside a resource that it covers.
  const key = ({ group, version, resource, operations }: (typeof resources)[number]): string[] => [
    group,
    version,
    resource.includes('*') ? resource : '',
    ...operations,
  ]
  return sortedGroups(resources, key).map((same) => ({
    apiGroups: [same[0].group],
    apiVersions: [same[0].version],
    resources: same.map(({ resource }) => resource),
    operations: same[0].operations,
  }))
}

export function sortedGroups<T>(items: readonly T[], keyOf: (item: T) => readonly string[]): [T, ...T[]][] {
  const groups = groupBy(items, (item) => keyOf(item).join(' '))
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group)
}
