import { ExpressionError, type Call, type Expression } from '../../cel/ast.js'
import { typeNameOf } from '../../cel/convert.js'
import type { Evaluator } from '../../cel/environment.js'
import { spend, spendOnText } from '../../cel/meter.js'
import { didYouMean } from '../../cel/nearest.js'
import {
  EvaluationError,
  Failure,
  Optional,
  optionalValue,
  Unknown,
  type Result,
  type Value,
} from '../../cel/values.js'
import type { ClusterView, IndexDefinition, IndexEntry } from '../../kube/cluster-view.js'
import { findPosition, identityOf } from '../../kube/identity.js'
import type { Kind } from '../../kube/kinds.js'
import { isJsonObject, nameOf, namespaceOf, stringAt } from '../../kube/object.js'
import { ACCESS_KEYS, BINDINGS_BY_SUBJECT, isAllowed, ROLE_KINDS, type Access } from '../../kube/rbac.js'
import { Replacement, ViewWithReplacements } from '../../kube/view-with-replacements.js'
import { unknownKind } from '../source/kind-names.js'
import type { Frame } from '../policy-set.js'
import { ONLY_KEY } from './index-definition.js'
import type { LibraryIndex, Vocabulary } from './scope.js'
import { evaluateAll } from './evaluate-all.js'
import { including, type Uses } from './uses.js'
import { perObject } from '../../kube/remembered.js'

const CLUSTER_FUNCTIONS = ['get', 'list', 'find', 'seen', 'can', 'isFromFile']

// A look-up is a few hash probes; an access check walks a user's roles.
const LOOK_UP_STEPS = 5
const ACCESS_CHECK_STEPS = 200
const COPIES_PER_STEP = 20
// Up to here, copying is cheaper than remembering.
const SMALL_BUCKET = 16

type CompileArgument = (argument: Expression) => Evaluator<Frame>

interface CallSite {
  readonly compileIndex: (index: LibraryIndex) => IndexDefinition
  readonly vocabulary: Vocabulary
  readonly uses: Uses
}

/** `cluster` as a value, whose one field is `version`. */
export const clusterValue: Evaluator<Frame> = (frame) => {
  const version = frame.view.version()
  return version instanceof Unknown ? version : { version }
}

export function isClusterCall({ target }: Call): boolean {
  return target?.kind === 'identifier' && target.name === 'cluster'
}

export function compileClusterCall(
  call: Call,
  compileArgument: CompileArgument,
  { compileIndex, vocabulary, uses }: CallSite,
): Evaluator<Frame> {
  if (!CLUSTER_FUNCTIONS.includes(call.name)) {
    const hint = didYouMean(call.name, CLUSTER_FUNCTIONS) || ` It has ${CLUSTER_FUNCTIONS.join(', ')} and version.`
    throw new ExpressionError(`cluster has no function "${call.name}".${hint}`, { ...call, start: call.nameStart })
  }
  uses.roots = including(uses.roots, 'cluster')
  if (call.name === 'can') return compileCan(call, compileArgument, uses)
  const args = call.args.slice(1).map(compileArgument)

  if (call.name === 'find' || call.name === 'seen') {
    const written = indexNamedIn(call, vocabulary)
    const index = compileIndex(written)
    uses.indexes = including(uses.indexes, index)
    // An author's copy of a bundled index may spell its only key out.
    const [least, most] = [written.keys && vocabulary.isAuthors ? 1 : 0, call.name === 'seen' ? 1 : 2]
    requireForm(call, args.length >= least && args.length <= most, written.keys ? "'index', key" : "'index'")
    return withStrings(call, args, (frame, [key = ONLY_KEY, only]) =>
      otherValues(call.name === 'seen' ? frame.view.seen(index, key) : frame.view.find(index, key, only), frame),
    )
  }

  const kind = kindNamedIn(call, vocabulary)
  const namespace = kind.namespaced ? 1 : 0
  if (call.name !== 'isFromFile') uses.wholeKinds = including(uses.wholeKinds, kind)
  if (call.name === 'list') {
    requireForm(call, args.length <= namespace, `'${kind.kind}'${kind.namespaced ? ', namespace' : ''}`)
    return withStrings(call, args, (frame, [only]) => otherObjects(kind, only, frame))
  }
  requireForm(call, args.length === namespace + 1, `'${kind.kind}', ${kind.namespaced ? 'namespace, ' : ''}name`)
  const answer = call.name === 'get' ? getObject : isFromFile
  return withStrings(call, args, (frame, [first = '', second]) =>
    second === undefined ? answer(kind, '', first, frame) : answer(kind, first, second, frame),
  )
}

export function kindNamedIn(call: Call, { kinds }: Vocabulary): Kind {
  const name = literalName(call, 'a kind')
  const kind = kinds.named(name)
  if (kind === undefined) throw new ExpressionError(unknownKind(name, kinds), call.args[0] ?? call)
  return kind
}

export function indexNamedIn(call: Call, { indexes }: Vocabulary): LibraryIndex {
  const name = literalName(call, 'an index')
  const index = indexes.get(name)
  if (index !== undefined) return index
  throw new ExpressionError(`Unknown index "${name}".${didYouMean(name, indexes.names())}`, call.args[0] ?? call)
}

function literalName(call: Call, what: string): string {
  const [first] = call.args
  if (first?.kind === 'literal' && typeof first.value === 'string') return first.value
  const reason = 'since watches and RBAC are derived from it'
  throw new ExpressionError(`cluster.${call.name} starts with the name of ${what} in quotes, ${reason}.`, first ?? call)
}

function requireForm(call: Call, holds: boolean, parameters: string): void {
  if (!holds) throw new ExpressionError(`Write cluster.${call.name}(${parameters}).`, call)
}

function withStrings(
  call: Call,
  args: readonly Evaluator<Frame>[],
  answer: (frame: Frame, args: readonly string[]) => Result,
): Evaluator<Frame> {
  return (frame) => {
    const values = evaluateAll(args, frame)
    if (values instanceof Failure) return values
    spend(frame, LOOK_UP_STEPS)
    const wrong = values.find((value) => typeof value !== 'string')
    if (wrong !== undefined) return new EvaluationError(`cluster.${call.name} takes strings, not ${typeNameOf(wrong)}`)
    for (const text of values as string[]) spendOnText(frame, text.length)
    return answer(frame, values as string[])
  }
}

function isRequested(kind: Kind, namespace: string, name: string, { request, kind: requested }: Frame): boolean {
  return name === request.name && kind.id === requested.id && (!kind.namespaced || namespace === request.namespace)
}

function getObject(kind: Kind, namespace: string, name: string, frame: Frame): Result {
  if (isRequested(kind, namespace, name, frame)) return new Optional(frame.request.object)
  const object = frame.view.get(kind, namespace, name)
  if (object instanceof Unknown) return object
  return optionalValue(object)
}

function isFromFile(kind: Kind, namespace: string, name: string, { view }: Frame): boolean {
  return view.isFromFile?.(kind, namespace, name) ?? false
}

function otherObjects(kind: Kind, namespace: string | undefined, frame: Frame): Result {
  const objects = frame.view.list(kind, namespace)
  if (objects instanceof Unknown || kind.id !== frame.kind.id) return objects
  spend(frame, objects.length)
  return objects.filter((object) => !isRequested(kind, namespaceOf(object), nameOf(object), frame))
}

// The view hands out the same list until it changes, so a look-up need not cost more in a large bucket.
const valuesOfBucket = perObject((entries: readonly IndexEntry[]) => entries.map(({ value }) => value))

function otherValues(entries: readonly IndexEntry[] | Unknown, frame: Frame): Result {
  if (entries instanceof Unknown) return entries
  if (entries.length <= SMALL_BUCKET) {
    return entries
      .filter(({ kind, namespace, name }) => !isRequested(kind, namespace, name, frame))
      .map(({ value }) => value)
  }
  const values = valuesOfBucket(entries)
  const { kind, request } = frame
  const own = findPosition(entries, { kind, namespace: kind.namespaced ? request.namespace : '', name: request.name })
  if (own === undefined) return values
  spend(frame, Math.ceil(values.length / COPIES_PER_STEP))
  return values.toSpliced(own, 1)
}

function compileCan(call: Call, compileArgument: CompileArgument, uses: Uses): Evaluator<Frame> {
  requireForm(call, call.args.length === 2, "user, {'verb': 'get', 'resource': 'pods'}")
  for (const kind of ROLE_KINDS) uses.wholeKinds = including(uses.wholeKinds, kind)
  uses.indexes = including(uses.indexes, BINDINGS_BY_SUBJECT)
  const args = call.args.map(compileArgument)
  return (frame) => {
    const values = evaluateAll(args, frame)
    if (values instanceof Failure) return values
    const [user, written] = values
    const access = toAccess(written)
    if (typeof user !== 'string' || access === undefined) {
      return new EvaluationError(`cluster.can takes a user and a map of strings: ${ACCESS_KEYS.join(', ')}`)
    }
    spend(frame, ACCESS_CHECK_STEPS + user.length)
    return isAllowed(viewWithGrants(frame), user, access)
  }
}

/** A role or a binding under review counts as stored. */
function viewWithGrants({ view, kind, request: { object } }: Frame): ClusterView {
  if (object === null || ![...ROLE_KINDS, ...BINDINGS_BY_SUBJECT.kinds].some(({ id }) => id === kind.id)) return view
  return new ViewWithReplacements(view, [new Replacement(identityOf({ kind, object }), object)])
}

function toAccess(written: Value | undefined): Access | undefined {
  if (!isJsonObject(written) || !('verb' in written && 'resource' in written)) return undefined
  const known: readonly string[] = ACCESS_KEYS
  if (!Object.entries(written).every(([key, value]) => known.includes(key) && typeof value === 'string'))
    return undefined
  return Object.fromEntries(ACCESS_KEYS.map((key) => [key, stringAt(written, key)])) as Access
}
