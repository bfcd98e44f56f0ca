// A slip in a table shows only when a manifest reaches that entry, and would otherwise be read as the manifest's.
import type { Evaluator } from '../../cel/environment.js'
import { EvaluationError } from '../../cel/values.js'
import type { FieldPath } from '../../kube/field-path.js'
import { isJsonList, isJsonObject, type Json } from '../../kube/object.js'
import { formatPosition } from '../../manifests/input-error.js'
import type { Frame } from '../policy-set.js'
import type { Constant } from './scope.js'

// Naming more tables than this points at none.
const MAX_SUSPECTS = 2

class BlamedError extends EvaluationError {}

/** Adds to an error the place of the author's table that it most likely comes from. */
export function blamingTables(evaluate: Evaluator<Frame>, tables: readonly Constant[]): Evaluator<Frame> {
  const places = new Map<string, string | undefined>()
  return (frame) => {
    const result = evaluate(frame)
    if (!(result instanceof EvaluationError) || result instanceof BlamedError) return result
    const { message } = result
    // A loop may meet the same error many times, and a message may quote any text.
    if (!places.has(message)) {
      places.clear()
      places.set(message, quotedEntry(message, tables) ?? wholeTable(tables))
    }
    const place = places.get(message)
    return place === undefined ? result : new BlamedError(`${message} (${place})`)
  }
}

function quotedEntry(message: string, tables: readonly Constant[]): string | undefined {
  for (const { name, table } of tables) {
    for (const { value, site } of table?.ownEntries ?? []) {
      const path = pathOfText(value, message)
      if (path) return `this value is in the table ${name}, at ${formatPosition(site.at(...path).position)}`
    }
  }
  return undefined
}

/** Not a bundled table that the config adds to, which nearly every rule may read. */
function wholeTable(tables: readonly Constant[]): string | undefined {
  const own = tables.filter(({ table }) => table?.ownEntries[0]?.site === table?.site)
  const places = own.flatMap(({ name, table }) => (table ? `${name}, at ${formatPosition(table.site.position)}` : []))
  return places.length === 0 || places.length > MAX_SUSPECTS
    ? undefined
    : `it reads the table ${places.join(' and the table ')}`
}

/** A key that is missing elsewhere ends the message, and is the fault of a value here, never of a key. */
function pathOfText(value: Json, message: string): FieldPath | undefined {
  const isQuoted = (text: string): boolean => message.includes(`"${text}"`)
  if (typeof value === 'string') return isQuoted(value) || message.endsWith(`: ${value}`) ? [] : undefined
  const entries = isJsonList(value) ? [...value.entries()] : isJsonObject(value) ? Object.entries(value) : []
  for (const [step, part] of entries) {
    const rest = typeof step === 'string' && isQuoted(step) ? [] : pathOfText(part, message)
    if (rest !== undefined) return [step, ...rest]
  }
  return undefined
}
