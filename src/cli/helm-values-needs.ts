import { createHash } from 'node:crypto'
import type { Operation, ResourceRule } from '../kube/admission-request.js'
import type { Kind } from '../kube/kinds.js'
import { podPath, WORKLOAD_KINDS } from '../kube/pod-spec.js'
import { groupBy } from '../manifests/group-by.js'
import type { PolicySet, Rule } from '../policy/policy-set.js'

/** What the chart registers and grants for a policy set. */
export interface ChartNeeds {
  /** What can be patched. */
  readonly mutate: readonly ResourceRule[]
  /** What an enforcing policy judges. */
  readonly validate: readonly ResourceRule[]
  /** What only policies in dry-run judge. It always fails open. */
  readonly dryRun: readonly ResourceRule[]
  /** RBAC rules, less their verbs. */
  readonly read: readonly { readonly apiGroups: readonly string[]; readonly resources: readonly string[] }[]
  /** Of the policies, so that the chart can refuse settings for a misspelt one before any pod fails on them. */
  readonly names: readonly string[]
}

/** One cell of a webhook rule's product. */
interface Request {
  readonly group: string
  readonly version: string
  readonly resource: string
  readonly operation: Operation
}

const OPERATIONS: readonly Operation[] = ['CREATE', 'UPDATE', 'DELETE', 'CONNECT']

// The API server shows its own admission settings to no webhook, so that none can keep itself from being removed.
const UNSENT_GROUP = 'admissionregistration.k8s.io'

const TEMPLATE_KINDS = WORKLOAD_KINDS.filter((kind) => podPath(kind)?.length !== 0)

/** Notes count too, since settings in the chart's values can make a warning or a denial of one. */
export function chartNeeds(policies: PolicySet): ChartNeeds {
  const rules = policies.policies.flatMap((policy) => policy.rules)
  const enforcing = rules.filter((rule) => rule.mode === 'enforce')
  const enforced = enforcing.flatMap(requestsOf)
  const judged = rules.flatMap(requestsOf)
  // A request that matched both lists would be reviewed, and warned about, twice.
  const shared = withOverlapping(enforced, judged)
  return {
    mutate: toRules(enforcing.flatMap(patchableRequestsOf)),
    validate: toRules(shared),
    dryRun: toRules(judged.filter((request) => !shared.includes(request))),
    read: readRules(policies.needs.kinds),
    names: policies.policies.map(({ name }) => name),
  }
}

/** Lets the chart tell whether given values were derived from the bundled policies that it ships with. */
export function digestOf(needs: ChartNeeds): string {
  return `sha256:${createHash('sha256').update(JSON.stringify(needs)).digest('hex')}`
}

function requestsOf(rule: Rule): Request[] {
  return rule.resourceRules().flatMap(({ apiGroups, apiVersions, resources, operations }) => {
    const named = OPERATIONS.filter((operation) => operations.includes(operation) || operations.includes('*'))
    const sentGroups = apiGroups.filter((group) => group !== UNSENT_GROUP)
    return sentGroups.flatMap((group) =>
      apiVersions.flatMap((version) =>
        resources.flatMap((resource) => named.map((operation) => ({ group, version, resource, operation }))),
      ),
    )
  })
}

function patchableRequestsOf(rule: Rule): Request[] {
  if (rule.action !== 'mutate') return []
  const holdsTemplate = ({ group, resource }: Request): boolean =>
    TEMPLATE_KINDS.some((kind) => kind.group === group && kind.plural === resource)
  return requestsOf(rule).filter((request) => !(rule.writesPodSpec === true && holdsTemplate(request)))
}

/** Those of `all` that overlap the seeds, directly or through each other's wildcards. */
function withOverlapping(seeds: readonly Request[], all: readonly Request[]): Request[] {
  const found = all.filter((request) => seeds.some((seed) => overlap(seed, request)))
  return found.length === seeds.length ? found : withOverlapping(found, all)
}

/** Versions do not count: the API server converts a request to a version that the webhook takes. */
function overlap(a: Request, b: Request): boolean {
  const meet = (x: string, y: string): boolean => x === y || x === '*' || y === '*'
  const [resourceA = '', subResourceA = ''] = a.resource.split('/')
  const [resourceB = '', subResourceB = ''] = b.resource.split('/')
  return (
    a.operation === b.operation &&
    meet(a.group, b.group) &&
    meet(resourceA, resourceB) &&
    meet(subResourceA, subResourceB)
  )
}

function toRules(requests: readonly Request[]): ResourceRule[] {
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

function readRules(kinds: readonly Kind[]): ChartNeeds['read'] {
  return sortedGroups(kinds, ({ group }) => [group]).map((same) => ({
    apiGroups: [same[0].group],
    resources: [...new Set(same.map(({ plural }) => plural))].sort(),
  }))
}

function sortedGroups<T>(items: readonly T[], keyOf: (item: T) => readonly string[]): [T, ...T[]][] {
  const groups = groupBy(items, (item) => keyOf(item).join(' '))
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group)
}
