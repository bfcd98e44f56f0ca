// Findings as Warning Events, one for each rule and object.
import type { Publication } from '../audit/publisher.js'
import type { ScannedObject, StoredFinding } from '../audit/roll-up.js'
import { defineKind } from '../kube/kinds.js'
import { objectAt, stringAt, type KubeObject } from '../kube/object.js'
import { groupBy } from '../kube/group-by.js'
import { parseRuleName } from '../policy/policy-set.js'
import { oneLine } from './printable.js'
import { labelsOfInstance, objectReference, publishedName } from './published.js'
import { counted, explanation, lastingMessage, ruleLabel, sentence, STALE_REMARK } from './wording.js'

const EVENT = defineKind({ group: '', version: 'v1', kind: 'Event', plural: 'events', namespaced: true, custom: false })

// The API server drops an Event an hour after its last write, unless --event-ttl says otherwise.
const RENEWAL_MS = 30 * 60 * 1000

// About 15 MB of etcd, and 6 writes a second to keep them alive.
const MAX_EVENTS = 10_000

// What events.k8s.io allows a note.
const MAX_MESSAGE_LENGTH = 1024

const RULE_ANNOTATION = 'portcullis/rule'

export function eventPublication(instance: string): Publication {
  return {
    kind: EVENT,
    maxObjects: MAX_EVENTS,
    objectsFor(source) {
      const faults = source.findings.filter(({ outcome }) => outcome !== 'noted')
      return [...groupBy(faults, ruleLabel).values()].map((findings) => eventOf(instance, source, findings))
    },
    contentOf: ({ message = '', reason = '', type = '' }) => [message, reason, type],
    renewalOf: (stored) => (Date.parse(stringAt(stored, 'lastTimestamp')) || 0) + RENEWAL_MS,
    revise(wanted, stored, unread) {
      if (wanted !== undefined || stored === undefined) return wanted && stamped(wanted, stored)
      const { policy, name: rule } = parseRuleName(stringAt(stored, 'metadata', 'annotations', RULE_ANNOTATION))
      const about = objectAt(stored, 'involvedObject')
      const subject = { apiVersion: stringAt(about, 'apiVersion'), kind: stringAt(about, 'kind') }
      if (!unread.leavesOpen(subject, { policy, rule })) return undefined
      return stamped({ ...stored, message: markedStale(stringAt(stored, 'message')) }, stored)
    },
  }
}

function eventOf(
  instance: string,
  source: ScannedObject,
  [first, ...more]: [StoredFinding, ...StoredFinding[]],
): KubeObject {
  const rule = ruleLabel(first)
  const place = first.field + (more.length === 0 ? '' : ` and ${counted(more.length, 'more place')}`)
  // Without the symptom, which the reader is looking at already, so that the fix fits.
  const text = explanation({ ...first, message: lastingMessage(first), symptom: '' })
    .map(sentence)
    .join(' ')
  const message = oneLine(`[${rule}] ${place === '' ? '' : `${place}: `}${text}`, MAX_MESSAGE_LENGTH)
  return {
    apiVersion: 'v1',
    kind: EVENT.kind,
    metadata: {
      name: publishedName(instance, source, rule),
      // Where Kubernetes keeps the Events of cluster-scoped objects.
      namespace: source.namespace || 'default',
      labels: labelsOfInstance(instance),
      annotations: { [RULE_ANNOTATION]: rule },
    },
    involvedObject: objectReference(source),
    type: 'Warning',
    reason: 'PolicyViolation',
    message: first.stale ? markedStale(message) : message,
    source: { component: 'portcullis' },
    reportingComponent: 'portcullis',
  }
}

function markedStale(message: string): string {
  return message.startsWith(STALE_REMARK) ? message : oneLine(`${STALE_REMARK} ${message}`, MAX_MESSAGE_LENGTH)
}

function stamped(event: KubeObject, stored: KubeObject | undefined): KubeObject {
  const now = new Date().toISOString().replace(/\.\d+/, '')
  return {
    ...event,
    firstTimestamp: stored?.firstTimestamp ?? now,
    lastTimestamp: now,
    count: Number(stored?.count ?? 0) + 1,
  }
}
