import { didYouMean } from '../../cel/nearest.js'
import { isJsonList, isJsonObject, type Json } from '../../kube/object.js'
import type { Site } from '../source/code.js'
import type { Definition } from '../source/definitions.js'
import type { Faults } from '../source/faults.js'
import { requireKnown, typeName, type Config } from './config.js'

/** Adds the config's `tables` to every table of that name, or to the one that `module.table` names. */
export function withTables(definitions: readonly Definition[], config: Config, faults: Faults): Definition[] {
  const additions = Object.entries(config.content.tables ?? {})
  const namesOf = ({ home, name }: Definition): string[] => [name, `${home}.${name}`]
  const known = additions.length === 0 ? [] : definitions.filter(({ section }) => section === 'data').flatMap(namesOf)
  faults.map(additions, ([name]) => requireKnown('table', name, known, config.site.at('tables', name)))

  return definitions.map((definition) => {
    if (definition.section !== 'data') return definition
    let { spec, ownEntries } = definition
    const own = additions.filter(([name]) => namesOf(definition).includes(name))
    faults.map(own, ([name, value]) => {
      const site = config.site.at('tables', name)
      spec = merged(spec, value, site, true)
      ownEntries = [...ownEntries, { value, site }]
    })
    return own.length === 0 ? definition : { ...definition, spec, ownEntries }
  })
}

/** Maps merge, lists are appended to, and anything else is replaced. */
function merged(old: Json, added: Json, site: Site, isTable = false): Json {
  requireLike(added, [old], site)
  if (isJsonList(old) && isJsonList(added)) {
    added.forEach((entry, position) => requireLike(entry, old, site.at(position), true))
    return [...old, ...added]
  }
  if (!isJsonObject(old) || !isJsonObject(added)) return added
  const entries = Object.entries(added).map(([key, value]): [string, Json] => {
    if (isTable) requireLike(value, Object.values(old), site.at(key), true)
    return [key, Object.hasOwn(old, key) ? merged(old[key] ?? null, value, site.at(key)) : value]
  })
  return { ...old, ...Object.fromEntries(entries) }
}

/** A table has no schema but its entries. */
function requireLike(value: Json, others: readonly Json[], site: Site, isEntry = false): void {
  const types = [...new Set(others.map(typeName))]
  if (types.length > 0 && !types.includes(typeName(value))) {
    throw site.error(`This is ${typeName(value)}, but the table has ${types.join(' or ')} here.`)
  }
  if (!isEntry || !isJsonObject(value)) return
  const maps = others.filter(isJsonObject)
  const fields = [...new Set(maps.flatMap((other) => Object.keys(other)))]
  // Entries with no key in common are maps of anything, not records.
  if (maps.length < 2 || !fields.some((field) => maps.every((other) => field in other))) return
  for (const key of Object.keys(value)) {
    const hint = fields.includes(key) ? '' : didYouMean(key, fields)
    if (hint !== '') throw site.at(key).error(`No entry of this table has "${key}".${hint}`, 'key')
  }
}
