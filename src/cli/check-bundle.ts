// Node takes longer to load the 400 modules of `check` and its parsers than `check` takes to judge a file.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { digestOfFiles } from '../manifests/digest.js'

export const DIST_FOLDER = fileURLToPath(new URL('..', import.meta.url))
export const BUNDLE_FOLDER = join(DIST_FOLDER, 'bundle')
export const INPUTS_FILE = join(BUNDLE_FOLDER, 'inputs.json')

/** The build's bundle of `check` while the modules that it was made from are unchanged, and else those modules. */
export function checkModuleUrl(): string {
  return pathToFileURL(join(isBundleCurrent() ? BUNDLE_FOLDER : join(DIST_FOLDER, 'cli'), 'check.js')).href
}

function isBundleCurrent(): boolean {
  try {
    const { files, digest } = JSON.parse(readFileSync(INPUTS_FILE, 'utf8')) as { files: string[]; digest: string }
    return digestOfFiles(DIST_FOLDER, files) === digest
  } catch {
    // `tsc` alone makes no bundle, and a module may be gone.
    return false
  }
}
