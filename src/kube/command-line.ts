import { child, listAt, stringAt, type Json } from './object.js'

/** One element of a container's `command` or `args`, as the process receives it. */
export type Word = {
  readonly text: string
  /** `container[list][index]` is where it is written. */
  readonly list: 'command' | 'args'
  readonly index: number
  /** Its place in the whole command line. */
  readonly position: number
  /** False if it refers to a variable whose value is known only once the pod runs. The reference stays in `text`. */
  readonly resolved: boolean
  /** The variables it refers to that nothing defines, which the kubelet leaves as they are written. */
  readonly undefinedVariables: readonly string[]
}

type Expansion = Pick<Word, 'text' | 'resolved' | 'undefinedVariables'>

interface Environment {
  /** Undefined for a variable that is set, but to a value that cannot be known. */
  readonly values: Map<string, string | undefined>
  readonly hasEnvFrom: boolean
}

// Variables can refer to each other and so double in size at each step. No flag's value is near this long.
const MAX_SUBSTITUTED_LENGTH = 4096
const REFERENCE = /\$\$|\$\(([^()]*)\)/g
const SERVICE_LINK = /_SERVICE_HOST$|_PORT(_|$)/

/** `command` and then `args`, with `$(VAR)` expanded as the kubelet does for a pod in that namespace. */
export function commandLine(container: Json, namespace: string): Word[] {
  const environment = environmentOf(container, namespace)
  const words: Word[] = []
  for (const list of ['command', 'args'] as const) {
    for (const [index, written] of listAt(container, list).entries()) {
      // An unquoted number or boolean is refused by the API server, but reaches the offline commands.
      const { text, resolved, undefinedVariables } = expand(
        typeof written === 'string' ? written : JSON.stringify(written),
        environment,
      )
      words.push({ text, resolved, undefinedVariables, list, index, position: words.length })
    }
  }
  return words
}

function environmentOf(container: Json, namespace: string): Environment {
  const environment: Environment = { values: new Map(), hasEnvFrom: listAt(container, 'envFrom').length > 0 }
  for (const variable of listAt(container, 'env')) {
    environment.values.set(stringAt(variable, 'name'), valueOf(variable, namespace, environment))
  }
  return environment
}

function valueOf(variable: Json, namespace: string, earlier: Environment): string | undefined {
  const source = child(variable, 'valueFrom') ?? undefined
  if (source !== undefined) {
    return stringAt(source, 'fieldRef', 'fieldPath') === 'metadata.namespace' ? namespace : undefined
  }
  const { text, resolved } = expand(stringAt(variable, 'value'), earlier)
  return resolved ? text : undefined
}

function expand(written: string, { values, hasEnvFrom }: Environment): Expansion {
  const undefinedVariables: string[] = []
  let resolved = true
  let substituted = 0
  const text = written.replace(REFERENCE, (reference, name: string | undefined) => {
    if (name === undefined) return '$'
    const value = values.get(name)
    if (value !== undefined && (substituted += value.length) <= MAX_SUBSTITUTED_LENGTH) return value
    if (values.has(name) || hasEnvFrom || SERVICE_LINK.test(name)) resolved = false
    else undefinedVariables.push(name)
    return reference
  })
  return { text, resolved, undefinedVariables }
}
