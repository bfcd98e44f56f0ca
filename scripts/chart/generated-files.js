import { readFileSync } from 'node:fs'
import { bundledDigest, digestOfTexts, recordOfBundled } from '#dist/chart/bundled.js'
import { chartNeeds } from '#dist/chart/needs.js'
import { toHelmYaml } from '#dist/chart/yaml.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { describedValues, valuesReference, valuesSchema } from './values.js'
import { formattedFiles, inProject } from '../formatted-files.js'

/** The `path` and `text` of each. */
export function generatedChartFiles() {
  const values = describedValues(readFileSync(inProject('charts/portcullis/values.yaml'), 'utf8'))
  const files = {
    'charts/portcullis/files/bundled-needs.yaml': bundledNeeds(),
    'charts/portcullis/values.schema.json': JSON.stringify(valuesSchema(values)),
    'src/chart/bundled.json': JSON.stringify(recordOfBundled()),
    'docs/reference/values.md': valuesReference(values),
  }
  return formattedFiles(files)
}

function bundledNeeds() {
  const needs = chartNeeds(loadPolicySet({ directories: [], bundled: true }))
  const heading =
    '# The webhook rules, conditions and read rights of the bundled policies. Written by `npm run generate`.'
  return `${heading}\n${toHelmYaml({ bundledDigest: bundledDigest(recordOfBundled()), sourcesDigest: digestOfTexts(['']), ...needs })}`
}
