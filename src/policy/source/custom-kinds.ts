import { defineKind, type Kind } from '../../kube/kinds.js'
import type { Written } from './documents.js'
import type { LibraryFile } from './formats.js'

/** The kinds that a library declares. */
export function customKinds({ content }: Written<LibraryFile>): Kind[] {
  return Object.entries(content.spec.kinds ?? {}).map(([kind, written]) => {
    const { group, plural, scope } = written
    // With both keys, `version` is the preferred one.
    const [version = 'v1', ...otherVersions] = new Set([written.version ?? [], written.versions ?? []].flat())
    return defineKind({ group, version, otherVersions, kind, plural, namespaced: scope === 'Namespaced', custom: true })
  })
}
