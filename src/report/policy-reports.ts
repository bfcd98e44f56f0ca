// Findings in the two report formats that Kubernetes' policy tools share, one report for each object.
import type { Publication } from '../audit/publisher.js'
import type { ScannedObject, StoredFinding } from '../audit/roll-up.js'
import type { RuleError } from '../engine/finding.js'
import { apiVersionOf, conventionalPlural, defineKind, type Kind } from '../kube/kinds.js'
import { listAt, objectAt, stringAt, type Json, type JsonObject, type KubeObject } from '../kube/object.js'
import { clip } from './printable.js'
import { labelsOfInstance, objectReference, publishedName } from './published.js'
import { counted, lastingMessage, outcomeRemark, storedOutcome } from './wording.js'

// With texts of the longest, a report stays under etcd's 1.5 MB.
const MAX_RESULTS = 100
const MAX_TEXT_LENGTH = 2000

const SOURCE = 'portcullis'

/** The namespaced kind and the cluster-scoped one, by the name of the format. */
export const REPORT_KINDS = {
  policyreport: kindsOf('wgpolicyk8s.io', 'v1alpha2', 'PolicyReport'),
  openreports: kindsOf('openreports.io', 'v1alpha1', 'Report'),
}

function kindsOf(group: string, version: string, name: string): Kind[] {
  return [name, `Cluster${name}`].map((kind) =>
    defineKind({ group, version, kind, plural: conventionalPlural(kind), namespaced: kind === name, custom: true }),
  )
}

export function reportPublication(kind: Kind, instance: string): Publication {
  return {
    kind,
    maxObjects: Infinity,
    objectsFor: (source) => (kind.namespaced === (source.namespace !== '') ? reportsOn(source, kind, instance) : []),
    contentOf: (report) => [
      listAt(report, 'metadata', 'ownerReferences'),
      objectAt(report, 'scope'),
      objectAt(report, 'summary'),
      listAt(report, 'results'),
    ],
    renewalOf: () => Infinity,
    revise(wanted, stored, unread) {
      const scope = objectAt(stored, 'scope')
      const subject = { apiVersion: stringAt(scope, 'apiVersion'), kind: stringAt(scope, 'kind') }
      const found = new Set(listAt(wanted, 'results').map(faultOf))
      const unconfirmed = listAt(stored, 'results')
        .filter((result) => !found.has(faultOf(result)) && stringAt(result, 'result') !== 'error')
        .filter((result) =>
          unread.leavesOpen(subject, { policy: stringAt(result, 'policy'), rule: stringAt(result, 'rule') }),
        )
        .map((result) => ({ ...objectAt(result), properties: { ...objectAt(result, 'properties'), stale: 'true' } }))
      return unconfirmed.length === 0
        ? wanted
        : withResults(wanted ?? stored ?? {}, [...listAt(wanted, 'results'), ...unconfirmed])
    },
  }
}

function faultOf(result: Json): string {
  return JSON.stringify([stringAt(result, 'policy'), stringAt(result, 'rule'), stringAt(result, 'properties', 'field')])
}

/** Notes are left out, since the formats have no result that is not a fault. */
function reportsOn(source: ScannedObject, kind: Kind, instance: string): KubeObject[] {
  const faults = source.findings.filter(({ outcome }) => outcome !== 'noted')
  const results = [...faults.map((finding) => resultOf(finding, source)), ...source.errors.map(errorOf)]
  if (results.length === 0) return []
  if (results.length > MAX_RESULTS) {
    const rest = results.splice(MAX_RESULTS - 1)
    const message = `${counted(rest.length, 'more result')} did not fit here; "portcullis scan" shows them all.`
    results.push({ source: SOURCE, policy: SOURCE, rule: 'too-many-results', result: 'warn', message })
  }
  const { apiVersion, namespace, name, uid } = source
  const metadata = {
    name: publishedName(instance, source),
    ...(namespace !== '' && { namespace }),
    labels: { ...source.labels, ...labelsOfInstance(instance) },
    ...(uid !== '' && { ownerReferences: [{ apiVersion, kind: source.kind, name, uid }] }),
  }
  return [
    withResults({ apiVersion: apiVersionOf(kind), kind: kind.kind, metadata, scope: objectReference(source) }, results),
  ]
}

function withResults(report: KubeObject, results: readonly Json[]): KubeObject {
  const counts = ['pass', 'fail', 'warn', 'error', 'skip'].map(
    (name) => [name, results.filter((one) => stringAt(one, 'result') === name).length] as const,
  )
  return { ...report, summary: Object.fromEntries(counts), results }
}

function resultOf(finding: StoredFinding, { labels }: ScannedObject): JsonObject {
  const { policy, rule, field, symptom, fix, stale } = finding
  const isDenial = (finding.wouldBe ?? finding.outcome) === 'denied'
  const remark = outcomeRemark(finding) ?? ''
  const texts = { ...labels, outcome: storedOutcome(finding), field, symptom, fix, remark, stale: stale ? 'true' : '' }
  const properties = Object.entries(texts).filter(([, text]) => text !== '')
  return {
    source: SOURCE,
    policy,
    rule,
    result: isDenial ? 'fail' : 'warn',
    severity: isDenial ? 'high' : 'medium',
    message: clip(lastingMessage(finding), MAX_TEXT_LENGTH),
    properties: Object.fromEntries(properties.map(([key, text]) => [key, clip(text, MAX_TEXT_LENGTH)])),
  }
}

function errorOf({ policy, rule, message }: RuleError): JsonObject {
  return { source: SOURCE, policy, rule, result: 'error', message: clip(message, MAX_TEXT_LENGTH) }
}
