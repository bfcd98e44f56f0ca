import { isIP } from 'node:net'
import type { Word } from './command-line.js'

/** A word as spf13/pflag, the flag parser of most Kubernetes programs, reads it. */
export type Argument = Word & {
  /** `--name`, `-n`, a word that is no flag, or one after `--`. */
  readonly form: 'long' | 'short' | 'plain' | 'ignored'
  /** What stands between the dashes and `=`. */
  readonly name: string
  /** From after `=` or from the next word. A bool that is valid reads `true` or `false`. */
  readonly value: string
  /** `missing` when the last word needs a value, `invalid` when the value is not of the flag's type, or empty. */
  readonly problem: '' | 'missing' | 'invalid'
}

// As Go's strconv.ParseBool reads them.
export const TRUE_WORDS = ['1', 't', 'T', 'true', 'True', 'TRUE']
const FALSE_WORDS = ['0', 'f', 'F', 'false', 'False', 'FALSE']

// These follow Go's strconv and time packages, erring towards acceptance.
const INT = /^[+-]?(0x[\da-f_]+|0b[01_]+|0o?[0-7_]*|[1-9][\d_]*)$/i
const FLOAT = /^[+-]?((\d[\d_]*(\.[\d_]*)?|\.\d[\d_]*)(e[+-]?\d+)?|0x[\da-f_.]+p[+-]?\d+|inf|infinity|nan)$/i
const DURATION = /^[+-]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/

const VALIDATORS = new Map<string, (value: string) => boolean>([
  ['bool', (value) => TRUE_WORDS.includes(value) || FALSE_WORDS.includes(value)],
  ['int', (value) => INT.test(value)],
  ['float', (value) => FLOAT.test(value)],
  ['floats', (value) => value.split(',').every((part) => FLOAT.test(part))],
  ['duration', (value) => DURATION.test(value)],
  ['ip', (value) => value === '' || isIP(value.trim()) !== 0],
])

/**
 * Reads the words after a program's name. `typeOf` gives a known flag's type. A word that is a flag's value has no entry
 * of its own. Where pflag would stop at an error, this goes on, so that every fault can be reported.
 */
export function parseFlags(words: readonly Word[], typeOf: (name: string) => string | undefined): Argument[] {
  const parsed: Argument[] = []
  let ended = false
  let consumed: Word | undefined
  for (const [position, word] of words.entries()) {
    if (word === consumed) continue
    if (!ended && word.text === '--') {
      ended = true
    } else if (ended || !word.text.startsWith('-') || word.text === '-') {
      parsed.push({ form: ended ? 'ignored' : 'plain', name: '', value: '', problem: '', ...word })
    } else {
      const { form, name, attached } = splitFlag(word.text)
      const type = typeOf(name)
      const next = words[position + 1]
      consumed = attached === undefined && takesNext(type, next) ? next : undefined
      parsed.push({ form, name, ...readValue(type, attached ?? consumed?.text), ...withValueFrom(word, consumed) })
    }
  }
  return parsed
}

function splitFlag(text: string): { form: 'long' | 'short'; name: string; attached: string | undefined } {
  const form = text.startsWith('--') ? 'long' : 'short'
  const body = text.slice(form === 'long' ? 2 : 1)
  if (form === 'short' && /^[A-Za-z]\d+$/.test(body)) return { form, name: body.charAt(0), attached: body.slice(1) }
  const equals = body.indexOf('=')
  if (equals < 0) return { form, name: body, attached: undefined }
  return { form, name: body.slice(0, equals), attached: body.slice(equals + 1) }
}

/** A known flag takes the next word whatever it is. For an unknown one, this guesses what the author meant. */
function takesNext(type: string | undefined, next: Word | undefined): boolean {
  return type === undefined ? next?.text.startsWith('-') === false : type !== 'bool'
}

function withValueFrom(flag: Word, value: Word | undefined): Word {
  if (value === undefined) return flag
  return {
    ...flag,
    resolved: flag.resolved && value.resolved,
    undefinedVariables: [...flag.undefinedVariables, ...value.undefinedVariables],
  }
}

function readValue(type: string | undefined, value: string | undefined): Pick<Argument, 'value' | 'problem'> {
  if (type === undefined) return { value: value ?? '', problem: '' }
  if (value === undefined) return type === 'bool' ? { value: 'true', problem: '' } : { value: '', problem: 'missing' }
  if (VALIDATORS.get(type)?.(value) === false) return { value, problem: 'invalid' }
  return { value: type === 'bool' ? String(TRUE_WORDS.includes(value)) : value, problem: '' }
}
