import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Equal for the same files with the same bytes, wherever their folder lies. Throws if one cannot be read. */
export function digestOfFiles(folder: string, relativePaths: readonly string[]): string {
  const hash = createHash('sha256')
  for (const path of relativePaths) hash.update(`\0${path}\0`).update(readFileSync(join(folder, path)))
  return hash.digest('hex')
}
