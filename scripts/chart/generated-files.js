import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { format, resolveConfig } from 'prettier'
import { bundledDigest, digestOfTexts, recordOfBundled } from '#dist/cli/helm-values-bundled.js'
import { chartNeeds } from '#dist/cli/helm-values-needs.js'
import { toHelmYaml } from '#dist/cli/helm-values-yaml.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { describedValues, valuesReference, valuesSchema } from './values.js'

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))

/** The `path` and `text` of each. */
export function generatedChartFiles() {
  const values = describedValues(readFileSync(inProject('charts/portcullis/values.yaml'), 'utf8'))
  const files = {
    'charts/portcullis/files/bundled-needs.yaml': bundledNeeds(),
    'charts/portcullis/values.schema.json': JSON.stringify(valuesSchema(values)),
    'src/cli/helm-values-bundled.json': JSON.stringify(recordOfBundled()),
    'docs/reference/values.md': valuesReference(values),
  }
  return Promise.all(
    Object.entries(files).map(async ([name, text]) => {
      const path = inProject(name)
      return { path, text: await format(text, { ...(await resolveConfig(path)), filepath: path }) }
    }),
  )
}

function bundledNeeds() {
  const needs = chartNeeds(loadPolicySet({ directories: [], bundled: true }))
  const heading =
    '# The webhook rules, conditions and read rights of the bundled policies. Written by `npm run generate`.'
  return `${heading}\n${toHelmYaml({ bundledDigest: bundledDigest(recordOfBundled()), sourcesDigest: digestOfTexts(['']), ...needs })}`
}
