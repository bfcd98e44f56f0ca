import { lineEndAt } from './source-text.js'

/** Where one document lies in its file. */
export interface DocumentRange {
  readonly start: number
  readonly end: number
  readonly json: boolean
  /** The offset of a separator before it that has more than a comment on its line, which kubectl refuses. */
  readonly badSeparator?: number
}

/** Cuts a file up as kubectl does, before any parsing, so that a broken document cannot take the next one with it. */
export function* splitDocuments(text: string): Generator<DocumentRange> {
  let start = 0
  for (let range; (range = jsonObjectAt(text, start)) !== undefined; start = range.end) yield range
  yield* yamlDocuments(text, start)
}

function jsonObjectAt(text: string, from: number): DocumentRange | undefined {
  const opening = /\s*\{/y
  opening.lastIndex = from
  if (!opening.test(text)) return undefined
  const brace = opening.lastIndex - 1
  const end = closingBrace(text, brace) + 1
  try {
    JSON.parse(text.slice(brace, end))
  } catch {
    // Flow-style YAML starts with a brace too, and the YAML parser can tell where broken JSON breaks.
    return undefined
  }
  return { start: brace, end, json: true }
}

function closingBrace(text: string, opening: number): number {
  let depth = 0
  let inString = false
  for (let offset = opening; offset < text.length; offset++) {
    const character = text[offset]
    if (character === '"') inString = !inString
    else if (inString) offset += character === '\\' ? 1 : 0
    else if (character === '{') depth++
    else if (character === '}' && --depth === 0) return offset
  }
  return text.length
}

function* yamlDocuments(text: string, from: number): Generator<DocumentRange> {
  const separator = /(?<![^\n\r])---/g
  separator.lastIndex = from
  let start = from
  let badSeparator: number | undefined
  for (let match; (match = separator.exec(text)) !== null;) {
    yield { start, end: match.index, json: false, badSeparator }
    start = lineEndAt(text, match.index)
    const rest = text.slice(separator.lastIndex, start).trim()
    badSeparator = rest === '' || rest.startsWith('#') ? undefined : match.index
    // A document starts on a line of its own, where it may have a byte order mark of its own.
    start += /^(\r\n?|\n)?/.exec(text.slice(start, start + 2))?.[0].length ?? 0
  }
  yield { start, end: text.length, json: false, badSeparator }
}
