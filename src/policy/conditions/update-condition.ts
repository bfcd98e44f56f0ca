// Whether an UPDATE may change what the cluster view holds of an object.
import type { ClusterNeeds, IndexDefinition } from '../../kube/cluster-view.js'
import type { Kind } from '../../kube/kinds.js'
import type { CompiledIndex } from '../compile/index-definition.js'
import { ALWAYS, and, NEVER, not, or, quoted, relation, test, type Formula } from './formula.js'
import { indexReads } from './index-reads.js'
import { COST_OF_COMPARING_FIELDS, isLonger } from './operations.js'

const FIXED_FIELDS = ['apiVersion', 'kind', ...['name', 'namespace', 'uid', 'creationTimestamp'].map(inMetadata)]

// Comparing a map or a list is charged by its length, so only a custom kind's top-level text could be dear.
const COST_OF_COMPARING_MAPS = COST_OF_COMPARING_FIELDS / 10

// An object with more labels or annotations is sent unread. A key has at most 317 characters, and a tenth is charged.
const MAX_KEYS = 500
const COST_OF_A_PREFIX = 40

export function updateCondition(kind: Kind, { wholeKinds, indexes }: ClusterNeeds): Formula {
  const isIt = ({ id }: Kind): boolean => id === kind.id
  const ofKind = indexes.filter(({ kinds }) => kinds.some(isIt))
  if (wholeKinds.some(isIt) || !ofKind.every(isCompiled)) return ALWAYS
  const { fields, prefixes } = indexReads(
    ofKind.map(({ source }) => source),
    kind.id === 'Pod',
  )
  // A built-in kind takes a new status only through its subresource.
  const changing = [...fields].filter((field) => !FIXED_FIELDS.includes(field) && (kind.custom || field !== 'status'))
  if (changing.some((field) => field === 'object' || !/^(metadata\.)?[a-z][a-zA-Z]{2,}$/.test(field))) return ALWAYS
  const partlyRead = Object.entries(prefixes).filter(([map]) => !fields.has(inMetadata(map)))
  return or(
    ...changing.sort().map((field) => differs(field, kind)),
    ...partlyRead.map(([map, starts]) => keysDiffer(inMetadata(map), [...starts].sort())),
  )
}

function isCompiled(index: IndexDefinition): index is CompiledIndex {
  return 'source' in index
}

function inMetadata(field: string): string {
  return `metadata.${field}`
}

function differs(field: string, { custom }: Kind): Formula {
  const of = (object: string): string => `(has(${object}.${field}) ? ${object}.${field} : null)`
  const cost = custom && !field.includes('.') ? COST_OF_COMPARING_FIELDS : COST_OF_COMPARING_MAPS
  return relation(of('object'), '!=', of('oldObject'), cost)
}

/** Whether a key that starts in one of these ways comes, goes or gets another value. */
function keysDiffer(map: string, prefixes: readonly string[]): Formula {
  if (prefixes.length === 0) return NEVER
  const isRead = or(...prefixes.map((prefix) => test(`key.startsWith(${quoted(prefix)})`, COST_OF_A_PREFIX)))
  const isInBoth = test(
    `[object, oldObject].all(b, has(b.${map}) && key in b.${map} && b.${map}[key] == a.${map}[key])`,
    50,
  )
  const changed = and(isRead, not(isInBoth))
  const anyChanged = test(`a.${map}.exists(key, ${changed.text})`, MAX_KEYS * changed.cost)
  const inOne = and(test(`has(a.${map})`), or(isLonger(`a.${map}`, MAX_KEYS), anyChanged))
  // The values have 256 KB in all, and each is compared four times.
  return test(`[object, oldObject].exists(a, ${inOne.text})`, 2 * inOne.cost + 4 * COST_OF_COMPARING_MAPS)
}
