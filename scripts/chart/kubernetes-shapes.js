// What the API server demands of the values that the chart passes on. Helm applies objects one by one, so a value that
// is refused only there leaves half an upgrade. Deep structures, such as an affinity's terms, are left to it.
import {
  closed,
  flag,
  integer,
  listOf,
  map,
  matching,
  oneOf,
  open,
  orEmpty,
  orNull,
  text,
  texts,
} from './schema-forms.js'

const DNS_LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?'
const SUBDOMAIN = `${DNS_LABEL}(\\.${DNS_LABEL})*`
const LABEL_WORD = '[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?'
const NUMBER = '([0-9]+\\.?[0-9]*|\\.[0-9]+)'
const LARGE_UNIT = '[KMGTPE]i|[kMGTPE]|[eE][-+]?[0-9]+'

export const dnsLabel = matching(DNS_LABEL, 63)
export const objectName = matching(SUBDOMAIN, 253)
export const serviceName = matching('[a-z]([-a-z0-9]*[a-z0-9])?', 63)
export const dataKey = matching('[-._a-zA-Z0-9]+', 253)

export const labelKey = matching(`(${SUBDOMAIN}/)?${LABEL_WORD}`)
const labelValue = orEmpty(matching(LABEL_WORD))
export const labels = { ...map, propertyNames: labelKey, additionalProperties: labelValue }

// Unlike a label's, an annotation's prefix may have capitals.
const annotationKey = matching(`(${SUBDOMAIN.replaceAll('a-z', 'A-Za-z')}/)?${LABEL_WORD}`)
export const annotations = { ...map, propertyNames: annotationKey, additionalProperties: text }

const quantity = (units) => ({ ...matching(`${NUMBER}(${units})?`), type: ['string', 'number', 'null'], minimum: 0 })
// The API server takes a memory of 512m, which is half a byte.
const bytes = quantity(LARGE_UNIT)
const amounts = orNull({
  ...closed({ cpu: quantity(`[num]|${LARGE_UNIT}`), memory: bytes, 'ephemeral-storage': bytes }),
  patternProperties: { '^hugepages-|/': quantity(LARGE_UNIT) },
})
export const resources = closed({ requests: amounts, limits: amounts })

export const toleration = closed({
  key: orEmpty(labelKey),
  operator: oneOf('', 'Equal', 'Exists', 'Lt', 'Gt'),
  value: labelValue,
  effect: oneOf('', 'NoSchedule', 'PreferNoSchedule', 'NoExecute'),
  tolerationSeconds: integer,
})

const selector = closed({ matchLabels: labels, matchExpressions: listOf(map) })
const terms = closed({
  requiredDuringSchedulingIgnoredDuringExecution: {},
  preferredDuringSchedulingIgnoredDuringExecution: listOf(map),
})
export const affinity = closed({ nodeAffinity: terms, podAffinity: terms, podAntiAffinity: terms })

export const spreadConstraint = closed(
  {
    topologyKey: labelKey,
    maxSkew: { ...integer, minimum: 1 },
    whenUnsatisfiable: oneOf('DoNotSchedule', 'ScheduleAnyway'),
    labelSelector: selector,
    matchLabelKeys: listOf(labelKey),
    minDomains: { ...integer, minimum: 1 },
    nodeAffinityPolicy: oneOf('Honor', 'Ignore'),
    nodeTaintsPolicy: oneOf('Honor', 'Ignore'),
  },
  ['topologyKey', 'maxSkew', 'whenUnsatisfiable'],
)

const id = { ...integer, minimum: 0, maximum: 2 ** 31 - 1 }
const profile = closed({ type: oneOf('RuntimeDefault', 'Localhost', 'Unconfined'), localhostProfile: text }, ['type'])
const sharedSecurity = {
  runAsUser: orNull(id),
  runAsGroup: orNull(id),
  runAsNonRoot: orNull(flag),
  seccompProfile: orNull(profile),
  appArmorProfile: profile,
  seLinuxOptions: map,
  windowsOptions: map,
}

export const podSecurityContext = closed({
  ...sharedSecurity,
  fsGroup: orNull(id),
  fsGroupChangePolicy: oneOf('Always', 'OnRootMismatch'),
  seLinuxChangePolicy: text,
  supplementalGroups: listOf(id),
  supplementalGroupsPolicy: oneOf('Merge', 'Strict'),
  sysctls: listOf(map),
})

export const securityContext = closed({
  ...sharedSecurity,
  allowPrivilegeEscalation: orNull(flag),
  readOnlyRootFilesystem: orNull(flag),
  capabilities: orNull(closed({ add: texts, drop: texts })),
  privileged: flag,
  procMount: oneOf('Default', 'Unmasked'),
})

export const variable = closed({ name: matching('[ -<>-~]+'), value: text, valueFrom: map }, ['name'])
export const volume = open({ name: dnsLabel }, ['name'])
export const volumeMount = closed(
  {
    name: dnsLabel,
    mountPath: { ...text, minLength: 1 },
    readOnly: flag,
    recursiveReadOnly: text,
    subPath: text,
    subPathExpr: text,
    mountPropagation: text,
  },
  ['name', 'mountPath'],
)

const cidr = matching('([0-9]{1,3}(\\.[0-9]{1,3}){3}|[0-9a-fA-F]*:[0-9a-fA-F:.]+)/[0-9]{1,3}')
const ipBlock = closed({ cidr, except: listOf(cidr) }, ['cidr'])
export const peer = { ...closed({ ipBlock, namespaceSelector: selector, podSelector: selector }), minProperties: 1 }

const port = { type: ['integer', 'string'], minimum: 1, maximum: 65535 }
export const egressRule = closed({
  to: listOf(peer),
  ports: listOf(closed({ port, endPort: port, protocol: oneOf('TCP', 'UDP', 'SCTP') })),
})
