import { readdirSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { fileError } from './file-bytes.js'
import type { InputError } from './input-error.js'

/** Anything in a folder that is not itself a folder. Symbolic links are followed. */
export interface FolderEntry {
  readonly path: string
  readonly name: string
  /** A pipe, a socket or a device. */
  readonly isSpecial: boolean
  /** Why nothing is known of it, as for a broken link. */
  readonly error?: InputError
}

export interface FolderVisitor {
  /** Called before the entries of each folder that is read. */
  enter?(folder: string): void
  visit(entry: FolderEntry): void
  staysOutOf(subfolder: string): boolean
  /** Called for a folder that cannot be read. The walk goes on unless this throws. */
  fail(error: InputError): void
}

/** The real paths that have been met, so that nothing is read twice and a loop of symbolic links ends. */
export class SeenPaths {
  private readonly realPaths = new Set<string>()

  /** True only the first time. */
  isNew(path: string): boolean {
    return this.realPaths.size < this.realPaths.add(realpathSync.native(path)).size
  }
}

/** Visits the entries of a folder in the order of their names, and then its subfolders. */
export function walkFolder(folder: string, visitor: FolderVisitor, seen = new SeenPaths()): void {
  let names: string[]
  try {
    if (!seen.isNew(folder)) return
    visitor.enter?.(folder)
    names = readdirSync(folder).sort()
  } catch (thrown) {
    visitor.fail(fileError(thrown, folder))
    return
  }
  const subfolders: string[] = []
  for (const name of names) {
    const path = join(folder, name)
    const entry = entryAt(path, name)
    if (entry === 'folder') subfolders.push(path)
    else visitor.visit(entry)
  }
  for (const path of subfolders) if (!visitor.staysOutOf(path)) walkFolder(path, visitor, seen)
}

function entryAt(path: string, name: string): FolderEntry | 'folder' {
  try {
    const stats = statSync(path)
    return stats.isDirectory() ? 'folder' : { path, name, isSpecial: !stats.isFile() }
  } catch (thrown) {
    return { path, name, isSpecial: false, error: fileError(thrown, path) }
  }
}
