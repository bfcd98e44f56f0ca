import { statSync } from 'node:fs'
import { basename, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { fileError } from '../../manifests/file-bytes.js'
import { walkFolder } from '../../manifests/walk-folder.js'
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

/** The YAML and JSON files below a folder, in the order of a tree listing. A file stands for itself. */
export function dataFilesIn(path: string): string[] {
  if (!isFolder(path)) return [path]
  const files: string[] = []
  walkFolder(path, {
    visit: ({ path: file, name, error }) => {
      if (isHidden(name)) return
      if (error !== undefined) throw error
      if (DATA_FILE.test(name)) files.push(file)
    },
    staysOutOf: (folder) => isHidden(basename(folder)),
    fail: (error) => {
      throw error
    },
  })
  const sortKey = (file: string): string => file.replaceAll(sep, '\0')
  return files.sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch (error) {
    throw fileError(error, path)
  }
}

/** Hidden names are editors' copies, and the `..data` folders that a mounted ConfigMap's files link to. */
function isHidden(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules'
}
