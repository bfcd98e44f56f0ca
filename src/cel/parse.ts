import { ExpressionError, type Binary, type Expression, type Span } from './ast.js'
import { Lexer } from './lexer.js'
import { recognizeMacro } from './macro-forms.js'
import { doubleValue, intValue, isDouble, numberOf } from './numbers.js'
import { Failure, type Value } from './values.js'

// Both are cel-go's limits, so what Kubernetes parses is parsed here. The depth keeps every walk off the stack's end.
const MAX_LENGTH = 100_000
const MAX_DEPTH = 250

const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  [['||'], ['&&'], ['==', '!=', '<', '<=', '>', '>=', 'in'], ['+', '-'], ['*', '/', '%']].flatMap((operators, level) =>
    operators.map((operator) => [operator, level + 1] as const),
  ),
)
const KEYWORD_VALUES: ReadonlyMap<string, Value> = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
])
const RESERVED_WORDS = new Set(
  'as break const continue else for function if import in let loop package namespace return var void while'.split(' '),
)

const ESCAPES: Readonly<Record<string, string>> = { underscores: '__', dot: '.', dash: '-', slash: '/' }

/** Whether `qualifier.member` is one name, as a module's exports are. Without a member: whether every such pair is. */
export type IsQualified = (qualifier: string, member?: string) => boolean

interface ParseOptions {
  readonly isQualified?: IsQualified | undefined
  /** Reads `a.x__dash__y` as it is written, not as the field `x-y`. */
  readonly keepsEscapes?: boolean
}

/** Kubernetes' way to write a field whose name is a reserved word, or holds `__`, `.`, `-` or `/`. */
function unescapeField(name: string): string {
  if (!name.includes('__')) return name
  const word = /^__(\w+)__$/.exec(name)?.[1] ?? ''
  if (RESERVED_WORDS.has(word) || KEYWORD_VALUES.has(word)) return word
  return name.replace(/__(underscores|dot|dash|slash)__/g, (escape, key: string) => ESCAPES[key] ?? escape)
}

export function parse(source: string, options: ParseOptions = {}): Expression {
  if (source.length > MAX_LENGTH) {
    throw new ExpressionError(`An expression may have at most ${MAX_LENGTH} characters.`, { start: 0, end: 1 })
  }
  return new Parser(source, options).parseAll()
}

class Parser {
  private readonly token: Lexer
  /** How many expressions are open. */
  private nesting = 0
  /** The height of the tree being built, which a chain such as `a.b.c` raises without any nesting. */
  private height = 0

  constructor(
    private readonly source: string,
    private readonly options: ParseOptions,
  ) {
    this.token = new Lexer(source)
  }

  parseAll(): Expression {
    const expression = this.expression()
    if (this.token.kind !== 'end') throw this.unexpected('an operator or the end of the expression')
    return expression
  }

  private expression(): Expression {
    if (++this.nesting > MAX_DEPTH) throw this.tooDeep()
    const { start } = this.token
    let expression = this.binary(1)
    if (this.accept('?')) {
      const whenTrue = this.binary(1)
      this.expect(':')
      const whenFalse = this.expression()
      expression = { kind: 'conditional', condition: expression, whenTrue, whenFalse, start, end: this.end() }
    }
    this.nesting--
    return expression
  }

  private binary(lowestPrecedence: number): Expression {
    const { token } = this
    const { start } = token
    const siblingHeight = this.height
    this.height = 0
    let left = this.unary()
    while (token.kind === 'symbol' || token.kind === 'name') {
      const precedence = PRECEDENCE.get(token.text) ?? 0
      if (precedence < lowestPrecedence) break
      const operator = token.text as Binary['operator']
      if (operator === '||' || operator === '&&') {
        const operands = [left]
        while (this.accept(operator)) operands.push(this.binary(precedence + 1))
        left = balance(operator, operands)
      } else {
        token.advance()
        const right = this.binary(precedence + 1)
        left = { kind: 'binary', operator, left, right, start, end: this.end() }
      }
      this.grow()
    }
    this.height = Math.max(this.height, siblingHeight)
    return left
  }

  private unary(): Expression {
    const { token } = this
    const { start, text: operator } = token
    if (token.kind !== 'symbol' || (operator !== '!' && operator !== '-')) return this.member(this.primary(), start)
    token.advance()
    const negative = operator === '-' ? this.negativeNumber(start) : undefined
    if (negative !== undefined) return this.member(negative, start)
    if (++this.nesting > MAX_DEPTH) throw this.tooDeep()
    const operand = this.unary()
    this.nesting--
    this.grow()
    return { kind: 'unary', operator, operand, start, end: this.end() }
  }

  private negativeNumber(start: number): Expression | undefined {
    const { kind, value } = this.token
    if (kind === 'int') return this.int(-1n, start)
    return kind === 'literal' && isDouble(value) ? this.literal(doubleValue(-numberOf(value)), start) : undefined
  }

  private member(primary: Expression, start: number): Expression {
    let target = primary
    for (;;) {
      if (this.accept('.')) {
        target = this.selectOrCall(target, start)
      } else if (this.accept('[')) {
        const optional = this.accept('?')
        const index = this.expression()
        this.expect(']')
        target = { kind: 'index', target, index, optional, start, end: this.end() }
      } else {
        return target
      }
      this.grow()
    }
  }

  private selectOrCall(target: Expression, start: number): Expression {
    const optional = this.accept('?')
    const { kind, text: name, start: nameStart } = this.token
    const isName = kind === 'name' && name !== 'in' && !KEYWORD_VALUES.has(name)
    if (!isName && kind !== 'quoted-name') throw this.unexpected('the name of a field')
    this.token.advance()
    if (isName && !optional && target.kind === 'identifier' && this.options.isQualified?.(target.name, name)) {
      return this.nameOrCall(`${target.name}.${name}`, target.start, start)
    }
    if (isName && !optional && this.accept('(')) return this.call(name, nameStart, target, start)
    const field = isName && this.options.keepsEscapes !== true ? unescapeField(name) : name
    return { kind: 'select', target, field, optional, start, end: this.end() }
  }

  private call(name: string, nameStart: number, target: Expression | undefined, start: number): Expression {
    const args: Expression[] = []
    if (!this.accept(')')) {
      do args.push(this.expression())
      while (this.accept(','))
      this.expect(')')
    }
    const call = recognizeMacro({ kind: 'call', name, nameStart, target, args, start, end: this.end() })
    const taken = call.kind === 'macro' ? call.variables.find((one) => this.options.isQualified?.(one)) : undefined
    if (taken !== undefined) throw new ExpressionError(`"${taken}" is the name of an import.`, args[0] ?? call)
    return call
  }

  private primary(): Expression {
    const { kind, start, value } = this.token
    if (kind === 'literal') return this.literal(value, start)
    if (kind === 'int') return this.int(1n, start)
    if (kind === 'name' || this.accept('.')) return this.named(start)
    if (this.accept('(')) {
      const inner = this.expression()
      this.expect(')')
      return inner
    }
    if (this.accept('[')) {
      const items = this.sequence(']', (optional) => ({ value: this.expression(), optional }))
      return { kind: 'list', items, start, end: this.end() }
    }
    if (this.accept('{')) {
      const entries = this.sequence('}', (optional) => {
        const key = this.expression()
        this.expect(':')
        return { key, value: this.expression(), optional }
      })
      return { kind: 'map', entries, start, end: this.end() }
    }
    throw this.unexpected('a value')
  }

  private named(start: number): Expression {
    const { kind, text: name, start: nameStart } = this.token
    if (kind !== 'name') throw this.unexpected('a name')
    const keyword = KEYWORD_VALUES.get(name)
    if (keyword !== undefined) return this.literal(keyword, start)
    if (RESERVED_WORDS.has(name)) throw new ExpressionError(`"${name}" is a reserved word in CEL.`, this.span())
    this.token.advance()
    return this.nameOrCall(name, nameStart, start)
  }

  private nameOrCall(name: string, nameStart: number, start: number): Expression {
    if (this.accept('(')) return this.call(name, nameStart, undefined, start)
    return { kind: 'identifier', name, start, end: this.end() }
  }

  private sequence<Item>(closer: string, readItem: (optional: boolean) => Item): Item[] {
    const items: Item[] = []
    while (!this.accept(closer)) {
      items.push(readItem(this.accept('?')))
      if (this.accept(',')) continue
      this.expect(closer)
      break
    }
    return items
  }

  private int(sign: bigint, start: number): Expression {
    const value = intValue(sign * BigInt(this.token.text))
    if (value instanceof Failure) throw new ExpressionError('This number does not fit an int.', this.span())
    return this.literal(value, start)
  }

  private literal(value: Value, start: number): Expression {
    this.token.advance()
    return { kind: 'literal', value, start, end: this.end() }
  }

  private accept(symbol: string): boolean {
    if (this.token.kind !== 'symbol' || this.token.text !== symbol) return false
    this.token.advance()
    return true
  }

  private expect(symbol: string): void {
    if (!this.accept(symbol)) throw this.unexpected(`"${symbol}"`)
  }

  private grow(): void {
    if (++this.height > MAX_DEPTH) throw this.tooDeep()
  }

  private end(): number {
    return this.token.previousEnd
  }

  private span(): Span {
    return { start: this.token.start, end: this.token.end }
  }

  private unexpected(expected: string): ExpressionError {
    const { kind, start, end, previousEnd } = this.token
    if (kind === 'end') {
      return new ExpressionError(`Expected ${expected}, but the expression ends.`, { start: previousEnd, end })
    }
    return new ExpressionError(
      `Expected ${expected}, but found ${JSON.stringify(this.source.slice(start, end))}.`,
      this.span(),
    )
  }

  private tooDeep(): ExpressionError {
    return new ExpressionError(`An expression may be at most ${MAX_DEPTH} levels deep.`, this.span())
  }
}

/** `&&` and `||` are associative, so a long chain need not be a deep tree. */
function balance(operator: '&&' | '||', operands: readonly Expression[]): Expression {
  if (operands.length === 1 && operands[0] !== undefined) return operands[0]
  const middle = Math.ceil(operands.length / 2)
  const left = balance(operator, operands.slice(0, middle))
  const right = balance(operator, operands.slice(middle))
  return { kind: 'binary', operator, left, right, start: left.start, end: right.end }
}
