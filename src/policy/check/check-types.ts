import { describe, isAssignable } from '../../cel/check.js'
import { bool, dyn, listOf, string, type Type } from '../../cel/types.js'
import type { Kind } from '../../kube/kinds.js'
import type { Code } from '../source/code.js'
import type { Block, CompiledPolicy } from '../compile/compile-policy.js'
import type { Compiler } from '../compile/compiler.js'
import type { Faults } from '../source/faults.js'
import { checkFieldAndValue } from './check-value.js'
import { podSpecNotices } from './pod-spec-notices.js'
import type { Notice } from '../policy-set.js'
import type { Declared, LibraryIndex } from '../compile/scope.js'
import { TextPlaceholder } from '../compile/template.js'
import { elementType, TypeChecker } from './type-checker.js'
import type { Pausable } from '../pausable.js'

/** Checks every expression of these definitions and policies, used or not. Returns what is only suspect. */
export function* checkTypes(
  definitions: readonly Declared[],
  policies: readonly CompiledPolicy[],
  compiler: Compiler,
  faults: Faults,
): Pausable<Notice[]> {
  const checker = new TypeChecker(compiler)
  yield* faults.each(definitions, (definition) => checkDefinition(definition, checker))
  for (const { block, rules } of policies) {
    checkBlock(block, [...new Set(rules.flatMap(({ kinds }) => kinds))], checker, faults)
    for (const rule of rules) {
      checkBlock(rule.block, rule.kinds, checker, faults)
      faults.map(rule.placeholders, (code) => requirePrintable(checker.code(code, rule.block.scope, rule.kinds), code))
      faults.attempt(() => checkFieldAndValue(rule, checker))
    }
    yield
  }
  return policies.flatMap(({ rules }) => rules.flatMap(podSpecNotices))
}

function checkDefinition(definition: Declared, checker: TypeChecker): void {
  if ('kinds' in definition) checkIndex(definition, checker)
  else if ('args' in definition) checker.function(definition, Array<Type>(definition.args.length).fill(dyn))
  else if (definition.role === 'step') checker.step(definition)
}

function checkIndex(index: LibraryIndex, checker: TypeChecker): void {
  const { scope, kinds, when, keys } = index
  for (const step of scope.steps()) checker.step(step, kinds)
  if (when !== undefined) requireBool(checker.code(when, scope, kinds), when)
  const keysType = keys ? checker.code(keys, scope, kinds) : string
  if (keys && !isAssignable(keysType, string) && !isAssignable(keysType, listOf(string))) {
    throw keys.error('"keys" must give a string or a list of strings.')
  }
  checker.index(index)
}

function checkBlock(
  { scope, loops, conditions }: Block,
  kinds: readonly Kind[],
  checker: TypeChecker,
  faults: Faults,
): void {
  faults.map(scope.steps(), (step) => checker.step(step, kinds))
  faults.map(loops, ({ list }) => elementType(checker.step(list, kinds), list.code))
  faults.map(conditions, (condition) => requireBool(checker.step(condition, kinds), condition.code))
}

function requireBool(type: Type, code: Code): void {
  if (isAssignable(type, bool)) return
  const advice = type.kind === 'optional' ? ' Add .orValue(false) or .hasValue().' : ''
  throw code.error(`"when" must be true or false, but this is ${describe(type)}.${advice}`)
}

function requirePrintable(type: Type, code: Code): void {
  if (type.kind !== 'optional' || !(code instanceof TextPlaceholder)) return
  throw code.error(`This is ${describe(type)}, and would be written as optional.of(...). Add .orValue(...).`)
}
