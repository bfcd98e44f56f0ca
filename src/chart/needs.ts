import { kindsReadByAudit } from '../audit/audit-reader.js'
import { changeResourceRules, dependentKinds } from '../audit/change-scope.js'
import type { ResourceRule } from '../kube/admission-request.js'
import type { Kind } from '../kube/kinds.js'
import { templatePath, WORKLOAD_KINDS } from '../kube/pod-spec.js'
import { knownNames } from '../policy/config/known-names.js'
import type { PolicySet } from '../policy/policy-set.js'
import { claimsOn, matchConditions, type Claim, type MatchCondition } from './conditions.js'
import { isSentOnlyForChanges, reasonsToCall, type Reason, type RuleReason } from './reasons.js'
import { namesOf, overlap, requestsIn, sortedGroups, toRules, type Request } from './requests.js'

/** What the chart registers and grants for a policy set. */
export interface ChartNeeds {
  /** What can be patched. */
  readonly mutate: readonly ResourceRule[]
  /** What an enforcing policy judges, and fails closed if the chart does. */
  readonly validate: readonly ResourceRule[]
  /** What an enforcing policy judges, but fails open unless one of the `claims` holds. Only wildcards overlap it. */
  readonly lenient: readonly ResourceRule[]
  /** What only policies in dry-run judge. It always fails open. */
  readonly dryRun: readonly ResourceRule[]
  /** What is sent only to tell what it breaks, and the ConfigMaps of bundled rules. It is as lenient. */
  readonly changes: readonly ResourceRule[]
  readonly claims: readonly Claim[]
  readonly mutateIf: readonly MatchCondition[]
  readonly validateIf: readonly MatchCondition[]
  /** RBAC rules, less their verbs. */
  readonly read: readonly { readonly apiGroups: readonly string[]; readonly resources: readonly string[] }[]
  /** The same for the audit, which also reads every kind that is judged. */
  readonly auditRead: ChartNeeds['read']
  /** Of the policies, retired ones too, so that the chart can refuse settings for a misspelt one before any pod fails on them. */
  readonly names: readonly string[]
}

const TEMPLATE_KINDS = WORKLOAD_KINDS.filter((kind) => templatePath(kind) !== undefined)

// A cluster in trouble is mended through these, and by deletions.
const VITAL_RESOURCES = ['nodes', 'configmaps']

/** Notes count too, since settings in the chart's values can make a warning or a denial of one. */
export function chartNeeds(policies: PolicySet): ChartNeeds {
  const reasons = reasonsToCall(policies, requestsIn(changeResourceRules(policies)))
  const ofRules = reasons.filter((reason) => 'rule' in reason)
  const enforcing = ofRules.filter(({ rule }) => rule.mode === 'enforce')
  const isJudged = (reason: Reason): boolean => 'rule' in reason && !reason.needsSuggestion
  const judged = requestsOf(reasons.filter(isJudged))
  // A request that matched two lists would be reviewed, and warned about, twice.
  const enforced = withOverlapping(requestsOf(enforcing.filter(isJudged)), judged)
  const dryRun = judged.filter((request) => !enforced.includes(request))
  const changes = requestsOf(reasons).filter((request) => !judged.some((other) => overlap(request, other)))
  const vital = enforced.flatMap(vitalPartsOf)
  const shared = enforced.filter((request) => !vital.includes(request) && isSentOnlyForChanges(request, reasons))
  const lenient = [...vital, ...shared]
  const patching = enforcing.filter(canPatch)
  return {
    mutate: toRules(requestsOf(patching)),
    validate: toRules(enforced.filter((request) => !lenient.includes(request))),
    lenient: toRules(lenient),
    dryRun: toRules(dryRun),
    changes: toRules(changes),
    claims: claimsOn(enforcing, { ifDenying: [...vital, ...changes], always: shared }),
    mutateIf: matchConditions(patching),
    validateIf: matchConditions(reasons),
    read: readRules([...policies.needs.kinds, ...dependentKinds(policies)]),
    auditRead: readRules(kindsReadByAudit(policies)),
    names: [...knownNames(policies.policies, policies.retiredRules).keys()].sort(),
  }
}

function requestsOf(reasons: readonly Reason[]): Request[] {
  return reasons.map(({ request }) => request)
}

function canPatch({ rule, request: { group, resource } }: RuleReason): boolean {
  const holdsTemplate = TEMPLATE_KINDS.some((kind) => kind.group === group && kind.plural === resource)
  return rule.action === 'mutate' && !(rule.writesPodSpec === true && holdsTemplate)
}

/** The request itself if all of it is vital, and else what its wildcards cover of that. */
function vitalPartsOf(request: Request): Request[] {
  const { plural } = namesOf(request)
  if (request.operation === 'DELETE' || (request.group === '' && VITAL_RESOURCES.includes(plural))) return [request]
  return VITAL_RESOURCES.map((vital) => ({
    ...request,
    group: '',
    resource: request.resource.replace(plural, vital),
  })).filter((part) => overlap(part, request))
}

/** Those of `all` that overlap the seeds, directly or through each other's wildcards. */
function withOverlapping(seeds: readonly Request[], all: readonly Request[]): Request[] {
  const found = all.filter((request) => seeds.some((seed) => overlap(seed, request)))
  return found.length === seeds.length ? found : withOverlapping(found, all)
}

function readRules(kinds: readonly Kind[]): ChartNeeds['read'] {
  return sortedGroups(kinds, ({ group }) => [group]).map((same) => ({
    apiGroups: [same[0].group],
    resources: [...new Set(same.map(({ plural }) => plural))].sort(),
  }))
}
