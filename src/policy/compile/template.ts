import { display, toJson, typeNameOf } from '../../cel/convert.js'
import type { Evaluator } from '../../cel/environment.js'
import { spend } from '../../cel/meter.js'
import { EvaluationError, Failure, Optional, type Result, type Value } from '../../cel/values.js'
import { isJsonList, isJsonObject, type Json } from '../../kube/object.js'
import { Code, type Site } from '../source/code.js'
import type { Frame } from '../policy-set.js'
import { evaluateAll } from './evaluate-all.js'
import { matchAt } from '../../cel/regex-cost.js'

// An annotation may hold 256 KiB, and the API server cuts all warnings at 4,096 characters.
const MAX_SHOWN_LENGTH = 1000

// An escape, the start of an expression, or plain text.
const TEXT_TOKEN = /\$\$\{|\$\{|[^$]+|\$/y
// A CEL string, which may hold braces, or a run of other characters.
const EXPRESSION_TOKEN = /[rR](?:'[^']*'|"[^"]*")|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^{}'"rR]+|[^]/y

// Kyverno's and Helm's placeholders, or a forgotten `$`, would be shown as they stand.
const FOREIGN_PLACEHOLDER = /\{\{?\s*\.?(request|object|oldObject|podSpec|podMeta|params)\.[a-z]/

export type CompileCode = (code: Code) => Evaluator<Frame>
export type Template = (frame: Frame) => string | Failure

/** A `${...}` whose value becomes part of a string. */
export class TextPlaceholder extends Code {}

export function parseTemplate(text: string, site: Site, Placeholder: typeof Code = TextPlaceholder): (string | Code)[] {
  const parts: (string | Code)[] = []
  for (let position = 0; position < text.length;) {
    const token = matchAt(TEXT_TOKEN, text, position)?.[0] ?? ''
    const foreign = FOREIGN_PLACEHOLDER.exec(token)
    if (foreign !== null) throw site.error('Write a placeholder as ${expression}.', position + foreign.index)
    position += token.length
    if (token !== '${') {
      parts.push(token === '$${' ? '${' : token)
      continue
    }
    const end = closingBrace(text, position)
    if (end === undefined) throw site.error('This ${ is never closed. Write $${ for a literal one.', position - 2)
    parts.push(new Placeholder(text.slice(position, end), site, position))
    position = end + 1
  }
  return parts
}

function closingBrace(text: string, start: number): number | undefined {
  let depth = 0
  for (let position = start; position < text.length;) {
    const token = matchAt(EXPRESSION_TOKEN, text, position)?.[0] ?? ''
    if (token === '{') depth++
    if (token === '}' && depth-- === 0) return position
    position += token.length
  }
  return undefined
}

function join(parts: readonly (string | Code)[], compileCode: CompileCode, show: (value: Value) => string): Template {
  const pieces = parts.map((part) => (typeof part === 'string' ? part : compileCode(part)))
  return (frame) => {
    let text = ''
    for (const piece of pieces) {
      const result = typeof piece === 'string' ? piece : piece(frame)
      if (result instanceof Failure) return result
      text += typeof piece === 'string' ? piece : show(result)
    }
    spend(frame, Math.ceil(text.length / 10))
    return text
  }
}

/** For `message`, `fix`, `symptom` and `doubt`. */
export function compileText(text: string, site: Site, compileCode: CompileCode): Template {
  return join(parseTemplate(text.trimEnd(), site), compileCode, (value) => {
    const shown = display(value)
    return shown.length > MAX_SHOWN_LENGTH ? `${shown.slice(0, MAX_SHOWN_LENGTH)}...` : shown
  })
}

/** For `value`. It gives undefined for an empty optional. */
export function compileValue(
  written: Json,
  site: Site,
  compileCode: CompileCode,
): (frame: Frame) => Json | undefined | Failure {
  const evaluate = compileValuePart(written, site, compileCode)
  return (frame) => {
    const result = evaluate(frame)
    if (result instanceof Failure) return result
    const value = result instanceof Optional ? result.value : result
    if (value === undefined) return undefined
    const json = toJson(value)
    return json === undefined ? new EvaluationError(`"value" gave ${typeNameOf(value)}, which JSON cannot hold`) : json
  }
}

/** The expression of a `value` that is nothing else, and so keeps its type. */
export function loneExpression(written: Json, site: Site): Code | undefined {
  const [first, ...rest] = typeof written === 'string' ? parseTemplate(written.trim(), site, Code) : []
  return first instanceof Code && rest.length === 0 ? first : undefined
}

function compileValuePart(written: Json, site: Site, compileCode: CompileCode): Evaluator<Frame> {
  if (typeof written === 'string') {
    const lone = loneExpression(written, site)
    return lone === undefined ? join(parseTemplate(written, site), compileCode, display) : compileCode(lone)
  }
  if (isJsonList(written)) {
    const items = written.map((item, position) => compileValuePart(item, site.at(position), compileCode))
    return (frame) => evaluateAll(items, frame)
  }
  if (!isJsonObject(written)) return () => written
  const keys = Object.keys(written)
  const fields = Object.entries(written).map(([key, item]) => compileValuePart(item, site.at(key), compileCode))
  return (frame): Result => {
    const values = evaluateAll(fields, frame)
    return values instanceof Failure ? values : Object.fromEntries(keys.map((key, i) => [key, values[i] as Value]))
  }
}
