import { printable } from './printable.js'

// Select Graphic Rendition parameters.
const STYLES = { denied: '1;31', warned: '1;33', patched: '1;32', noted: '1;36', strong: '1', faint: '2' }

export type Style = keyof typeof STYLES

/** Gives users' text as it is safe to print, in a style. */
export type Paint = (style: Style, text: string) => string

export function painter(colour: boolean): Paint {
  return colour
    ? (style, text) => `\u001b[${STYLES[style]}m${printable(text)}\u001b[0m`
    : (_style, text) => printable(text)
}
