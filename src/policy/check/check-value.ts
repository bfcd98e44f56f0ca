import { impossibleValue } from '../../cel/check-literal.js'
import { describe, isAssignable } from '../../cel/check.js'
import type { Type } from '../../cel/types.js'
import type { Json } from '../../kube/object.js'
import { compareWithType, narrowExpectation, type WrongType } from '../../manifests/faults/schema-walk.js'
import { valueKeyOf, type CompiledRule } from '../compile/compile-policy.js'
import { loneExpression } from '../compile/template.js'
import type { Code, Site } from '../source/code.js'
import { describeMismatch } from '../source/mismatch.js'
import type { TypeChecker } from './type-checker.js'

/** Throws if a rule's `value` cannot fit its `field`, or its `append` the list there. */
export function checkFieldAndValue({ field, spec, site, block, kinds }: CompiledRule, checker: TypeChecker): void {
  if (field === undefined) return
  const fieldType = unwrapped(checker.code(field, block.scope, kinds))
  const key = valueKeyOf(spec)
  const written = spec[key]
  if (written === undefined || written === null) return
  const wanted = key === 'append' ? elementTypeOf(fieldType, field) : fieldType
  const lone = loneExpression(written, site.at(key))
  const fault =
    lone === undefined
      ? valueFault(written, wanted, site.at(key))
      : typeFault(unwrapped(checker.code(lone, block.scope, kinds)), wanted)
  if (fault === undefined) return
  throw site.at(key).error(key === 'append' ? `This must be one element of the list. ${fault}` : fault)
}

function elementTypeOf(listType: Type, field: Code): Type {
  if (listType.kind === 'list') return listType.element
  if (listType.kind === 'dyn') return listType
  throw field.error(`"append" adds to a list, but this field holds ${describe(listType)}. Set it with "value".`)
}

function typeFault(valueType: Type, fieldType: Type): string | undefined {
  if (isAssignable(valueType, fieldType)) return undefined
  return `The field holds ${describe(fieldType)}, but this is ${describe(valueType)}.`
}

/** A placeholder inside a list or a map is only known when the patch is made, which checks it again. */
function valueFault(value: Json, fieldType: Type, site: Site): string | undefined {
  const { unknownFields, wrongTypes } = compareWithType(value, fieldType, [], (text, type, path) => {
    const fault = text.includes('${') ? undefined : impossibleValue(text, type)
    if (fault !== undefined) throw site.at(...path).error(fault)
  })
  const isPlaceholder = (wrong: WrongType): boolean =>
    typeof wrong.value === 'string' &&
    wrong.value.includes('${') &&
    (wrong.path.length > 0 || narrowExpectation(wrong) !== undefined)
  return describeMismatch({ unknownFields, wrongTypes: wrongTypes.filter((wrong) => !isPlaceholder(wrong)) })?.reason
}

function unwrapped(type: Type): Type {
  return type.kind === 'optional' ? type.value : type
}
