import {
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Composer,
  Parser,
  visit,
  type Document,
  type Node,
  type Scalar,
} from 'yaml'
import type { FieldPath } from '../../kube/field-path.js'
import type { Json } from '../../kube/object.js'
import { decodeText } from '../../manifests/encoding.js'
import { fileError, readFileBytes } from '../../manifests/file-bytes.js'
import { InputError, type SourcePosition } from '../../manifests/input-error.js'
import { mayHoldSecret } from '../../manifests/secret-text.js'
import { foreignText } from '../../manifests/syntax-errors.js'
import { atOnce, type Pausable } from '../pausable.js'

// Four times what a ConfigMap can carry into a cluster.
const MAX_FILE_BYTES = 4 * 1024 * 1024
// Room for a test file whose every case reuses a few anchors, and far below what an alias bomb needs.
const MAX_ALIAS_COUNT = 10_000
// A test's CronJob lies about 20 deep. Hundreds would overflow the stack of whatever walks the value.
const MAX_DEPTH = 100

const QUOTE_ADVICE = 'Quote the text, or write it as a >- block.'
// What YAML complains of when an unquoted expression holds its syntax.
const QUOTING_FAULTS = ['BLOCK_AS_IMPLICIT_KEY', 'UNEXPECTED_TOKEN', 'BAD_SCALAR_START', 'TAG_RESOLVE_FAILED']

const PROSE_KEYS = ['summary', 'description', 'symptom', 'consequence', 'message', 'fix', 'reason']

/** The entry's key, its value, or an offset into its value's text. */
export type Aim = 'key' | 'value' | number

/** One YAML document of a policy, library, config or test file. */
export interface PolicyDocument {
  readonly file: string
  readonly value: Json
  /** The position of a path, or of its nearest ancestor that exists. */
  locate(path: FieldPath, aim?: Aim): SourcePosition
}

export function readSourceText(file: string): string {
  try {
    // YAML takes a lone carriage return for a line break, but its parser does not.
    return decodeText(readFileBytes(file, MAX_FILE_BYTES), file).replace(/\r(?!\n)/g, '\n')
  } catch (thrown) {
    throw fileError(thrown, file)
  }
}

/** YAML 1.2, strictly: a tag, a warning or a repeated key is an error, since each would lose text silently. */
export function parsePolicyDocuments(text: string, file: string): PolicyDocument[] {
  return atOnce(parsingDocuments(text, file))
}

/** The same, with a pause after each document. */
export function* parsingDocuments(text: string, file: string): Pausable<PolicyDocument[]> {
  const at = (offset: number): SourcePosition => positionAt(text, file, offset)
  // A test's objects or a stray manifest may be Secrets, and a broken line may be any part of one.
  const atBroken = (offset: number): SourcePosition => ({
    ...at(offset),
    ...(mayHoldSecret(text) && { excerpt: undefined }),
  })
  const documents: PolicyDocument[] = []
  for (const document of yamlDocuments(text, file)) {
    const [fault] = [...document.errors, ...document.warnings]
    refuseForeignText(document, text, atBroken)
    refuseTagsAndDepth(document, text, atBroken)
    if (fault !== undefined) {
      const advice = QUOTING_FAULTS.includes(fault.code)
        ? ` If this is an expression or a message: ${QUOTE_ADVICE}`
        : ''
      throw new InputError(`Not valid YAML: ${fault.message}.${advice}`, atBroken(fault.pos[0]))
    }
    refuseCutText(document, text, at)
    const value = toJson(document, at)
    if (value !== null)
      documents.push({ file, value, locate: (path, aim = 'value') => at(offsetOf(document, text, path, aim)) })
    yield
  }
  return documents
}

/** The parser recurses, so thousands of levels end its stack before they can be counted. */
function* yamlDocuments(text: string, file: string): Generator<Document.Parsed> {
  try {
    yield* new Composer({ merge: true, logLevel: 'silent' }).compose(new Parser().parse(text))
  } catch (thrown) {
    if (!(thrown instanceof RangeError)) throw thrown
    throw new InputError(`This is nested more than ${MAX_DEPTH} levels deep.`, { file })
  }
}

/** A no-break space may break nothing, and only become part of a key or a value. In quotes or a block it is text. */
function refuseForeignText(document: Document.Parsed, text: string, at: (offset: number) => SourcePosition): void {
  const refuseIn = (start: number, end: number): void => {
    const fault = foreignText(text.slice(start, end))
    if (fault !== undefined) throw new InputError(`This line ${fault.message}.`, at(start + fault.offset))
  }
  visit(document, {
    Scalar(_, { type, range }) {
      if (type === 'PLAIN' && range) refuseIn(range[0], range[1])
    },
  })
  if (document.errors.length > 0) refuseIn(document.range[0], text.length)
}

function refuseTagsAndDepth(document: Document, text: string, at: (offset: number) => SourcePosition): void {
  visit(document, {
    Node(_, node, ancestors) {
      if (ancestors.length > MAX_DEPTH && ancestors.filter(isCollection).length > MAX_DEPTH) {
        throw new InputError(`This is nested more than ${MAX_DEPTH} levels deep.`, at(node.range?.[0] ?? 0))
      }
      if (node.tag === undefined) return
      const position = at(text.lastIndexOf('!', node.range?.[0]))
      throw new InputError(`YAML reads a leading "!" as a tag and drops it. ${QUOTE_ADVICE}`, position)
    },
  })
}

/** `fix: Ask in #platform` would end at "in". */
function refuseCutText(document: Document, text: string, at: (offset: number) => SourcePosition): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!PROSE_KEYS.includes(String(key)) || !isScalar(value) || value.type !== 'PLAIN') return
      const end = value.range?.[1] ?? 0
      if (!/^ #\S/.test(text.slice(end, end + 3))) return
      throw new InputError(`YAML reads " #" as the start of a comment and drops the rest. ${QUOTE_ADVICE}`, at(end + 1))
    },
  })
}

function toJson(document: Document.Parsed, at: (offset: number) => SourcePosition): Json {
  visit(document, {
    Alias(_, alias, ancestors) {
      const target = alias.resolve(document)
      if (target !== undefined && !ancestors.includes(target)) return
      const fault = target === undefined ? `has no anchor before it. ${QUOTE_ADVICE}` : 'contains itself.'
      throw new InputError(`The alias *${alias.source} ${fault}`, at(alias.range?.[0] ?? 0))
    },
  })
  try {
    return document.toJS({ maxAliasCount: MAX_ALIAS_COUNT }) as Json
  } catch (error) {
    throw new InputError(`Not valid YAML: ${(error as Error).message}.`, at(document.range[0]))
  }
}

function offsetOf(document: Document, text: string, path: FieldPath, aim: Aim): number {
  let node: Node | null = document.contents
  let key: Node | undefined
  for (const step of path) {
    const parent: Node | null | undefined = isAlias(node) ? node.resolve(document) : node
    const pair = isMap(parent) ? parent.items.find((item) => String(item.key) === String(step)) : undefined
    const next: unknown = isSeq(parent) ? parent.items[Number(step)] : (pair?.value ?? pair?.key)
    if (!isNode(next)) return (key ?? node)?.range?.[0] ?? 0
    node = next
    key = isNode(pair?.key) ? pair.key : undefined
  }
  if (typeof aim === 'number' && isScalar(node)) return offsetInScalar(node, text, aim)
  return (aim === 'key' ? (key ?? node) : node)?.range?.[0] ?? 0
}

/** Folding, indenting and quoting only add characters, so the value's are found in the source in order. */
function offsetInScalar(scalar: Scalar, text: string, offset: number): number {
  const [start = 0, end = 0] = scalar.range ?? []
  let position = start
  if (scalar.type?.startsWith('BLOCK')) position = text.indexOf('\n', start)
  else if (scalar.type !== 'PLAIN') position += 1
  const value = String(scalar.value)
  let found = position
  for (const character of value.slice(0, offset + 1).replace(/\s/g, '')) {
    const next = text.indexOf(character, position)
    if (next < 0 || next >= end) break
    found = next
    position = next + character.length
  }
  return offset < value.trimEnd().length ? found : position
}

export function positionAt(text: string, file: string, offset: number): SourcePosition {
  const linesBefore = text.slice(0, offset).split('\n')
  const column = (linesBefore.at(-1) ?? '').length + 1
  const [excerpt = ''] = text.slice(offset - column + 1).split(/\r?\n/, 1)
  return { file, line: linesBefore.length, column, excerpt }
}

/** A position that is only worked out if someone asks for its line. */
export function lazyPosition(document: PolicyDocument, path: FieldPath): SourcePosition {
  return {
    file: document.file,
    get line(): number | undefined {
      return document.locate(path, 'key').line
    },
  }
}
