import { display } from '../../cel/convert.js'
import { BudgetExhausted } from '../../cel/meter.js'
import { Failure, type Value } from '../../cel/values.js'
import { isJsonList, isJsonObject, type Json } from '../../kube/object.js'
import { STEPS_PER_RULE } from '../budget.js'
import type { Compiler } from '../compile/compiler.js'
import type { Constant, LibraryFunction } from '../compile/scope.js'
import { Uses } from '../compile/uses.js'
import type { Frame } from '../policy-set.js'
import type { Site } from '../source/code.js'
import type { Faults } from '../source/faults.js'
import { SlotValues } from '../slot-values.js'

/** Runs a library's check on each entry of its table, so that a slip is found at load and where it was written. */
export function checkEntries(check: LibraryFunction, compiler: Compiler, faults: Faults): void {
  const table = check.scope.lookUp(check.name)
  if (table?.role !== 'constant') throw check.site.error(`This library has no table "${check.name}".`, 'key')
  if (compiler.function(check).uses.roots.size > 0) {
    throw check.site.error('A check runs at load, so it reads only key, value and tables.', 'key')
  }
  faults.map(entriesOf(table.value as Json), ([key, value]) => {
    const problem = problemOf(check, [key, value], compiler)
    if (problem === '') return
    throw siteOf(key, value, table, check.site).error(
      `The table ${table.name} cannot take this entry. ${problem}`,
      'key',
    )
  })
}

function problemOf(check: LibraryFunction, args: readonly Value[], compiler: Compiler): string {
  const call = compiler.callOf(
    check,
    args.map((value) => () => value),
    new Uses(),
  )
  try {
    const result = call({ slots: new SlotValues(0), remainingSteps: STEPS_PER_RULE } as Partial<Frame> as Frame)
    return result instanceof Failure ? `Its check fails: ${result.message}.` : display(result)
  } catch (thrown) {
    if (thrown instanceof BudgetExhausted) return `Its check fails: ${thrown.message}.`
    throw thrown
  }
}

/** A single value is its table's one entry. */
function entriesOf(table: Json): [string | number, Json][] {
  return isJsonList(table) ? [...table.entries()] : isJsonObject(table) ? Object.entries(table) : [['', table]]
}

/** The last place that wrote the entry. In a list, an added one has another position than it had there. */
function siteOf(key: string | number, value: Json, { table }: Constant, fallback: Site): Site {
  const sites = (table?.ownEntries ?? []).flatMap((own) =>
    entriesOf(own.value)
      .filter(([ownKey, ownValue]) => (typeof key === 'string' ? ownKey === key : ownValue === value))
      .map(([ownKey]) => own.site.at(ownKey)),
  )
  return sites.at(-1) ?? table?.site.at(key) ?? fallback
}
