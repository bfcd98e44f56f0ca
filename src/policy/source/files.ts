import { readdirSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { fileError } from '../../manifests/file-bytes.js'
import type { Mode } from '../policy-set.js'

export const BUNDLED_DIRECTORY = fileURLToPath(new URL('../../../policies', import.meta.url))

export interface PolicySources {
  readonly directories: readonly string[]
  readonly bundled: boolean
  readonly configFile?: string | undefined
  /** From the command line, where it overrides the config. */
  readonly mode?: Mode | undefined
}

const DATA_FILE = /\.(ya?ml|json)$/i
const TEST_FILE = /\.test\.ya?ml$/i
const NOT_A_POLICY = /(\.(test|state)\.ya?ml|(^|[\\/])kustomization\.ya?ml)$/i

/** Every file that a load reads. */
export function listPolicyFiles(sources: PolicySources): string[] {
  const directories = [...(sources.bundled ? [BUNDLED_DIRECTORY] : []), ...sources.directories]
  return [...directories.flatMap(policyFilesIn), ...(sources.configFile === undefined ? [] : [sources.configFile])]
}

export function policyFilesIn(directory: string): string[] {
  return dataFilesIn(directory).filter((file) => !NOT_A_POLICY.test(file))
}

export function testFilesIn(directory: string): string[] {
  return dataFilesIn(directory).filter(isTestFile)
}

export function isTestFile(file: string): boolean {
  return TEST_FILE.test(file)
}

export function dataFilesIn(path: string, visited = new Set<string>()): string[] {
  let names: string[]
  try {
    if (!statSync(path).isDirectory()) return DATA_FILE.test(path) || visited.size === 0 ? [path] : []
    const realPath = realpathSync(path)
    if (visited.has(realPath)) return []
    visited.add(realPath)
    names = readdirSync(path)
  } catch (error) {
    throw fileError(error, path)
  }
  // Hidden names are editors' copies, and the `..data` folders that a mounted ConfigMap's files link to.
  const shown = names.filter((name) => !name.startsWith('.') && name !== 'node_modules')
  return shown.sort().flatMap((name) => dataFilesIn(join(path, name), visited))
}
