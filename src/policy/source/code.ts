import { ExpressionError, type Expression } from '../../cel/ast.js'
import { parse, type IsQualified } from '../../cel/parse.js'
import type { FieldPath } from '../../kube/field-path.js'
import { InputError, type SourcePosition } from '../../manifests/input-error.js'
import { qualifierOf } from './module-names.js'
import { lazyPosition, type Aim, type PolicyDocument } from './policy-document.js'

/** A spot in a file that errors can point at. */
export class Site {
  constructor(
    private readonly document: PolicyDocument,
    private readonly path: FieldPath = [],
    /** Which dotted names the file's expressions take from modules. */
    readonly isQualified?: IsQualified,
  ) {}

  get position(): SourcePosition {
    return lazyPosition(this.document, this.path)
  }

  at(...steps: FieldPath): Site {
    return new Site(this.document, [...this.path, ...steps], this.isQualified)
  }

  qualifying(isQualified: IsQualified): Site {
    return new Site(this.document, this.path, isQualified)
  }

  error(reason: string, aim?: Aim): InputError {
    return new InputError(reason, this.document.locate(this.path, aim))
  }
}

/** An expression that knows where it was written. */
export class Code {
  readonly text: string
  private parsed: Expression | undefined

  /** `offset` is where the expression starts in the site's text. */
  constructor(
    text: string | number | boolean,
    readonly site: Site,
    private readonly offset = 0,
  ) {
    this.text = String(text)
  }

  get expression(): Expression {
    return (this.parsed ??= this.locatingErrors(() => parse(this.text, { isQualified: this.site.isQualified })))
  }

  error(reason: string, start = this.expression.start): InputError {
    return this.site.error(reason, this.offset + start)
  }

  locatingErrors<Outcome>(work: () => Outcome): Outcome {
    try {
      return work()
    } catch (thrown) {
      if (!(thrown instanceof ExpressionError)) throw thrown
      const { message, span } = thrown
      throw this.error(message + this.dashHint(span.start), span.start)
    }
  }

  /** A dash in a key or in a module's name is read as a minus, so the error is about a part of that word. */
  private dashHint(start: number): string {
    const [before, rest] = [this.text.slice(0, start), this.text.slice(start)]
    if (/\b(labels|annotations|nodeSelector|data)\.\??[\w./-]*[/-]$/.test(before)) {
      return " Write a key with a dash or a slash as ['the/key']."
    }
    const word = (/(?<![\w-])[\w-]*$/.exec(before)?.[0] ?? '') + (/^[\w-]*/.exec(rest)?.[0] ?? '')
    const isModule = word.includes('-') && this.site.isQualified?.(qualifierOf(word))
    return isModule ? ` Write the module ${word} as ${qualifierOf(word)}.` : ''
  }
}

/** An expression, or a mapping of them that gives a record. */
export type Body = Code | ReadonlyMap<string, Code>

type Scalar = string | number | boolean

export function parseBody(written: Scalar | Readonly<Record<string, Scalar>>, site: Site): Body {
  if (typeof written !== 'object') return new Code(written, site)
  return new Map(Object.entries(written).map(([name, text]) => [name, new Code(text, site.at(name))]))
}
