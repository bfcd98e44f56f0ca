import { ExpressionError, type Macro } from './ast.js'
import { compileContents } from './compile-access.js'
import { mergeFailures, notBool } from './compile-operator.js'
import type { Cell, Compiler } from './compiler.js'
import { display, noSuchOverload, typeNameOf } from './convert.js'
import type { Evaluator } from './environment.js'
import { sortByKeys } from './library/lists.js'
import { isMap, MapBuilder, mapEntries, mapGet, mapKeys } from './maps.js'
import { spend, type Meter } from './meter.js'
import { EvaluationError, Failure, isList, Optional, type Result, type Value } from './values.js'

/** The variables and body of one comprehension. */
class Loop<Frame extends Meter> {
  /** With one variable, an element or a key. With two, an index or a key, and then the value. */
  readonly first: Cell = { value: null }
  readonly second: Cell | undefined
  readonly condition: Evaluator<Frame> | undefined
  readonly body: Evaluator<Frame>
  private readonly stepsPerItem: number

  constructor(macro: Macro, compiler: Compiler<Frame>) {
    this.second = macro.variables.length > 1 ? { value: null } : undefined
    const cells = this.second === undefined ? [this.first] : [this.first, this.second]
    const nodesBefore = compiler.nodeCount
    const parts = compiler.withVariables(macro.variables, cells, () => macro.args.map((arg) => compiler.compile(arg)))
    this.stepsPerItem = compiler.nodeCount - nodesBefore
    const body = parts.pop()
    if (body === undefined) throw new ExpressionError(`${macro.name} needs an expression.`, macro)
    this.body = body
    this.condition = parts.pop()
  }

  /** Pays for one round and sets the variables. `items` is the range if that is a list, and else its keys. */
  enter(frame: Frame, range: Value, items: readonly Value[], position: number): Value {
    spend(frame, this.stepsPerItem)
    const item = items[position] ?? null
    if (this.second === undefined) return (this.first.value = item)
    const isKey = range !== items && isMap(range)
    this.second.value = isKey ? (mapGet(range, item) ?? null) : item
    return (this.first.value = isKey ? item : position)
  }
}

type Fold = <Frame extends Meter>(loop: Loop<Frame>, frame: Frame, range: Value, items: readonly Value[]) => Result

function quantifier(decisive: boolean): Fold {
  return (loop, frame, range, items) => {
    let failure: Failure | undefined
    for (let position = 0; position < items.length; position++) {
      loop.enter(frame, range, items, position)
      const result = loop.body(frame)
      if (result === decisive) return decisive
      if (typeof result !== 'boolean') failure = mergeFailures(failure, notBool(result))
    }
    return failure ?? !decisive
  }
}

const filter: Fold = (loop, frame, range, items) => {
  const kept: Value[] = []
  for (let position = 0; position < items.length; position++) {
    const item = loop.enter(frame, range, items, position)
    const result = loop.body(frame)
    if (result === true) kept.push(item)
    else if (result !== false) return notBool(result)
  }
  return kept
}

const findFirst: Fold = (loop, frame, range, items) => {
  for (let position = 0; position < items.length; position++) {
    const item = loop.enter(frame, range, items, position)
    const result = loop.body(frame)
    if (result !== false) return result === true ? new Optional(item) : notBool(result)
  }
  return Optional.none
}

const existsOne: Fold = (loop, frame, range, items) => {
  const kept = filter(loop, frame, range, items)
  return isList(kept) ? kept.length === 1 : kept
}

/** The body's result for the current item, or undefined if the condition leaves the item out. */
function transformed<Frame extends Meter>(loop: Loop<Frame>, frame: Frame): Result | undefined {
  const isWanted = loop.condition === undefined || loop.condition(frame)
  if (isWanted === true) return loop.body(frame)
  return isWanted === false ? undefined : notBool(isWanted)
}

const transformList: Fold = (loop, frame, range, items) => {
  const results: Value[] = []
  for (let position = 0; position < items.length; position++) {
    loop.enter(frame, range, items, position)
    const result = transformed(loop, frame)
    if (result instanceof Failure) return result
    if (result !== undefined) results.push(result)
  }
  return results
}

function mapTransform(add: (map: MapBuilder, key: Value, result: Value, meter: Meter) => Failure | undefined): Fold {
  return (loop, frame, range, items) => {
    const map = new MapBuilder()
    for (let position = 0; position < items.length; position++) {
      const key = loop.enter(frame, range, items, position)
      const result = transformed(loop, frame)
      if (result instanceof Failure) return result
      const failure = result === undefined ? undefined : add(map, key, result, frame)
      if (failure !== undefined) return failure
    }
    return map.build()
  }
}

function addEntries(map: MapBuilder, _key: Value, entries: Value, meter: Meter): Failure | undefined {
  if (!isMap(entries)) return noSuchOverload('transformMapEntry', entries)
  for (const [key, value] of mapEntries(entries)) {
    spend(meter, 1)
    if (map.has(key)) return new EvaluationError(`insert failed: key ${display(key)} already exists`)
    const failure = map.set(key, value)
    if (failure !== undefined) return failure
  }
  return undefined
}

const sortBy: Fold = (loop, frame, range, items) => {
  if (range !== items) return noSuchOverload('sortBy', range)
  const keys = transformList(loop, frame, range, items)
  return isList(keys) ? sortByKeys(items, keys, frame) : keys
}

const FOLDS: Readonly<Record<string, Fold>> = {
  all: quantifier(false),
  findFirst,
  exists: quantifier(true),
  exists_one: existsOne,
  existsOne,
  filter,
  map: transformList,
  transformList,
  transformMap: mapTransform((map, key, result) => map.set(key, result)),
  transformMapEntry: mapTransform(addEntries),
  sortBy,
}

// Every macro puts back the values that its cells had: a host's function may be entered again from its own argument,
// and no request should stay reachable once it is answered.
export function compileMacro<Frame extends Meter>(macro: Macro, compiler: Compiler<Frame>): Evaluator<Frame> {
  const fold = FOLDS[macro.name]
  if (fold === undefined) return compileBinding(macro, compiler)
  const target = compiler.compile(macro.target)
  const loop = new Loop(macro, compiler)
  const { first, second } = loop
  return (frame) => {
    const range = target(frame)
    if (range instanceof Failure) return range
    const items = isList(range) ? range : isMap(range) ? mapKeys(range, frame) : undefined
    if (items === undefined) return new EvaluationError(`got '${typeNameOf(range)}', expected iterable type`)
    const outerFirst = first.value
    const outerSecond = second?.value ?? null
    const result = fold(loop, frame, range, items)
    first.value = outerFirst
    if (second !== undefined) second.value = outerSecond
    return result
  }
}

/** cel.bind, optMap and optFlatMap, which give a name to one value. */
function compileBinding<Frame extends Meter>(macro: Macro, compiler: Compiler<Frame>): Evaluator<Frame> {
  const { name } = macro
  const target = name === 'bind' ? compiler.compile(macro.target) : compileContents(macro.target, compiler)
  const { first: cell, body } = new Loop(macro, compiler)
  return (frame) => {
    const value = target(frame)
    if (value === undefined) return Optional.none
    // A failure bound by cel.bind matters only if the body reads it.
    if (value instanceof Failure && name !== 'bind') return value
    const outer = cell.value
    cell.value = value
    const result = body(frame)
    cell.value = outer
    if (name === 'bind' || result instanceof Failure) return result
    if (name === 'optMap') return new Optional(result)
    return result instanceof Optional ? result : noSuchOverload(name, result)
  }
}
