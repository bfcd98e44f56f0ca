// Control characters, line separators, and the marks that reorder text on screen.
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu

const SHORT_ESCAPES = new Map([
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
])

/** Users' text as one line that cannot move a cursor, forge a log line or be dropped by the API server. */
export function printable(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (character) => SHORT_ESCAPES.get(character) ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

export function clip(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text
  // A cut between the halves of a surrogate pair would leave invalid Unicode.
  return `${text.slice(0, maxLength - 3).replace(/[\ud800-\udbff]$/, '')}...`
}

export function oneLine(text: string, maxLength: number): string {
  return clip(printable(clip(text.trim(), maxLength)), maxLength)
}
