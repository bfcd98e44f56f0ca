// Rewrites src/kube/schema-table.json from the OpenAPI documents of a real kube-apiserver.
import { writeFileSync } from 'node:fs'
import { apiVersionOf, BUILT_IN_KINDS } from '#dist/kube/kinds.js'
import { startControlPlane } from '../test/support/control-plane.js'
import { tableLines } from './table-lines.js'

const SCALARS = { string: 'string', boolean: 'bool', integer: 'int', number: 'double' }

const shortName = (name) => name.split('.').slice(-3).join('.')

/** Adds the type, and those it refers to, to `types`. See type-table.ts for the notation. */
function describe(schema, schemas, types) {
  const reference = (schema.$ref ?? schema.allOf?.[0].$ref)?.split('/').at(-1)
  if (reference !== undefined) {
    if (reference.endsWith('.Quantity')) return 'quantity'
    const target = schemas[reference]
    if (target.properties === undefined) return describe(target, schemas, types)
    const name = shortName(reference)
    if (name in types) return name
    const fields = (types[name] = {})
    for (const [field, property] of Object.entries(target.properties)) {
      const always = target.required?.includes(field) || property.default !== undefined
      fields[field] = describe(property, schemas, types) + (always ? '!' : '')
    }
    return name
  }
  if (schema.format === 'int32') return 'int32'
  if (schema.format === 'byte') return 'base64'
  if (schema.enum) return `=${schema.enum.join('|')}`
  if (schema.type === 'array') return `[]${describe(schema.items, schemas, types)}`
  if (schema.additionalProperties) return `{}${describe(schema.additionalProperties, schemas, types)}`
  return SCALARS[schema.type] ?? 'any'
}

const plane = await startControlPlane()
try {
  const { major, minor } = (await plane.request('GET', '/version')).body
  const kinds = {}
  const types = {}
  for (const kind of BUILT_IN_KINDS) {
    const { body } = await plane.request('GET', `/openapi/v3/${kind.group ? 'apis' : 'api'}/${apiVersionOf(kind)}`)
    const { schemas } = body.components
    const isKind = (gvk) => gvk.group === kind.group && gvk.kind === kind.kind
    const name = Object.keys(schemas).find((key) => schemas[key]['x-kubernetes-group-version-kind']?.some(isKind))
    kinds[kind.id] = describe({ $ref: name }, schemas, types)
  }
  const text = `{"version":"${major}.${minor}",\n"kinds":${tableLines(kinds)},\n"types":${tableLines(types)}}\n`
  writeFileSync(new URL('../src/kube/schema-table.json', import.meta.url), text)
} finally {
  await plane.stop()
}
