import { ExpressionError, type Call, type Expression, type Identifier } from './ast.js'
import { compileAccess, compileHas } from './compile-access.js'
import { compileCall } from './compile-call.js'
import { compileList, compileMap, constantOf } from './compile-literal.js'
import { compileMacro } from './compile-macro.js'
import { compileBinary, compileConditional, compileUnary } from './compile-operator.js'
import type { Cell, Compiler } from './compiler.js'
import type { Environment, Evaluator } from './environment.js'
import type { Meter } from './meter.js'
import { didYouMean, qualifiedHint } from './nearest.js'
import { resolveCall, typeNamedBy, unknownFunction } from './resolve.js'

/** Turns a parsed expression into a closure. Throws `ExpressionError` for a name or an arity that does not exist. */
export function compile<Frame extends Meter>(
  expression: Expression,
  environment: Environment<Frame>,
): Evaluator<Frame> {
  return new ExpressionCompiler(environment).compile(expression)
}

interface Scope {
  readonly name: string
  readonly cell: Cell
  readonly outer: Scope | undefined
}

class ExpressionCompiler<Frame extends Meter> implements Compiler<Frame> {
  nodeCount = 0
  private scope: Scope | undefined

  constructor(private readonly environment: Environment<Frame>) {}

  compile(expression: Expression): Evaluator<Frame> {
    this.nodeCount++
    const constant = constantOf(expression)
    if (constant !== undefined) return () => constant
    switch (expression.kind) {
      case 'literal':
        return () => expression.value
      case 'identifier':
        return this.identifier(expression)
      case 'select':
      case 'index':
        return compileAccess(expression, this)
      case 'has':
        return compileHas(expression.select, this)
      case 'call':
        return this.call(expression)
      case 'macro':
        return compileMacro(expression, this)
      case 'unary':
        return compileUnary(expression, this)
      case 'binary':
        return compileBinary(expression, this)
      case 'conditional':
        return compileConditional(expression, this)
      case 'list':
        return compileList(expression, this)
      case 'map':
        return compileMap(expression, this)
    }
  }

  withVariables<Body>(names: readonly string[], cells: readonly Cell[], compileBody: () => Body): Body {
    const outer = this.scope
    for (const [position, cell] of cells.entries())
      this.scope = { name: names[position] ?? '', cell, outer: this.scope }
    const body = compileBody()
    this.scope = outer
    return body
  }

  private identifier(identifier: Identifier): Evaluator<Frame> {
    const { name } = identifier
    const inScope: string[] = []
    for (let scope = this.scope; scope !== undefined; scope = scope.outer) {
      const { cell } = scope
      if (scope.name === name) return () => cell.value
      inScope.push(scope.name)
    }
    const variable = this.environment.variable(name)
    if (variable !== undefined) return variable
    const type = typeNamedBy(identifier)
    if (type !== undefined) return () => type
    const candidates = [...inScope, ...this.environment.names().variables]
    const hint = qualifiedHint(name, candidates) || didYouMean(name, candidates)
    throw new ExpressionError(`There is no variable "${name}".${hint}`, identifier)
  }

  private call(call: Call): Evaluator<Frame> {
    const hosted = this.environment.call(call, (argument) => this.compile(argument))
    if (hosted !== undefined) return hosted
    const resolved = resolveCall(call)
    if (resolved === undefined) throw unknownFunction(call, this.environment.names().functions)
    return compileCall(resolved, this)
  }
}
