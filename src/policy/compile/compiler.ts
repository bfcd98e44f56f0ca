import { ExpressionError, type Call, type Expression } from '../../cel/ast.js'
import { compile } from '../../cel/compile.js'
import type { Environment, Evaluator } from '../../cel/environment.js'
import { spend } from '../../cel/meter.js'
import { Failure, type Result, type Value } from '../../cel/values.js'
import type { IndexDefinition } from '../../kube/cluster-view.js'
import { EPHEMERAL_FIELD } from '../../kube/ephemeral-containers.js'
import type { Kind } from '../../kube/kinds.js'
import { BUILTINS_BY_NAME } from '../builtins/all.js'
import { callBuiltin } from '../builtins/call.js'
import { clusterValue, compileClusterCall, isClusterCall } from './cluster-calls.js'
import { Code, type Body } from '../source/code.js'
import { compileIndex } from './index-definition.js'
import type { Library } from './library.js'
import type { Frame } from '../policy-set.js'
import { rootEvaluators, type RootEvaluators } from './root-variables.js'
import type { LibraryFunction, LibraryIndex, Loop, Scope, Step, Variable, Vocabulary } from './scope.js'
import { evaluateAll } from '../builtins/strict-call.js'
import { Uses } from './uses.js'

export interface Compiled {
  readonly evaluate: Evaluator<Frame>
  readonly uses: Uses
}

type Definition = Step | LibraryFunction

/** Turns the expressions of policies and libraries into evaluators, and records what each reads. */
export class Compiler {
  private readonly roots: RootEvaluators
  private readonly compiled = new Map<Definition, Compiled>()
  private readonly indexes = new Map<LibraryIndex, IndexDefinition>()
  private readonly staleSlots = new Map<Loop, number[]>()
  private readonly subjects = new Map<Definition, Set<Kind>>()
  private readonly searchedConstants = new Map<Value, boolean>()
  private readonly inProgress: (Definition | LibraryIndex)[] = []

  constructor(readonly library: Library) {
    this.roots = rootEvaluators(library.slots)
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

  expression(expression: Expression, scope: Scope, uses: Uses): Evaluator<Frame> {
    const environment: Environment<Frame> = {
      variable: (name) => {
        const variable = scope.lookUp(name)
        return variable && this.variable(variable, uses)
      },
      call: (call, compileArgument) => this.call(call, compileArgument, scope.vocabulary, uses),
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
        const cached = frame.slots[slot]
        return cached === undefined ? (frame.slots[slot] = compute(frame)) : cached
      }
    })
  }

  /** The function's body, which finds its arguments in their slots. */
  function(definition: LibraryFunction): Compiled {
    return this.define(definition, (uses) => this.body(definition.body, definition.scope, uses))
  }

  index(index: LibraryIndex): IndexDefinition {
    const definition = this.indexes.get(index) ?? this.refusingCycles(index, () => compileIndex(index, this))
    this.indexes.set(index, definition)
    return definition
  }

  /** The slots of the steps that must be computed anew for each element of a loop. It grows as steps are compiled. */
  slotsStaleAfter(loop: Loop): number[] {
    const slots = this.staleSlots.get(loop) ?? []
    this.staleSlots.set(loop, slots)
    return slots
  }

  /** Notes the kinds that `object` may have inside the steps and functions that a rule or an index uses. */
  recordSubjects(uses: Uses, kinds: readonly Kind[]): void {
    for (const definition of uses.definitions) {
      const subjects = this.subjects.get(definition) ?? new Set()
      for (const kind of kinds) subjects.add(kind)
      this.subjects.set(definition, subjects)
    }
  }

  subjectsOf(definition: Definition): Kind[] {
    return [...(this.subjects.get(definition) ?? [])]
  }

  private code(code: Code, scope: Scope, uses: Uses): Evaluator<Frame> {
    uses.files.add(code.site.position.file)
    uses.ephemeralContainers ||= code.text.includes(EPHEMERAL_FIELD)
    return code.locatingErrors(() => this.expression(code.expression, scope, uses))
  }

  private define(definition: Definition, build: (uses: Uses) => Evaluator<Frame>): Compiled {
    let compiled = this.compiled.get(definition)
    if (compiled === undefined) {
      const uses = new Uses()
      uses.definitions.add(definition)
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
      uses.roots.add(variable.name)
      return variable.name === 'cluster' ? clusterValue : this.roots[variable.name]
    }
    if (variable.role === 'constant') {
      const { value } = variable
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
      uses.loops.add(variable)
    }
    const { slot } = variable
    return (frame) => frame.slots[slot] as Value
  }

  private namesEphemeralContainers(constant: Value): boolean {
    const names = this.searchedConstants.get(constant) ?? JSON.stringify(constant).includes(EPHEMERAL_FIELD)
    this.searchedConstants.set(constant, names)
    return names
  }

  private call(
    call: Call,
    compileArgument: (argument: Expression) => Evaluator<Frame>,
    vocabulary: Vocabulary,
    uses: Uses,
  ): Evaluator<Frame> | undefined {
    if (isClusterCall(call)) return compileClusterCall(call, compileArgument, { compiler: this, vocabulary, uses })
    if (call.target !== undefined) return undefined
    const definition = vocabulary.functions.get(call.name)
    if (definition === undefined) {
      const builtin = BUILTINS_BY_NAME.get(call.name)
      if (builtin === undefined) return undefined
      requireArity(call, builtin.parameters.length, builtin.usage)
      return callBuiltin(builtin, call.args.map(compileArgument))
    }
    requireArity(call, definition.args.length, `${call.name}(${definition.args.map(({ name }) => name).join(', ')})`)
    const body = this.function(definition)
    uses.include(body.uses)
    return callFunction(definition, body.evaluate, call.args.map(compileArgument))
  }
}

function requireArity(call: Call, arity: number, usage: string): void {
  if (call.args.length === arity) return
  throw new ExpressionError(`${usage} takes ${arity} argument${arity === 1 ? '' : 's'}, not ${call.args.length}.`, call)
}

/** Fixed slots are enough, because no function can be entered while it runs. */
function callFunction(
  definition: LibraryFunction,
  body: Evaluator<Frame>,
  args: readonly Evaluator<Frame>[],
): Evaluator<Frame> {
  const argumentSlots = definition.args.map(({ slot }) => slot)
  const stepSlots = definition.scope.steps().map(({ slot }) => slot)
  const enter = (frame: Frame): Result => {
    spend(frame, 1 + stepSlots.length)
    for (const slot of stepSlots) frame.slots[slot] = undefined
    return body(frame)
  }
  const [onlyArgument, onlySlot] = [args[0], argumentSlots[0]]
  if (args.length === 1 && onlyArgument !== undefined && onlySlot !== undefined) {
    return (frame) => {
      const value = (frame.slots[onlySlot] = onlyArgument(frame))
      return value instanceof Failure ? value : enter(frame)
    }
  }
  return (frame) => {
    const values = evaluateAll(args, frame)
    if (values instanceof Failure) return values
    let position = 0
    for (const slot of argumentSlots) frame.slots[slot] = values[position++]
    return enter(frame)
  }
}
