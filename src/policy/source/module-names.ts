import type { IsQualified } from '../../cel/parse.js'
import type { LibraryFile } from './formats.js'

/** A library that says what it exports. The names of any other are flat: files without `imports` see them all. */
export function isModule({ spec }: LibraryFile): boolean {
  return spec.exports !== undefined
}

/** How expressions write a module's name: `cert-manager` is `certManager`. */
export function qualifierOf(moduleName: string): string {
  return moduleName.replace(/[-.]+(.)/g, (_, letter: string) => letter.toUpperCase())
}

export function qualifiedBy(imports: readonly string[] = []): IsQualified {
  const qualifiers = new Set(imports.map(qualifierOf))
  return (qualifier) => qualifiers.has(qualifier)
}
