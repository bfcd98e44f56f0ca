// The chart's schema and values reference, from the defaults and comments of values.yaml.
import { isMap, parseDocument, stringify } from 'yaml'
import { CONSTRAINTS, LATER_SECTIONS } from './constraints.js'

/** The `path`, `description` and `value` of each key under a comment that starts with "--". */
export function describedValues(text) {
  const walk = (map, parents) =>
    map.items.flatMap(({ key, value }, position) => {
      const path = [...parents, key.value]
      const comment = key.commentBefore ?? (position === 0 ? map.commentBefore : undefined) ?? ''
      const description = /^ -- (.*)/ms.exec(comment)?.[1].replaceAll('\n', '')
      if (description !== undefined) return [{ path, description, value: value.toJSON() }]
      if (isMap(value) && value.items.length > 0) return walk(value, path)
      throw new Error(`${path.join('.')} in values.yaml has no description`)
    })
  return walk(parseDocument(text).contents, [])
}

export function valuesSchema(values) {
  const closedObject = () => ({ type: 'object', additionalProperties: false, properties: {} })
  const root = { $schema: 'http://json-schema.org/draft-07/schema#', ...closedObject() }
  for (const { path, description, value } of values) {
    const mayBeMissing = LATER_SECTIONS.includes(path[0])
    let parent = root
    for (const key of path.slice(0, -1)) {
      if (!mayBeMissing) markRequired(parent, key)
      parent = parent.properties[key] ??= closedObject()
    }
    // Helm drops a key that is set to null. That empties a list or a map, but would leave a hole for a scalar.
    if (typeof value !== 'object' && value !== '' && !mayBeMissing) markRequired(parent, path.at(-1))
    parent.properties[path.at(-1)] = { description, type: typeOf(value), ...CONSTRAINTS[path.join('.')] }
  }
  root.properties.global = { description: 'Set by Helm when this is a subchart. Unused.', type: 'object' }
  root.properties.enabled = { description: "For a parent chart's `condition`. Unused.", type: 'boolean' }
  return root
}

function markRequired(schema, key) {
  schema.required = [...new Set([...(schema.required ?? []), key])]
}

function typeOf(value) {
  if (Array.isArray(value)) return 'array'
  return typeof value === 'number' ? 'integer' : typeof value
}

export function valuesReference(values) {
  const rows = values.map(({ path, description, value }) => {
    const isLong = JSON.stringify(value).length > 30
    const cells = [`\`${path.join('.')}\``, isLong ? 'see below' : `\`${JSON.stringify(value)}\``, description]
    return { line: `| ${cells.join(' | ')} |`, longDefault: isLong ? { [path.join('.')]: value } : {} }
  })
  const longDefaults = stringify(Object.assign({}, ...rows.map((row) => row.longDefault)))
  return `# Chart values

The values of \`charts/portcullis\`. A misspelt key, a value out of range, and a name, label or quantity that Kubernetes
would not take are refused. The insides of affinity terms, selectors and volumes are left to the API server.
[Install](../guides/install.md) shows the values in use. \`npm run generate\` writes this page from \`values.yaml\`.

| Value | Default | Meaning |
| --- | --- | --- |
${rows.map((row) => row.line).join('\n')}

The longer defaults:

\`\`\`yaml
${longDefaults}\`\`\`
`
}
