// A template in plain words, for a reader who has no object at hand.
import { namesOf } from '../../cel/ast.js'
import { Code, type Site } from '../source/code.js'
import { GAP, possibleTexts, soleText } from './possible-texts.js'
import type { Scope } from './scope.js'
import { parseTemplate } from './template.js'

// `controller.title` is the controller.
const WORDS_OF_FORM = ['title', 'name', 'text', 'list', 'id']

/**
 * The forms that a template may take, with `...` for what comes from the object. The first placeholder that opens a
 * sentence with words of its own gives one form for each wording. None is left of a text that is all unknown.
 */
export function plainWordings(template: string, site: Site, scope: Scope): string[] {
  const parts = parseTemplate(template.trim(), site)
  let forms = ['']
  for (const [position, part] of parts.entries()) {
    const [before = ''] = forms
    const next = parts[position + 1] ?? ''
    const after = typeof next === 'string' ? next : GAP
    const texts = part instanceof Code ? wordingsOf(part, scope, before, after) : [part]
    forms = forms.length > 1 ? forms.map((form) => form + (texts[0] ?? '')) : texts.map((text) => before + text)
  }
  return [...new Set(forms.map(tidied))].filter((form) => /[\p{L}\p{N}]/u.test(form))
}

function wordingsOf(code: Code, scope: Scope, before: string, after: string): string[] {
  const texts = possibleTexts(code.expression, scope)
  const sole = soleText(texts)
  const opensSentence = /^$|[.?]\s*$/.test(before)
  // A remark after the full stop, such as "Did you mean...?", is not always made.
  if (before !== '' && opensSentence && after === '' && (texts.includes('') || texts.includes(GAP))) return ['']
  if (!opensSentence || (sole !== GAP && sole !== '')) return [sole]
  const phrases = texts.filter((text) => /\p{L}{2}.* .*[\p{L}\p{N}]/u.test(text))
  if (phrases.length > 0) return phrases
  if (after === '' || after === '.') return ['']
  return [/^,? /.test(after) ? subjectNamed(code) : GAP]
}

/** `${issuerTitle} has no solver` opens with "The issuer". */
function subjectNamed({ expression }: Code): string {
  const names = namesOf(expression).filter((name) => name !== '')
  const wordsOf = (name: string): string[] => name.split(/(?=[A-Z])|_/).map((word) => word.toLowerCase())
  const telling = names.map((name) => wordsOf(name).filter((word) => !WORDS_OF_FORM.includes(word)))
  return `The ${telling.findLast((words) => words.length > 0)?.join(' ') ?? names.at(-1) ?? 'value'}`
}

/** Gaps side by side are one gap, which also stands for a full stop after it. */
function tidied(form: string): string {
  return form.replace(/\u2026(?:[ /:.]*\u2026)*(?:\.(?!\S))?/g, '...').trim()
}
