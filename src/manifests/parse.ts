import type { FieldPath } from '../kube/field-path.js'
import type { KindRegistry } from '../kube/kinds.js'
import { child, isJsonList, isJsonObject, stringAt, type Json, type KubeObject } from '../kube/object.js'
import { SourceDocument } from './document.js'
import { splitDocuments } from './split-documents.js'
import { InputError, type SourcePosition } from './input-error.js'
import { locateIn } from './locate.js'
import { mayBeManifest, reasonToPassOver } from './other-tools.js'
import { endsInOpenBlock } from './secret-text.js'
import { SourceText, SyntaxFault } from './source-text.js'
import type { SyntaxNode } from './syntax.js'
import { UNRENDERED } from './syntax-errors.js'
import { ValueReader, type DuplicateKey } from './values.js'
import { NEVER_CLOSED, repairBudgetFor, type RepairBudget } from './yaml-events.js'

export interface Manifest {
  readonly object: KubeObject
  readonly document: SourceDocument
  /** Where the object lies in its document: at the root, or among the items of a List. */
  readonly root: FieldPath
  /** The offset of its first key in the document. */
  readonly start: number
  /** With paths that start at the object. */
  readonly duplicateKeys: readonly DuplicateKey[]
  /** Where a field is written, or else its nearest ancestor. */
  locate(path: FieldPath): SourcePosition
}

export interface PassedOver {
  readonly file: string
  readonly reason: string
}

export interface ManifestSet {
  readonly manifests: Manifest[]
  readonly errors: InputError[]
  readonly passedOver: PassedOver[]
}

interface Origin extends Pick<Manifest, 'document' | 'root' | 'duplicateKeys'> {
  readonly tree: SyntaxNode
}

/** The rest of a file with this many broken documents is not worth reading, nor are its errors. */
const MAX_ERRORS_PER_FILE = 100

export interface ParseOptions {
  /** The file was not named, only found in a folder, so it may be anything. */
  readonly found?: boolean
  /** The kinds that policies know. If they are given, what is not for a cluster is passed over, even if broken. */
  readonly kinds?: KindRegistry | undefined
}

const NO_OBJECT = 'no Kubernetes object inside'
const TEMPLATE = 'a template; check the output of the tool that renders it'

/** The objects in a file's text. A broken document becomes an error, and the others are still read. */
export function parseManifests(text: string, file: string, { found = false, kinds }: ParseOptions = {}): ManifestSet {
  const { manifests, errors, foreign, reasons } = new Collector(new SourceText(file, text), kinds).collect()
  const passedOver = [...reasons].map((reason) => ({ file, reason }))
  if (!found) return { manifests, errors, passedOver }
  const isTemplate = kinds !== undefined && errors.some(({ reason }) => reason === UNRENDERED)
  if (isTemplate) return { manifests, errors: [], passedOver: [...passedOver, { file, reason: TEMPLATE }] }
  // Other tools read JSON with comments and laxer YAML. A file that was cut short may have lost its signs, though.
  const isOthers = (): boolean =>
    kinds !== undefined && !mayBeManifest(text) && !errors.some(({ reason }) => reason === NEVER_CLOSED)
  if (manifests.length > 0 || (errors.length > foreign && !isOthers())) return { manifests, errors, passedOver }
  return { manifests, errors: [], passedOver: reasons.size > 0 ? passedOver : [{ file, reason: NO_OBJECT }] }
}

class Collector {
  readonly manifests: Manifest[] = []
  readonly errors: InputError[] = []
  /** How many of the errors only say that a document is something other than a Kubernetes object. */
  foreign = 0
  /** Why documents were passed over. */
  readonly reasons = new Set<string>()
  private readonly documents: SourceDocument[] = []
  private readonly values: ValueReader
  private readonly repairs: RepairBudget

  constructor(
    private readonly source: SourceText,
    private readonly kinds: KindRegistry | undefined,
  ) {
    this.values = new ValueReader(source.text.length)
    this.repairs = repairBudgetFor(source.text)
  }

  collect(): this {
    for (const range of splitDocuments(this.source.text)) {
      if (this.errors.length >= MAX_ERRORS_PER_FILE) {
        if (this.errors.length > this.foreign) this.fail('too many errors; the rest was not read', range.start)
        break
      }
      const above = this.documents.at(-1)
      const continuesSecret =
        above !== undefined && (above.continuesSecret || (endsInOpenBlock(above.text) && above.isConfidential))
      const document = new SourceDocument(this.source, range, continuesSecret)
      this.documents.push(document)
      if (range.badSeparator === undefined) this.read(document)
      else this.fail('kubectl allows only a comment after --- on its line', range.badSeparator)
    }
    return this
  }

  private fail(reason: string, offset: number): void {
    this.errors.push(new InputError(reason, this.source.positionAt(offset)))
  }

  private read(document: SourceDocument): void {
    try {
      const [root, ignored] = document.parse(this.repairs)
      if (root === undefined) return
      const { value, duplicates } = this.values.read(root)
      if (looksLikeObject(value)) {
        this.add(value, { document, tree: root, root: [], duplicateKeys: duplicates })
      } else if (value !== null) {
        this.fail(`is not a Kubernetes object: ${whatIsAmiss(value)}`, document.range.start + Math.max(root.start, 0))
        this.foreign++
      }
      if (ignored !== undefined && ignored.start !== -1) {
        throw new SyntaxFault('kubectl ignores what follows "..."; put a line with --- before this', ignored.start)
      }
    } catch (fault) {
      if (!(fault instanceof SyntaxFault)) throw fault
      // What is broken below a Secret may be more of its text, cut off by a `---` that lost its indent.
      if (this.documents.some(({ isConfidential }) => isConfidential)) document.noteSecret()
      this.errors.push(new InputError(fault.message, document.positionAt(fault.offset)))
    }
  }

  private add(object: Json, { document, tree, root, duplicateKeys }: Origin): void {
    const locate = locator(document, root)
    const missing = ['kind', 'apiVersion'].find((key) => stringAt(object, key) === '')
    const items = child(object, 'items')
    const reason = this.kinds && isJsonObject(object) ? reasonToPassOver(object, this.kinds) : undefined
    if (reason !== undefined) {
      this.reasons.add(reason)
    } else if (!isJsonObject(object) || missing !== undefined) {
      if (this.errors.length >= MAX_ERRORS_PER_FILE) return
      // A fragment, as `kubectl run --overrides` takes one.
      if (
        root.length === 0 &&
        Object.keys(object ?? {})
          .sort()
          .join() === 'apiVersion,spec'
      )
        this.foreign++
      const { file, line, column } = locate([missing ?? 'kind'])
      this.errors.push(new InputError(`the object needs a string as its ${missing ?? 'kind'}`, { file, line, column }))
    } else if (items === undefined) {
      if (object.kind === 'Secret') document.noteSecret()
      this.manifests.push({ object, document, root, start: locateIn(tree, root).offset, duplicateKeys, locate })
    } else if (isJsonList(items)) {
      const duplicatesByItem = groupByItem(duplicateKeys)
      items.forEach((item, index) => {
        const inItem = duplicatesByItem.get(index) ?? []
        this.add(withTypeOfList(item, object), {
          document,
          tree,
          root: [...root, 'items', index],
          duplicateKeys: inItem,
        })
      })
    } else if (items !== null) {
      this.errors.push(
        new InputError('kubectl takes an object with items for a List, so items must be a list', locate(['items'])),
      )
    }
  }
}

/** Made apart from its caller, whose closure would keep the syntax tree alive. */
function locator(document: SourceDocument, root: FieldPath): Manifest['locate'] {
  return (path) => document.locate([...root, ...path])
}

/** Chart.yaml has an apiVersion, and other tools' settings have a kind; neither has metadata as well. */
function looksLikeObject(value: Json): boolean {
  const keys = isJsonObject(value) ? Object.keys(value).map((key) => key.toLowerCase()) : []
  const has = (key: string): boolean => keys.includes(key.toLowerCase())
  if (stringAt(value, 'apiVersion').startsWith('kustomize.config.k8s.io/')) return false
  if (!has('apiVersion') && !has('spec') && stringAt(value, 'kind') === 'Kustomization') return false
  return ['apiVersion', 'kind'].filter(has).length + Number(has('metadata') || has('spec')) >= 2
}

function whatIsAmiss(value: Json): string {
  if (isJsonList(value)) return 'it is a list; separate objects with --- or make them the items of a List'
  if (!isJsonObject(value)) return 'it is a single value'
  const missing = ['apiVersion', 'kind'].filter((key) => !Object.hasOwn(value, key))
  return missing.length > 0
    ? `it has no ${missing.join(' and no ')}`
    : 'check the output of `kubectl kustomize` instead'
}

/** The API server leaves the type out of the items of a PodList, and kubectl puts it back. */
function withTypeOfList(item: Json, list: KubeObject): Json {
  if (!isJsonObject(item) || stringAt(item, 'kind') !== '' || stringAt(item, 'apiVersion') !== '') return item
  return { ...item, apiVersion: stringAt(list, 'apiVersion'), kind: stringAt(list, 'kind').replace(/List$/, '') }
}

function groupByItem(duplicates: readonly DuplicateKey[]): Map<string | number, DuplicateKey[]> {
  const groups = new Map<string | number, DuplicateKey[]>()
  for (const duplicate of duplicates) {
    const [field, index, ...path] = duplicate.path
    if (field !== 'items' || index === undefined) continue
    const group = groups.get(index) ?? []
    group.push({ ...duplicate, path })
    groups.set(index, group)
  }
  return groups
}
