import { defineKind, type Kind } from '../../kube/kinds.js'
import type { Written } from './documents.js'
import type { LibraryFile } from './formats.js'

/** The kinds that a library declares. */
export function customKinds({ content }: Written<LibraryFile>): Kind[] {
  return Object.entries(content.spec.kinds ?? {}).map(([kind, { group, version = 'v1', plural, scope }]) =>
    defineKind({ group, version, kind, plural, namespaced: scope === 'Namespaced', custom: true }),
  )
}
