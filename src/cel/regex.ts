import { createRequire } from 'node:module'
import type * as Re2 from 're2js'
import { spend, type Meter } from './meter.js'
import { compilingCost, MAX_REPEAT } from './regex-cost.js'
import { EvaluationError } from './values.js'

// Patterns that come from objects are the tenant's to choose, so their number and size are bounded.
const MAX_CACHED_PATTERNS = 128
const MAX_CACHED_INSTRUCTIONS = 4096
const MAX_DYNAMIC_PATTERN_LENGTH = 2048
// Matching takes at worst the text's length times the program's size, and this many such units make a step.
const MATCH_UNITS_PER_STEP = 40
// A policy's own pattern is compiled once, so it may cost more than a rule can spend: about half a second.
const MAX_LITERAL_STEPS = 10_000_000
// The bundled policies spell out about 200.
const MAX_CACHED_LITERALS = 1000
// Short texts such as `8m` or `/api` recur. V8 copies strings up to this length, so none keeps a larger one alive.
const MAX_REMEMBERED_LENGTH = 12
const MAX_REMEMBERED_ANSWERS = 64
// Within these, backtracking tries at most 8 ways through a short pattern at each position.
const MAX_LINEAR_LENGTH = 64
const MAX_LINEAR_CHOICES = 3

/** Loaded on first use: many runs of the command line never match a pattern. */
let library: typeof Re2 | undefined

function compileProgram(pattern: string): Re2.RE2JS | EvaluationError {
  library ??= createRequire(import.meta.url)('re2js') as typeof Re2
  try {
    return library.RE2JS.compile(pattern)
  } catch (error) {
    if (error instanceof library.RE2JSException) return new EvaluationError(error.message)
    throw error
  }
}

export class Regex {
  private readonly answers = new Map<string, boolean>()
  private readonly native: RegExp | undefined

  constructor(
    private readonly pattern: string,
    private compiled?: Re2.RE2JS | EvaluationError,
    /** The quickest way to match keeps up to 8 MiB of states, which only a policy's own patterns may do. */
    private readonly mayKeepStates = true,
  ) {
    this.native = isLinear(pattern) ? new RegExp(pattern, 'u') : undefined
  }

  test(text: string, meter: Meter): boolean | EvaluationError {
    if (this.native !== undefined) {
      spend(meter, Math.ceil((text.length * this.pattern.length) / MATCH_UNITS_PER_STEP))
      return this.native.test(text)
    }
    const program = this.programFor(text, meter)
    if (program instanceof EvaluationError) return program
    const remembered = text.length <= MAX_REMEMBERED_LENGTH ? this.answers.get(text) : undefined
    if (remembered !== undefined) return remembered
    const answer = this.mayKeepStates ? program.test(text) : program.matcher(text).find()
    if (this.answers.size >= MAX_REMEMBERED_ANSWERS) this.answers.clear()
    if (text.length <= MAX_REMEMBERED_LENGTH) this.answers.set(text, answer)
    return answer
  }

  /** At most `limit` matches, or all of them if it is negative. */
  findAll(text: string, limit: number, meter: Meter): string[] | EvaluationError {
    const program = this.programFor(text, meter)
    if (program instanceof EvaluationError) return program
    const matcher = program.matcher(text)
    const found: string[] = []
    for (let previousEnd = -1; found.length !== limit && matcher.find(); previousEnd = matcher.end()) {
      // Each search may read on to the end of the text.
      spend(meter, 1 + Math.floor((text.length - matcher.end()) / MATCH_UNITS_PER_STEP))
      // Go leaves out an empty match that touches the one before.
      if (matcher.end() !== previousEnd) found.push(text.slice(matcher.start(), matcher.end()))
    }
    return found
  }

  private programFor(text: string, meter: Meter): Re2.RE2JS | EvaluationError {
    const program = (this.compiled ??= compileProgram(this.pattern))
    if (!(program instanceof EvaluationError)) {
      spend(meter, Math.ceil((text.length * program.programSize()) / MATCH_UNITS_PER_STEP))
    }
    return program
  }
}

const literals = new Map<string, Regex | EvaluationError>()

/** A pattern of a policy. Reloads and derived conditions ask for the same ones again and again. */
export function literalRegex(pattern: string): Regex | EvaluationError {
  const regex = literals.get(pattern) ?? checkedRegex(pattern)
  if (literals.size >= MAX_CACHED_LITERALS) literals.clear()
  literals.set(pattern, regex)
  return regex
}

/** Compiles the pattern now only if that is the one way to know that it is valid. */
function checkedRegex(pattern: string): Regex | EvaluationError {
  if (compilingCost(pattern) > MAX_LITERAL_STEPS) {
    return new EvaluationError('the pattern is too costly to compile; use smaller counts or narrower ranges')
  }
  if (isPlainlyValid(pattern)) return new Regex(pattern)
  const program = compileProgram(pattern)
  return program instanceof EvaluationError ? program : new Regex(pattern, program)
}

/** The most that the pattern's counted repeats can multiply its size by. */
function repeatFactor(pattern: string): number {
  let factor = 1
  for (const [, least, most] of pattern.matchAll(/\{(\d+)(?:,(\d*))?\}/g)) {
    factor *= Math.max(1, Number(least), Number(most ?? 0))
  }
  return factor
}

/** True for a pattern within the syntax that JavaScript and RE2 share, where the quick native parser can vouch for it. */
function isPlainlyValid(pattern: string): boolean {
  const body = pattern.replace(/^\(\?[ims]+\)/, '')
  const unescaped = body.replace(/\\[dDsSwWnrt!-/:-@[-^`{-~]/g, 'x')
  if (pattern.length > MAX_REPEAT || repeatFactor(body) > MAX_REPEAT) return false
  if (/\\|\(\?[^:]|\[\^?\]|\[:|\{0\d|,0\d|[^ -~]/.test(unescaped)) return false
  try {
    return new RegExp(body, 'u').unicode
  } catch {
    return false
  }
}

/**
 * True for a short pattern of letters and classes with few choices, such as `^[+-]?[0-9]+$` or `ingress|traefik`.
 * JavaScript's engine cannot backtrack far in it, answers as RE2 does, and needs no library loaded.
 */
function isLinear(pattern: string): boolean {
  if (pattern.length > MAX_LINEAR_LENGTH) return false
  const shape = pattern.replace(/\[\^?[\w ./:,=&~@$+-]+\]|[\w/:,=@-]/g, 'x')
  const isFinite = /^[x()|?^$]*$/.test(shape) && !shape.includes('(?')
  const hasOneRepeatFromStart = /^\^[x?]*x[*+](x\??)*\$?$/.test(shape)
  const choices = shape.replace(/[^?|]/g, '').length
  return (isFinite || hasOneRepeatFromStart) && choices <= MAX_LINEAR_CHOICES && isPlainlyValid(pattern)
}

/**
 * re2js analyses a pattern that starts with ^ in time that grows with the cube of its size: a second for `^a?b?c?...$`
 * of 900 characters. An empty group in front keeps it from that, but must not give a stray `*` something to repeat.
 */
function compileWithoutOnePass(pattern: string): Re2.RE2JS | EvaluationError {
  if (/^(\(\?[a-zA-Z-]*\)|\\Q\\E)*[*+?{]/.test(pattern)) return compileProgram(pattern)
  const program = compileProgram(`()${pattern}`)
  return program instanceof EvaluationError
    ? new EvaluationError(program.message.replace(`()${pattern}`, () => pattern))
    : program
}

const cache = new Map<string, Regex | EvaluationError>()

/** A pattern known only at run time. */
export function dynamicRegex(pattern: string, meter: Meter): Regex | EvaluationError {
  const cached = cache.get(pattern)
  if (cached !== undefined) return cached
  if (pattern.length > MAX_DYNAMIC_PATTERN_LENGTH) {
    return new EvaluationError(`a computed pattern may have at most ${MAX_DYNAMIC_PATTERN_LENGTH} characters`)
  }
  spend(meter, compilingCost(pattern))
  const program = isLinear(pattern) ? undefined : compileWithoutOnePass(pattern)
  const size = program === undefined || program instanceof EvaluationError ? 0 : program.programSize()
  const regex = program instanceof EvaluationError ? program : new Regex(pattern, program, false)
  if (cache.size >= MAX_CACHED_PATTERNS) cache.clear()
  if (size <= MAX_CACHED_INSTRUCTIONS) cache.set(pattern, regex)
  return regex
}
