// What a placeholder may come to, so that `explain` can show and search a fix or a symptom that depends on the object.
import type { Expression } from '../../cel/ast.js'
import { isList, isStringMap, type Value } from '../../cel/values.js'
import { Code, type Site } from '../source/code.js'
import type { Scope } from './scope.js'
import { parseTemplate } from './template.js'

const UNKNOWN = '...'

/** The forms of a template that opens with a placeholder. None if it opens with words, or nothing is known of it. */
export function possibleTexts(template: string, site: Site, scope: Scope): string[] {
  const [first, ...rest] = parseTemplate(template, site)
  if (!(first instanceof Code)) return []
  const ending = rest.map((part) => (part instanceof Code ? UNKNOWN : part)).join('')
  const openings = textsOf(first.expression, scope).filter((text) => /\p{L} \p{L}/u.test(text))
  return [...new Set(openings)].map((opening) => (opening + ending).replace(/\.{4,}/g, UNKNOWN))
}

function textsOf(expression: Expression, scope: Scope): string[] {
  switch (expression.kind) {
    case 'literal':
      return textsIn(expression.value)
    case 'conditional':
      return [expression.whenTrue, expression.whenFalse].flatMap((branch) => textsOf(branch, scope))
    case 'binary': {
      if (expression.operator !== '+') return []
      const [ending = UNKNOWN, other] = textsOf(expression.right, scope)
      const openings = textsOf(expression.left, scope)
      return (openings.length > 0 ? openings : [UNKNOWN]).map((text) => text + (other === undefined ? ending : UNKNOWN))
    }
    case 'identifier': {
      const variable = scope.lookUp(expression.name)
      if (variable?.role === 'constant') return textsIn(variable.value)
      return variable?.role === 'step' ? textsOf(variable.code.expression, variable.scope) : []
    }
    case 'index':
      return textsOf(expression.target, scope)
    case 'macro':
      return expression.name === 'optMap' ? expression.args.flatMap((body) => textsOf(body, scope)) : []
    case 'call': {
      const { target, name, args } = expression
      if (name === 'orValue' && target) return [target, ...args].flatMap((part) => textsOf(part, scope))
      const called = target === undefined ? scope.vocabulary.functions.get(name) : undefined
      return called?.body instanceof Code ? textsOf(called.body.expression, called.scope) : []
    }
    default:
      return []
  }
}

/** A text, or those of a simple table. */
function textsIn(value: Value): string[] {
  const values = isList(value) ? value : isStringMap(value) ? Object.values(value) : [value]
  return values.filter((one) => typeof one === 'string')
}
