// The bundled files as the build parsed and checked them. Doing that again would be most of a short command's time.
// It holds data and no code, and counts only for the very bytes that the build saw.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { isDeepStrictEqual } from 'node:util'
import { stringAt, type Json } from '../../kube/object.js'
import { digestOfFiles } from '../../manifests/digest.js'
import { BUNDLED_DIRECTORY, policyFilesIn } from './files.js'
import { parsePolicyDocuments, readSourceText, type PolicyDocument } from './policy-document.js'

const RECORD_FILE = fileURLToPath(new URL('checked-files.json', import.meta.url))

interface BuildRecord {
  readonly digest: string
  /** The documents of each file. */
  readonly values: readonly (readonly Json[])[]
}

/** `check` must throw if anything is wrong with the bundled policies. There is then no record. */
export function recordCheckedFiles(check: () => void): void {
  rmSync(RECORD_FILE, { force: true })
  const files = policyFilesIn(BUNDLED_DIRECTORY)
  const digest = digestOf(files)
  check()
  const values = files.map((file) => documentsIn(file).map(({ value }) => value))
  const text = JSON.stringify({ digest, values } satisfies BuildRecord)
  // JSON has no infinity, and native policies are read in another way.
  const isOwnKind = (value: Json): boolean => ['Policy', 'Library'].includes(stringAt(value, 'kind'))
  if (!isDeepStrictEqual(JSON.parse(text), { digest, values }) || !values.flat(1).every(isOwnKind)) return
  // A command that starts meanwhile must not see half of it.
  writeFileSync(`${RECORD_FILE}.new`, text)
  renameSync(`${RECORD_FILE}.new`, RECORD_FILE)
}

/** The documents of the bundled files, if the build has checked them as they are now. */
export function checkedDocuments(files: readonly string[]): PolicyDocument[] | undefined {
  let record: BuildRecord
  try {
    record = JSON.parse(readFileSync(RECORD_FILE, 'utf8')) as BuildRecord
    if (record.digest !== digestOf(files)) return undefined
  } catch {
    // No build has made one, or a file cannot be read, which reading it again will report.
    return undefined
  }
  return files.flatMap((file, position) => {
    // The text is parsed after all if a position in it is wanted.
    let parsed: PolicyDocument[] | undefined
    return (record.values[position] ?? []).map((value, index): PolicyDocument => ({
      file,
      value,
      locate: (path, aim) => (parsed ??= documentsIn(file))[index]?.locate(path, aim) ?? { file },
    }))
  })
}

function documentsIn(file: string): PolicyDocument[] {
  return parsePolicyDocuments(readSourceText(file), file)
}

function digestOf(files: readonly string[]): string {
  return digestOfFiles(
    BUNDLED_DIRECTORY,
    files.map((file) => relative(BUNDLED_DIRECTORY, file)),
  )
}
