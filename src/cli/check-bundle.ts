// Node takes longer to load and compile the 400 modules of `check` and its parsers than `check` takes to judge a file.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Script } from 'node:vm'
import type { Command } from 'commander'
import { digestOfFiles } from '../manifests/digest.js'

export const DIST_FOLDER = fileURLToPath(new URL('..', import.meta.url))
export const BUNDLE_FILE = join(DIST_FOLDER, 'bundle/check.cjs')
export const BYTECODE_FILE = join(DIST_FOLDER, 'bundle/check.bytecode')
export const INPUTS_FILE = join(DIST_FOLDER, 'bundle/inputs.json')

type ModuleFunction = (module: { exports: object }, require: NodeJS.Require, filename: string) => void

/** `check` from the build's bundle, while the modules that it was made from are unchanged. */
export function bundledCheck(): { command: Command } | undefined {
  if (!isBundleCurrent()) return undefined
  const module = { exports: {} }
  const run = bundleScript(readFileSync(BYTECODE_FILE)).runInThisContext() as ModuleFunction
  run(module, createRequire(BUNDLE_FILE), BUNDLE_FILE)
  return module.exports as { command: Command }
}

/** V8 ignores bytecode that another version of it made. */
export function bundleScript(cachedData?: Buffer): Script {
  const source = `(function (module, require, __filename) {${readFileSync(BUNDLE_FILE, 'utf8')}\n})`
  return new Script(source, { filename: BUNDLE_FILE, cachedData })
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
