import type { FieldPath } from '../kube/field-path.js'
import type { DocumentRange } from './split-documents.js'
import type { SourcePosition } from './input-error.js'
import { locateIn, type Located } from './locate.js'
import { hasBlockScalar, mayHoldSecret } from './secret-text.js'
import { SyntaxFault, type SourceText } from './source-text.js'
import { parseSyntax, resolveAlias, type SyntaxNode } from './syntax.js'
import type { RepairBudget } from './yaml-events.js'

/** The API server takes 3 MiB of JSON in a request. This leaves room for indentation and comments. */
const MAX_OBJECT_LENGTH = 8 * 1024 * 1024

/** A List may be longer, but the parser keeps about 250 bytes for each value: this many take 1 GB. */
const MAX_LIST_VALUES = 4_000_000

/** One document of a file. Its syntax tree is dropped after reading, and made again only if a position is wanted. */
export class SourceDocument {
  private tree: SyntaxNode | undefined
  private confidential: boolean | undefined

  constructor(
    readonly source: SourceText,
    readonly range: DocumentRange,
    /** A `---` in a Secret's text, which had lost its indent, has made a document of what followed. */
    readonly continuesSecret: boolean,
  ) {}

  get text(): string {
    return this.source.text.slice(this.range.start, this.range.end)
  }

  /** None if it is empty, and several if `...` ends one. Throws `SyntaxFault`. */
  parse(budget: RepairBudget): SyntaxNode[] {
    const { text } = this
    if (text === '') return []
    if (text.length > MAX_OBJECT_LENGTH) refuseOversized(text)
    const directive = text.includes('%YAML') || text.includes('%TAG') ? /^%(YAML|TAG) /m.exec(text) : null
    if (directive !== null) throw new SyntaxFault('kubectl refuses YAML directives; remove this line', directive.index)
    return parseSyntax(text, budget)
  }

  /** Called once its objects are known, since an alias or an escape can hide a kind from a search of the text. */
  noteSecret(): void {
    this.confidential = true
  }

  locate(path: FieldPath): SourcePosition {
    return this.positionAt(this.find(path)?.offset ?? 0)
  }

  /** A scalar as its author wrote it: `yes` or `1.10`, where its value is true or 1.1. */
  spellingAt(path: FieldPath): string | undefined {
    const node = this.find(path)?.node
    const scalar = node && resolveAlias(node)
    return scalar?.type === 'scalar' ? scalar.text : undefined
  }

  private find(path: FieldPath): Located | undefined {
    // It has been parsed before, so the repairs are known to end.
    this.tree ??= this.parse({ characters: Infinity })[0]
    return this.tree && locateIn(this.tree, path)
  }

  followsBlockScalar(path: FieldPath): boolean {
    return hasBlockScalar(this.text.slice(0, this.find(path)?.offset))
  }

  get isConfidential(): boolean {
    return (this.confidential ??= this.continuesSecret || mayHoldSecret(this.text))
  }

  /** No line of a document that may hold a Secret is ever quoted. */
  positionAt(offset: number): SourcePosition {
    const { source, range } = this
    const inFile = range.start + Math.max(offset, 0)
    return this.isConfidential ? source.positionAt(inFile) : source.quote(inFile, range)
  }
}

function refuseOversized(text: string): void {
  if (!/\bitems["']?\s*:/.test(text)) {
    throw new SyntaxFault(`the document is over ${MAX_OBJECT_LENGTH / 2 ** 20} MiB; the API server takes 3 MiB`, 0)
  }
  const valueSign = /[,:[{]|[-?]\s/g
  for (let count = 0; valueSign.test(text); count++) {
    if (count > MAX_LIST_VALUES) throw new SyntaxFault('the List is too large to read; split it into documents', 0)
  }
}
