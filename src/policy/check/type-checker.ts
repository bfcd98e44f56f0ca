import { ExpressionError, type Call, type Expression } from '../../cel/ast.js'
import { check, describe, isAssignable, typeOfValue } from '../../cel/check.js'
import { didYouMean } from '../../cel/nearest.js'
import { bool, dyn, listOf, optionalOf, recordOf, string, type Type } from '../../cel/types.js'
import type { Kind } from '../../kube/kinds.js'
import { ACCESS_KEYS } from '../../kube/rbac.js'
import { formatPosition, InputError } from '../../manifests/input-error.js'
import { BUILTINS_BY_NAME } from '../builtins/all.js'
import { indexNamedIn, isClusterCall, kindNamedIn } from '../compile/cluster-calls.js'
import { Code, type Body } from '../source/code.js'
import type { Compiler } from '../compile/compiler.js'
import { requireRealLiterals } from './misspelt-literals.js'
import type { LibraryFunction, LibraryIndex, Scope, Step, Variable, Vocabulary } from '../compile/scope.js'
import { subjectKinds, type SubjectKinds } from './subject-kinds.js'
import { objectType, rootType } from './subject-types.js'

type CheckArgument = (argument: Expression) => Type

/** Infers the type of each expression, and throws for a field that does not exist or an operation that cannot work. */
export class TypeChecker {
  private readonly types = new Map<Variable | LibraryIndex, Type>()
  private subjects: SubjectKinds | undefined
  private readonly calls: Map<LibraryFunction, { args: readonly Type[]; result: Type }[]>
  /** Calls are told apart by the identity of their arguments' types, so `object` has one type for each set of kinds. */
  private readonly rootTypes: Map<string, Type | undefined>

  /** A checker with a `caller` is for one call of a function, and holds the types of its arguments and steps. */
  constructor(
    private readonly compiler: Compiler,
    private readonly caller?: { readonly root: TypeChecker; readonly scope: Scope; readonly isForCall: boolean },
  ) {
    this.calls = caller?.root.calls ?? new Map<LibraryFunction, []>()
    this.rootTypes = caller?.root.rootTypes ?? new Map<string, Type>()
  }

  code(body: Body, scope: Scope, kinds: readonly Kind[]): Type {
    if (!(body instanceof Code)) {
      return recordOf(
        'the record',
        Object.fromEntries([...body].map(([name, code]) => [name, this.code(code, scope, kinds)])),
      )
    }
    const kindNames = (): string[] => [...this.compiler.library.kinds.all.all(), ...kinds].map(({ kind }) => kind)
    body.locatingErrors(() => requireRealLiterals(body.expression, kindNames))
    return body.locatingErrors(() =>
      check(body.expression, {
        variable: (name) => {
          const variable = scope.lookUp(name)
          return variable && this.variable(variable, kinds, body)
        },
        call: (call, checkArgument) => this.call(call, checkArgument, scope.vocabulary),
      }),
    )
  }

  /** `unusedKinds` are what `object` may be if no rule or index uses the step. */
  step(step: Step, unusedKinds: readonly Kind[] = []): Type {
    if (this.caller !== undefined && step.scope !== this.caller.scope) return this.caller.root.step(step)
    return this.remembered(step, () => this.code(step.code, step.scope, this.subjectsOf(step, unusedKinds)))
  }

  /** No function is recursive, so each is checked anew for the types it is called with. */
  function(definition: LibraryFunction, args: readonly Type[], isForCall = false): Type {
    const calls = this.calls.get(definition) ?? []
    this.calls.set(definition, calls)
    const earlier = calls.find((call) => call.args.every((arg, i) => arg === args[i]))
    if (earlier !== undefined) return earlier.result
    const inner = new TypeChecker(this.compiler, {
      root: this.caller?.root ?? this,
      scope: definition.scope,
      isForCall,
    })
    definition.args.forEach((argument, position) => inner.types.set(argument, args[position] ?? dyn))
    for (const step of definition.scope.steps()) inner.step(step)
    const result = inner.code(definition.body, definition.scope, this.subjectsOf(definition))
    calls.push({ args, result })
    return result
  }

  /** The type of the values that it keeps. */
  index(index: LibraryIndex): Type {
    if (this.caller !== undefined) return this.caller.root.index(index)
    return this.remembered(index, () => this.code(index.value, index.scope, index.kinds))
  }

  private subjectsOf(definition: Step | LibraryFunction, unusedKinds: readonly Kind[] = []): readonly Kind[] {
    // A flat name was open to a rule for any kind.
    if (definition.scope.vocabulary.isDeprecated) return []
    const kinds = (this.caller?.root ?? this).kindsOf(definition)
    return kinds.length > 0 ? kinds : unusedKinds
  }

  private kindsOf(definition: Step | LibraryFunction): readonly Kind[] {
    return (this.subjects ??= subjectKinds(this.compiler.subjects)).get(definition) ?? []
  }

  private remembered(key: Variable | LibraryIndex, infer: () => Type): Type {
    const type = this.types.get(key) ?? infer()
    this.types.set(key, type)
    return type
  }

  private variable(variable: Variable, kinds: readonly Kind[], within: Code): Type {
    switch (variable.role) {
      case 'root': {
        const key = [variable.name, ...kinds.map(({ id }) => id).sort()].join(' ')
        const type = this.rootTypes.get(key) ?? rootType(variable.name, kinds)
        this.rootTypes.set(key, type)
        if (type !== undefined) return type
        const names = kinds.map(({ kind }) => kind).join(', ')
        throw within.error(`Only a workload has a ${variable.name}, and this is used for ${names}.`)
      }
      case 'constant': {
        const root = this.caller?.root ?? this
        return root.remembered(variable, () => renamed(typeOfValue(variable.value), variable.name))
      }
      case 'argument':
        return this.types.get(variable) ?? dyn
      case 'step':
        return this.step(variable, kinds)
      case 'loop':
        return elementType(this.step(variable.list, kinds), variable.list.code)
    }
  }

  private call(call: Call, checkArgument: CheckArgument, vocabulary: Vocabulary): Type | undefined {
    if (isClusterCall(call)) return this.clusterCall(call, checkArgument, vocabulary)
    if (call.target !== undefined) return undefined
    const definition = vocabulary.functions.get(call.name)
    if (definition === undefined) {
      const builtin = BUILTINS_BY_NAME.get(call.name)
      if (builtin === undefined) return undefined
      const given = requireTypes(call.args, builtin.parameters, builtin.usage, checkArgument)
      return typeof builtin.returns === 'function' ? builtin.returns(given) : builtin.returns
    }
    const args = call.args.map(checkArgument)
    // The first call and the last cause say enough.
    if (this.caller?.isForCall) return this.function(definition, args, true)
    try {
      return this.function(definition, args, true)
    } catch (thrown) {
      if (!(thrown instanceof InputError) || thrown.position === undefined) throw thrown
      // A fault that shows for any arguments is the function's; one that shows only for these is the caller's.
      this.function(
        definition,
        args.map(() => dyn),
      )
      const reason = `${call.name} cannot work with these arguments. At ${formatPosition(thrown.position)}: ${thrown.reason}`
      throw new ExpressionError(reason, call)
    }
  }

  private clusterCall(call: Call, checkArgument: CheckArgument, vocabulary: Vocabulary): Type {
    const usage = `cluster.${call.name}`
    if (call.name === 'can') {
      requireTypes(call.args.slice(0, 1), [string], usage, checkArgument)
      for (const access of call.args.slice(1)) requireAccessKeys(checkArgument(access), access)
      return bool
    }
    requireTypes(call.args, [string, string, string], usage, checkArgument)
    if (call.name === 'isFromFile') return bool
    if (call.name === 'find' || call.name === 'seen') return listOf(this.index(indexNamedIn(call, vocabulary)))
    const object = objectType([kindNamedIn(call, vocabulary)])
    return call.name === 'get' ? optionalOf(object) : listOf(object)
  }
}

function renamed(type: Type, name: string): Type {
  if (type.kind !== 'record') return type
  return { kind: 'record', name, field: (field) => type.field(field), fieldNames: () => type.fieldNames() }
}

export function elementType(type: Type, list: Code): Type {
  if (type.kind === 'list') return type.element
  if (type.kind === 'map' || type.kind === 'record') return string
  if (type.kind === 'dyn') return dyn
  const advice = type.kind === 'optional' ? ' Add .orValue([]).' : ''
  throw list.error(`A loop needs a list or a map, but this is ${describe(type)}.${advice}`)
}

function requireTypes(
  args: readonly Expression[],
  wanted: readonly Type[],
  usage: string,
  checkArgument: CheckArgument,
): Type[] {
  return args.map((argument, position) => {
    const given = checkArgument(argument)
    const parameter = wanted[position] ?? dyn
    if (isAssignable(given, parameter)) return given
    throw new ExpressionError(`${usage} needs ${describe(parameter)} here, but this is ${describe(given)}.`, argument)
  })
}

function requireAccessKeys(access: Type, written: Expression): void {
  const known: readonly string[] = ACCESS_KEYS
  const unknown = access.kind === 'record' ? access.fieldNames().find((key) => !known.includes(key)) : undefined
  if (unknown === undefined) return
  throw new ExpressionError(`cluster.can knows no "${unknown}".${didYouMean(unknown, known)}`, written)
}
