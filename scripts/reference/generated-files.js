import { z } from 'zod'
import { configFormat, libraryFormat, policyFormat } from '#dist/policy/source/formats.js'
import { libraryTestFormat, testFormat } from '#dist/testing/format.js'
import { catalogue } from './catalogue.js'
import { functions } from './functions.js'
import { modulesPage } from './modules.js'
import { formattedFiles } from '../formatted-files.js'

// Draft 7 is the newest that the YAML language server reads in full.
const jsonSchema = (title, fileFormat) =>
  JSON.stringify({ title, ...z.toJSONSchema(fileFormat, { target: 'draft-7' }) })

/** The pages and editor schemas that follow from the source and the bundled policies. */
export function generatedReferenceFiles() {
  const texts = {
    'docs/reference/catalogue.md': catalogue(),
    'docs/reference/functions.md': functions(),
    'docs/reference/modules.md': modulesPage(),
    'schemas/policy.json': jsonSchema('Portcullis policy', policyFormat),
    'schemas/library.json': jsonSchema('Portcullis library', libraryFormat),
    'schemas/config.json': jsonSchema('Portcullis config', configFormat),
    'schemas/test.json': jsonSchema('Portcullis test', z.union([testFormat, libraryTestFormat])),
  }
  return formattedFiles(texts)
}
