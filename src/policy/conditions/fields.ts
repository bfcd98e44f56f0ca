// The request as a rule sees it, in terms of the request as the API server's CEL sees it.
import { dyn, listOf, recordOf, string, type Type } from '../../cel/types.js'
import { isStringMap } from '../../cel/values.js'
import type { Operation } from '../../kube/admission-request.js'
import type { Kind } from '../../kube/kinds.js'
import { podPath } from '../../kube/pod-spec.js'
import { schemaOf, schemaType } from '../../kube/schema.js'
import { isStruct } from '../../kube/type-table.js'
import type { RootName } from '../compile/scope.js'
import { isPrintable, NEVER, not, quoted, relation, test, type Formula } from './formula.js'
import { ANYTHING, choose, constant, decidedBy, just, then, type Field, type Outcomes, type Term } from './outcomes.js'

/** What is known of the requests for which a condition is derived. */
export interface Setting {
  readonly kind: Kind
  readonly operation: Operation
  readonly username?: string
  /** Rules see the workload with the patches that its Pods will get, so not the `spec` that the API server has. */
  readonly hasPatchedTemplate: boolean
  /** Params and tables are as they were loaded. Otherwise they may hold anything. */
  readonly trustsSettings: boolean
  /** Filled with those that a derivation asks for. Another value for the rest would give the same result. */
  readonly asked: Set<'username' | 'trustsSettings'>
}

export const USERNAME = 'request.userInfo.username'

const METADATA = schemaType('meta.v1.ObjectMeta')
const CUSTOM_OBJECT = recordOf('object', { metadata: METADATA })
const USER = sure('request.userInfo', recordOf('UserInfo', {}))

// The schema also marks required pointers as always present, which they are not before validation. These are none.
const EMBEDDED_STRUCTS = ['metadata', 'spec', 'template', 'jobTemplate']

const NONE = just({ is: 'optional' })

export function sure(text: string, type: Type): Field {
  return { is: 'field', text, type, isSure: true }
}

export function isWholeObject({ text }: Field): boolean {
  return text === 'object' || text === 'oldObject'
}

export function root(name: RootName, setting: Setting): Outcomes {
  const { kind, operation } = setting
  if (name === 'cluster') return ANYTHING
  if (name === 'request') return just({ is: 'request' })
  if (name === 'oldObject' && operation === 'CREATE') return constant(null)
  const text = name === 'oldObject' || operation === 'DELETE' ? 'oldObject' : 'object'
  const object = sure(text, schemaOf(kind) ?? CUSTOM_OBJECT)
  if (name === 'podSpec' || name === 'podMeta') return podPart(object, name, setting)
  return just(object)
}

export function podPart(object: Term | undefined, part: 'podSpec' | 'podMeta', setting: Setting): Outcomes {
  const path = podPath(setting.kind)
  if (path === undefined || object?.is !== 'field' || !isWholeObject(object)) return ANYTHING
  return [...path, part === 'podSpec' ? 'spec' : 'metadata'].reduce(
    (parent: Outcomes, key) => then(parent, (term) => select(term, String(key), setting)),
    just(object),
  )
}

/** `container.key`, which fails if the key is absent, unless the container is an optional. */
export function select(container: Term, key: string, setting: Setting): Outcomes {
  const found = lookUp(container, key, setting)
  if (container.is === 'optional') return found
  return then(found, (term) => (term.is === 'optional' && term.content ? just(term.content) : ANYTHING))
}

/** `container.?key`. */
export function lookUp(container: Term, key: string, setting: Setting): Outcomes {
  const some = (outcomes: Outcomes): Outcomes => then(outcomes, (content) => just({ is: 'optional', content }))
  if (container.is === 'optional') return container.content ? lookUp(container.content, key, setting) : NONE
  if (container.is === 'request') return some(ofRequest(key, setting))
  if (container.is === 'constant') {
    const { value } = container
    if (!isStringMap(value)) return value === null ? NONE : ANYTHING
    return Object.hasOwn(value, key) ? some(constant(value[key] ?? null)) : NONE
  }
  if (container === USER) return some(ofUser(key, setting))
  if (isWholeObject(container)) {
    if (key === 'kind') return some(constant(setting.kind.kind))
    if (key === 'apiVersion' || (key !== 'metadata' && setting.hasPatchedTemplate)) return ANYTHING
  }
  if (!isPrintable(key) || !['record', 'map', 'dyn'].includes(container.type.kind)) return ANYTHING
  const { field, isAbsent } = member(container, key)
  return choose(
    isAbsent,
    () => NONE,
    () => some(just(field)),
  )
}

/** Holds where a field cannot be used as this type. */
export function isNot({ text, type, isSure }: Field, wanted: 'string' | 'int' | 'bool' | 'list' | 'map'): Formula {
  return isSure && type.kind === wanted ? NEVER : relation(`type(${text})`, '!=', wanted)
}

function member(container: Field, key: string): { field: Field; isAbsent: Outcomes } {
  const { text, type } = container
  const isWord = /^[A-Za-z][A-Za-z0-9]*$/.test(key) && !['in', 'true', 'false', 'null'].includes(key)
  if (type.kind === 'record' && isWord) {
    const isEmbedded = isStruct(type) && type.alwaysPresent.includes(key) && EMBEDDED_STRUCTS.includes(key)
    const isThere = (isEmbedded && container.isSure) || (type === CUSTOM_OBJECT && key === 'metadata')
    const isSure = isThere || (type === METADATA && key !== 'creationTimestamp')
    const field = { ...sure(`${text}.${key}`, type.field(key) ?? dyn), isSure }
    return { field, isAbsent: decidedBy(isThere ? NEVER : not(test(`has(${field.text})`))) }
  }
  const valueType = type.kind === 'map' ? type.value : dyn
  const field = { ...sure(`${text}[${quoted(key)}]`, valueType), isSure: valueType === string }
  return { field, isAbsent: decidedBy(not(relation(quoted(key), 'in', text)), isNot(container, 'map')) }
}

function ofRequest(key: string, { kind, operation }: Setting): Outcomes {
  if (key === 'operation') return constant(operation)
  if (key === 'origin') return constant('admission')
  if (key === 'userInfo') return just(USER)
  if (key === 'namespace' && kind.namespaced) return just(sure('request.namespace', string))
  // Where the API server leaves the name out, rules get the object's.
  return key === 'name' ? just(sure('request.name', string), not(test('has(request.name)'))) : ANYTHING
}

function ofUser(key: string, { username, asked }: Setting): Outcomes {
  if (key === 'username') {
    asked.add('username')
    return username === undefined ? just(sure(USERNAME, string)) : constant(username)
  }
  const groups = sure('request.userInfo.groups', listOf(string))
  return key === 'groups' ? just(groups, not(test(`has(${groups.text})`))) : ANYTHING
}
