import { Document, isScalar, visit } from 'yaml'

// Helm's parser takes these for line breaks, or refuses them, unless they are escaped.
const NEEDS_ESCAPE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g

// Longer lists get a line an item, which keeps the diffs of committed values readable.
const MAX_ITEMS_ON_A_LINE = 8

/** YAML that Helm reads back exactly, with files as readable blocks where that is safe. */
export function toHelmYaml(values: unknown): string {
  // Helm reads YAML 1.1, in which a bare `on` or `y` is not a string.
  const document = new Document(values, { version: '1.1', aliasDuplicateObjects: false })
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar) && list.items.length <= MAX_ITEMS_ON_A_LINE
    },
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string' && needsQuotes(scalar.value)) scalar.type = 'QUOTE_DOUBLE'
    },
  })
  const text = document.toString({
    lineWidth: 0,
    blockQuote: 'literal',
    doubleQuotedAsJSON: true,
    flowCollectionPadding: false,
  })
  return text.replace(NEEDS_ESCAPE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** Parsers differ on which bare words are numbers, and on white space at the edges of a block. */
function needsQuotes(text: string): boolean {
  return text.search(NEEDS_ESCAPE) !== -1 || /^\s|\r|^[-+.]*\d/.test(text)
}
