import { ExpressionError, partsOf, type Call, type Expression } from '../../cel/ast.js'
import { compile } from '../../cel/compile.js'
import type { Environment, Evaluator } from '../../cel/environment.js'
import { resolveCall } from '../../cel/resolve.js'
import { Failure, type Value } from '../../cel/values.js'
import type { IndexDefinition } from '../../kube/cluster-view.js'
import { EPHEMERAL_FIELD } from '../../kube/ephemeral-containers.js'
import type { Kind } from '../../kube/kinds.js'
import { BUILTINS_BY_NAME } from '../builtins/all.js'
import { callBuiltin } from './builtin-call.js'
import { clusterValue, compileClusterCall, isClusterCall } from './cluster-calls.js'
import { Code, type Body, type Site } from '../source/code.js'
import { callFunction } from './function-call.js'
import { compileIndex, IndexFrames } from './index-definition.js'
import type { Library } from './library.js'
import type { Frame } from '../policy-set.js'
import { rootEvaluators, type RootEvaluators } from './root-variables.js'
import type { Argument, Declared, LibraryFunction, LibraryIndex, Loop, Scope, Step, Variable } from './scope.js'
import { evaluateAll } from './evaluate-all.js'
import { blamingTables } from './table-blame.js'
import { including, Uses } from './uses.js'

export interface Compiled {
  readonly evaluate: Evaluator<Frame>
  readonly uses: Uses
}

type Definition = Step | LibraryFunction

/** Turns the expressions of policies and libraries into evaluators, and records what each reads. */
export class Compiler {
  /** Where an author's file first names each definition of a library. */
  readonly mentions = new Map<Declared, Site>()
  /** What each rule and index uses, and the kinds that `object` has there. */
  readonly subjects: { readonly uses: Uses; readonly kinds: readonly Kind[] }[] = []
  private readonly roots: RootEvaluators
  private readonly indexFrames: IndexFrames
  private readonly resultSlots = new Map<LibraryFunction, number>()
  private readonly compiled = new Map<Definition, Compiled>()
  private readonly indexes = new Map<LibraryIndex, IndexDefinition>()
  private readonly staleSlots = new Map<Loop, number[]>()
  private readonly searchedConstants = new Map<Value, boolean>()
  private readonly inProgress: (Definition | LibraryIndex)[] = []

  constructor(readonly library: Library) {
    this.roots = rootEvaluators(library.slots)
    this.indexFrames = new IndexFrames(library.slots)
  }

  body(body: Body, scope: Scope, uses: Uses): Evaluator<Frame> {
    if (body instanceof Code) return this.code(body, scope, uses)
    const names = [...body.keys()]
    const evaluators = [...body.values()].map((code) => this.body(code, scope, uses))
    // Copies of one template share a shape, and keep a key such as __proto__ as their own.
    const template = Object.fromEntries<Value>(names.map((name) => [name, null]))
    return (frame) => {
      const values = evaluateAll(evaluators, frame)
      if (values instanceof Failure) return values
      const record = { ...template }
      let position = 0
      for (const name of names) record[name] = values[position++] as Value
      return record
    }
  }

  expression(expression: Expression, scope: Scope, uses: Uses, site?: Site): Evaluator<Frame> {
    const mention = <Named extends Declared>(named: Named): Named => {
      if (site && scope.vocabulary.isAuthors && !this.mentions.has(named)) this.mentions.set(named, site)
      return named
    }
    const environment: Environment<Frame> = {
      variable: (name) => {
        const variable = scope.lookUp(name)
        if (variable?.role === 'step' || variable?.role === 'constant') mention(variable)
        if (variable === undefined) this.refuseUnreachable(name, expression)
        return variable && this.variable(variable, uses)
      },
      call: (call, compileArgument) => this.call(call, compileArgument, scope, uses, mention),
      names: () => ({
        variables: scope.names(),
        functions: [...scope.vocabulary.functions.names(), ...BUILTINS_BY_NAME.keys()],
      }),
    }
    return compile(expression, environment)
  }

  step(step: Step): Compiled {
    return this.define(step, (uses) => {
      const { slot } = step
      const compute = this.body(step.code, step.scope, uses)
      for (const loop of uses.loops) this.slotsStaleAfter(loop).push(slot)
      return (frame) => {
        const cached = frame.slots.get(slot)
        return cached === undefined ? frame.slots.set(slot, compute(frame)) : cached
      }
    })
  }

  /** The function's body, which finds its arguments in their slots. */
  function(definition: LibraryFunction): Compiled {
    return this.define(definition, (uses) => {
      const own = this.body(definition.body, definition.scope, uses)
      const standIn = definition.standIn?.()
      return standIn === undefined ? own : this.withStandIn(definition.args, standIn, own, uses)
    })
  }

  callOf(definition: LibraryFunction, args: readonly Evaluator<Frame>[], uses: Uses): Evaluator<Frame> {
    const body = this.function(definition)
    uses.include(body.uses)
    const resultSlot = this.resultSlots.get(definition) ?? this.library.slots.allocate()
    this.resultSlots.set(definition, resultSlot)
    return callFunction(definition, body.evaluate, resultSlot, args)
  }

  index(written: LibraryIndex): IndexDefinition {
    const index = written.sameAs ?? written
    let definition = this.indexes.get(index)
    if (definition === undefined) {
      const uses = new Uses()
      const compileBody = (body: Body): Evaluator<Frame> => this.body(body, index.scope, uses)
      definition = this.refusingCycles(index, () => compileIndex(index, compileBody, uses, this.indexFrames))
      this.subjects.push({ uses, kinds: index.kinds })
      this.indexes.set(index, definition)
    }
    return definition
  }

  /** The slots of the steps that must be computed anew for each element of a loop. It grows as steps are compiled. */
  slotsStaleAfter(loop: Loop): number[] {
    const slots = this.staleSlots.get(loop) ?? []
    this.staleSlots.set(loop, slots)
    return slots
  }

  private code(code: Code, scope: Scope, uses: Uses): Evaluator<Frame> {
    const own = new Uses()
    own.sites.push(code.site)
    own.ephemeralContainers = code.text.includes(EPHEMERAL_FIELD)
    own.userInfo = code.text.includes('userInfo')
    const evaluate = code.locatingErrors(() => this.expression(code.expression, scope, own, code.site))
    uses.include(own)
    return own.ownTables.size === 0 ? evaluate : blamingTables(evaluate, [...own.ownTables])
  }

  /** The flat definition took no `object`, so it answers only where the leading arguments are the request's own. */
  private withStandIn(args: readonly Argument[], flat: Declared, own: Evaluator<Frame>, uses: Uses): Evaluator<Frame> {
    if ('kinds' in flat) return own
    const values = args.map((argument) => this.variable(argument, uses))
    const leading = args.length - ('args' in flat ? flat.args.length : 0)
    const edited = 'args' in flat ? this.callOf(flat, values.slice(leading), uses) : this.variable(flat, uses)
    const roots = args.slice(0, leading).map(({ name }) => this.roots[name as keyof RootEvaluators])
    return (frame) => (roots.every((root, position) => root(frame) === values[position]?.(frame)) ? edited : own)(frame)
  }

  private refuseUnreachable(name: string, within: Expression): void {
    const reason = this.library.whyUnreachable(name)
    if (reason !== undefined) throw new ExpressionError(reason, spanOfName(name, within) ?? within)
  }

  private define(definition: Definition, build: (uses: Uses) => Evaluator<Frame>): Compiled {
    let compiled = this.compiled.get(definition)
    if (compiled === undefined) {
      const uses = new Uses(definition)
      compiled = { evaluate: this.refusingCycles(definition, () => build(uses)), uses }
      this.compiled.set(definition, compiled)
    }
    return compiled
  }

  private refusingCycles<Outcome>(definition: Definition | LibraryIndex, work: () => Outcome): Outcome {
    const start = this.inProgress.indexOf(definition)
    if (start >= 0) {
      const cycle = [...this.inProgress.slice(start), definition].map(({ name }) => name).join(' -> ')
      const site = 'site' in definition ? definition.site : definition.code.site
      throw site.error(`"${definition.name}" depends on itself: ${cycle}.`, 'key')
    }
    this.inProgress.push(definition)
    try {
      return work()
    } finally {
      this.inProgress.pop()
    }
  }

  private variable(variable: Variable, uses: Uses): Evaluator<Frame> {
    if (variable.role === 'root') {
      uses.roots = including(uses.roots, variable.name)
      return variable.name === 'cluster' ? clusterValue : this.roots[variable.name]
    }
    if (variable.role === 'constant') {
      const { value, table } = variable
      if (table) uses.sites.push(table.site)
      if (table?.ownEntries.length) uses.ownTables = including(uses.ownTables, variable)
      uses.ephemeralContainers ||= this.namesEphemeralContainers(value)
      return () => value
    }
    if (variable.role === 'step') {
      const compiled = this.step(variable)
      uses.include(compiled.uses)
      return compiled.evaluate
    }
    if (variable.role === 'loop') {
      uses.include(this.step(variable.list).uses)
      uses.loops = including(uses.loops, variable)
    }
    const { slot } = variable
    return (frame) => frame.slots.get(slot) as Value
  }

  private namesEphemeralContainers(constant: Value): boolean {
    const names = this.searchedConstants.get(constant) ?? JSON.stringify(constant).includes(EPHEMERAL_FIELD)
    this.searchedConstants.set(constant, names)
    return names
  }

  private call(
    call: Call,
    compileArgument: (argument: Expression) => Evaluator<Frame>,
    { vocabulary }: Scope,
    uses: Uses,
    mention: <Named extends Declared>(named: Named) => Named,
  ): Evaluator<Frame> | undefined {
    const { name, target, args } = call
    if (isClusterCall(call)) {
      const compileIndex = (index: LibraryIndex): IndexDefinition => {
        uses.sites.push(index.site)
        return this.index(mention(index))
      }
      return compileClusterCall(call, compileArgument, { compileIndex, vocabulary, uses })
    }
    const definition = target === undefined ? vocabulary.functions.get(name) : undefined
    if (definition !== undefined) {
      requireArity(call, definition.args.length, `${name}(${definition.args.map((arg) => arg.name).join(', ')})`)
      return this.callOf(mention(definition), args.map(compileArgument), uses)
    }
    const builtin = target === undefined ? BUILTINS_BY_NAME.get(name) : undefined
    if (builtin !== undefined) {
      requireArity(call, builtin.parameters.length, builtin.usage)
      return callBuiltin(builtin, args.map(compileArgument))
    }
    const written = target === undefined ? name : target.kind === 'identifier' ? `${target.name}.${name}` : ''
    if (resolveCall(call) === undefined) this.refuseUnreachable(written, call)
    return undefined
  }
}

function requireArity(call: Call, arity: number, usage: string): void {
  if (call.args.length === arity) return
  throw new ExpressionError(`${usage} takes ${arity} argument${arity === 1 ? '' : 's'}, not ${call.args.length}.`, call)
}

function spanOfName(name: string, within: Expression): Expression | undefined {
  if (within.kind === 'identifier') return within.name === name ? within : undefined
  return partsOf(within)
    .map((part) => spanOfName(name, part))
    .find((found) => found !== undefined)
}
