import { realpathSync } from 'node:fs'
import { didYouMean } from '../../cel/nearest.js'
import { stringAt } from '../../kube/object.js'
import { formatPosition, InputError, InputErrors } from '../../manifests/input-error.js'
import { parseManifests, type Manifest } from '../../manifests/parse.js'
import { checkedDocuments } from './checked-files.js'
import { Site } from './code.js'
import type { Faults } from './faults.js'
import { BUNDLED_DIRECTORY, policyFilesIn, type PolicySources } from './files.js'
import { libraryFormat, policyFormat, type LibraryFile, type PolicyFile } from './formats.js'
import { isModule, qualifiedBy } from './module-names.js'
import { parseRuleName, type Notice, type RuleName } from '../policy-set.js'
import { parsingDocuments, readSourceText, type PolicyDocument } from './policy-document.js'
import { validate } from './validate.js'
import type { Pausable } from '../pausable.js'

export interface Written<Content> {
  readonly content: Content
  readonly site: Site
  readonly bundled: boolean
  /** It has the name of a bundled one. A policy takes its place, and a library overrides its definitions. */
  readonly replacesBundled?: boolean
}

/** The documents of the policy folders, each of a valid shape. */
export interface Documents {
  readonly policies: Written<PolicyFile>[]
  readonly libraries: Written<LibraryFile>[]
  /** Those that some rule `replaces`, even a rule that an author's copy has in turn replaced. */
  readonly retiredRules: readonly RuleName[]
  /** Kubernetes' own: native policies, their bindings, and CustomResourceDefinitions. */
  readonly manifests: Manifest[]
  /** The bundled files are those that the build checked. */
  readonly isBundledChecked: boolean
}

const KUBERNETES_KINDS = ['ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding', 'CustomResourceDefinition']
const KUBERNETES_GROUPS = /^(admissionregistration|apiextensions)\.k8s\.io\//

/** A document of a kind that is no policy's. */
type Stranger = Pick<PolicyDocument, 'value' | 'locate'>

interface Reading {
  readonly documents: Documents
  readonly strangers: Stranger[]
  readonly faults: Faults
  readonly notices: Notice[]
}

// Not an error, since a policy may have been commented out on purpose.
const EMPTY = 'This holds no policy.'
const PARAMS = 'Parameters are read from the cluster, not from a policy folder. Offline, give this file to --state too.'

export function* readDocuments(sources: PolicySources, faults: Faults, notices: Notice[]): Pausable<Documents> {
  const bundledFiles = sources.bundled ? policyFilesIn(BUNDLED_DIRECTORY) : []
  const checked = sources.bundled ? checkedDocuments(bundledFiles) : undefined
  const documents: Documents = {
    policies: [],
    libraries: [],
    retiredRules: [],
    manifests: [],
    isBundledChecked: checked !== undefined,
  }
  for (const document of checked ?? []) {
    const content = document.value as PolicyFile | LibraryFile
    if (content.kind === 'Policy') documents.policies.push(written(content, document, true))
    else documents.libraries.push(written(content, document, true))
  }
  const filesIn = (directory: string): string[] => {
    const files = policyFilesIn(directory)
    if (files.length === 0) notices.push({ message: EMPTY, position: { file: directory } })
    return files
  }
  const ownFiles = withoutRepeats(faults.map(sources.directories, filesIn).flat(), bundledFiles)
  const reading: Reading = { documents, strangers: [], faults, notices }
  for (const file of checked === undefined ? bundledFiles : []) yield* faults.during(readFile(file, true, reading))
  for (const file of ownFiles) yield* faults.during(readFile(file, false, reading))
  for (const stranger of reading.strangers) {
    if (isParams(stranger, documents.manifests)) notices.push({ message: PARAMS, position: stranger.locate(['kind']) })
    else faults.add(notAPolicy(stranger))
  }
  return {
    policies: [
      ...new Map(markCopies(documents.policies, faults).map((one) => [one.content.metadata.name, one])).values(),
    ],
    libraries: markCopies(documents.libraries, faults),
    retiredRules: documents.policies
      .flatMap(({ content }) => content.spec.rules)
      .flatMap(({ replaces = [] }) => replaces.map(parseRuleName)),
    manifests: documents.manifests,
    isBundledChecked: documents.isBundledChecked,
  }
}

/** A folder may be given twice, or lie inside another, or be the bundled one. */
function withoutRepeats(files: readonly string[], alreadyRead: readonly string[]): string[] {
  if (files.length === 0) return []
  const seen = new Set(alreadyRead.map((file) => realpathSync(file)))
  return files.filter((file) => seen.size < seen.add(realpathSync(file)).size)
}

function* readFile(file: string, bundled: boolean, reading: Reading): Pausable<void> {
  const { documents, strangers, faults, notices } = reading
  const text = readSourceText(file)
  yield
  // A public library's own test cases, or a JSON patch.
  if (/\.json$/i.test(file) && /^\s*\[/.test(text) && !text.includes('"apiVersion"')) return
  if (KUBERNETES_KINDS.some((kind) => text.includes(kind)) && readKubernetesFile(text, file, reading)) return
  const parsed = yield* parsingDocuments(text, file)
  if (parsed.length === 0) notices.push({ message: EMPTY, position: { file } })
  yield* faults.each(parsed, (document) => {
    const kind = stringAt(document.value, 'kind')
    if (kind === 'Policy') documents.policies.push(written(validate(document, policyFormat), document, bundled))
    else if (kind === 'Library') documents.libraries.push(written(validate(document, libraryFormat), document, bundled))
    else if (!KUBERNETES_KINDS.includes(kind)) strangers.push(document)
  })
}

function written<Content extends PolicyFile | LibraryFile>(
  content: Content,
  document: PolicyDocument,
  bundled: boolean,
): Written<Content> {
  return { content, site: new Site(document).qualifying(qualifiedBy(content.spec.imports)), bundled }
}

/** Takes a file's Kubernetes objects as kubectl reads them. True if it holds nothing of Portcullis' own. */
function readKubernetesFile(text: string, file: string, { documents, strangers }: Reading): boolean {
  const { manifests, errors } = parseManifests(text, file)
  if (errors.length > 0) throw new InputErrors(errors)
  const taken = manifests.filter(({ object }) => KUBERNETES_KINDS.includes(stringAt(object, 'kind')))
  for (const manifest of taken) {
    if (KUBERNETES_GROUPS.test(stringAt(manifest.object, 'apiVersion'))) continue
    throw new InputError('This kind belongs to another API group.', manifest.locate(['apiVersion']))
  }
  documents.manifests.push(...taken)
  if (taken.length === 0 || manifests.some(({ object }) => object.kind === 'Policy' || object.kind === 'Library')) {
    return false
  }
  for (const manifest of manifests.filter((one) => !taken.includes(one))) {
    strangers.push({ value: manifest.object, locate: (path) => manifest.locate(path) })
  }
  return true
}

function isParams({ value }: Stranger, manifests: readonly Manifest[]): boolean {
  const kind = stringAt(value, 'kind')
  return kind !== '' && manifests.some(({ object }) => stringAt(object, 'spec', 'paramKind', 'kind') === kind)
}

function notAPolicy(document: Stranger): InputError {
  const kind = stringAt(document.value, 'kind')
  const kinds = ['Policy', 'Library', ...KUBERNETES_KINDS]
  const fault = kind === '' ? 'The document has no kind.' : `A policy folder cannot hold a "${kind}".`
  const hint =
    didYouMean(kind, kinds) ||
    ` It takes ${kinds.join(', ')}. Name tests NAME.test.yaml, and their cluster state NAME.state.yaml.`
  return new InputError(fault + hint, document.locate(['kind']))
}

function markCopies<Content extends PolicyFile | LibraryFile>(
  documents: readonly Written<Content>[],
  faults: Faults,
): Written<Content>[] {
  const byName = new Map<string, Written<Content>>()
  return documents.map((document) => {
    const { content } = document
    const { name } = content.metadata
    // A module and a flat library have nothing in common, whatever they are called.
    const key = content.kind === 'Library' && isModule(content) ? `module ${name}` : name
    const earlier = byName.get(key)
    if (earlier?.bundled === document.bundled) {
      const where = formatPosition(earlier.site.at('metadata', 'name').position)
      faults.add(document.site.at('metadata', 'name').error(`The name "${name}" is taken, at ${where}.`))
    }
    byName.set(key, document)
    return { ...document, replacesBundled: earlier !== undefined }
  })
}
