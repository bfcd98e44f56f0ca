// What the image holds already. The bundled folder cannot tell, since the edits to be shipped may be in it.
import { createHash } from 'node:crypto'
import { InputError } from '../manifests/input-error.js'
import { readDocuments } from '../policy/source/documents.js'
import { Faults } from '../policy/source/faults.js'
import { BUNDLED_DIRECTORY, policyFilesIn, type PolicySources } from '../policy/source/files.js'
import type { Notice } from '../policy/policy-set.js'
import { readSourceText } from '../policy/source/policy-document.js'
import { atOnce } from '../policy/pausable.js'
import recorded from './bundled.json' with { type: 'json' }

/** Written by `npm run generate`: the digest of each bundled file, by the policies and libraries that it holds. */
const RECORD: Readonly<Record<string, string>> = recorded

const DIGESTS = new Set(Object.values(RECORD))

interface Labelled {
  readonly label: string
  readonly file: string
}

export function recordOfBundled(): Record<string, string> {
  const documents = documentsIn({ directories: [], bundled: true })
  return Object.fromEntries(documents.map(({ label, file }) => [label, digestOfFile(file)]))
}

/** Lets the chart tell whether values were derived with the bundled files that it ships with. */
export function bundledDigest(record: Readonly<Record<string, string>>): string {
  return digestOfTexts(Object.values(record).sort())
}

/** The image's digest, unless an edit that is not shipped has gone into the needs. */
export function bundledDigestOf(sources: PolicySources): string {
  const isAsInImage = notGivenOf(documentsIn(sources), sources).every(({ file }) => isInImage(file))
  return bundledDigest(isAsInImage ? RECORD : recordOfBundled())
}

/** The chart computes the same of the config and the files in its values. */
export function digestOfTexts(texts: readonly string[]): string {
  return `sha256:${sha256(texts.map(sha256).join(''))}`
}

export function isInImage(file: string): boolean {
  return DIGESTS.has(digestOfFile(file))
}

/** Where the pods would not do what these folders suggest. Throws if no values could make them. */
export function compareWithImage(sources: PolicySources): Notice[] {
  const documents = documentsIn(sources)
  const gone = Object.keys(RECORD).filter((name) => !documents.some(({ label }) => label === name))
  if (gone.length > 0) {
    throw new InputError(
      `the image would go on using what this folder no longer holds: ${gone.join(', ')}. Put it back, and switch ` +
        'a policy off with `enabled: false` in the config; or give --no-bundled to ship the whole folder',
      { file: BUNDLED_DIRECTORY },
    )
  }

  const notGiven = notGivenOf(documents, sources)
  const notices = notGiven
    .filter(({ file }) => !isInImage(file))
    .map(({ file }) => notice(file, 'This edit is not shipped, since no --policies names its folder.'))
  // Whoever gives most of the bundled files has copied them all, and means something by a missing one.
  const missing = notGiven.filter(({ file }) => isInImage(file))
  if (missing.length < DIGESTS.size / 2) {
    const reason =
      'Your folders lack this, but it stays in force. `enabled: false` in the config switches a policy off.'
    notices.push(...missing.map(({ file }) => notice(file, reason)))
  }
  for (const directory of sources.directories) {
    const files = policyFilesIn(directory)
    if (files.length === 0 || !files.every(isInImage)) continue
    const reason = 'Nothing here is shipped: every file is a bundled one, as `npm run generate` last recorded them.'
    notices.push(notice(directory, `${reason} If that took in your edits, build an image.`))
  }
  return notices
}

function notGivenOf(documents: readonly Labelled[], { directories }: PolicySources): Labelled[] {
  const given = new Set(directories.flatMap(policyFilesIn).map(digestOfFile))
  return documents.filter(({ file }) => !given.has(digestOfFile(file)))
}

function notice(file: string, message: string): Notice {
  return { message, position: { file } }
}

function documentsIn(sources: PolicySources): Labelled[] {
  const { policies, libraries } = atOnce(readDocuments(sources, new Faults(), []))
  return [...policies, ...libraries].map(({ content, site }) => ({
    // A deprecated library may have the name of the module that replaced it.
    label: `${'deprecated' in content.spec ? 'deprecated ' : ''}${content.kind} ${content.metadata.name}`,
    file: site.position.file,
  }))
}

/** An editor or a checkout may change the encoding and the line ends, which means nothing to YAML. */
function digestOfFile(file: string): string {
  return sha256(readSourceText(file).replaceAll('\r\n', '\n'))
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex')
}
