import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import Ajv from 'ajv'
import t from 'tap'
import { parse, parseAllDocuments } from 'yaml'
import { BUNDLED_DIRECTORY, policyFilesIn, testFilesIn } from '#dist/policy/source/files.js'
import { generatedReferenceFiles } from '../../scripts/reference/generated-files.js'
import { load, loadErrors, policy } from '../support/inline-policies.js'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
const read = (path) => readFileSync(join(ROOT, path), 'utf8')
const yamlBlocksOf = (page) => [...read(page).matchAll(/```yaml\n([^]*?)```/g)].map(([, text]) => text)

t.test('generated files are current; if not, run `npm run generate`', async (t) => {
  for (const { path, text } of await generatedReferenceFiles()) t.ok(readFileSync(path, 'utf8') === text, path)
})

t.test('the editor schemas accept the bundled files and refuse a typo', async (t) => {
  const ajv = new Ajv({ strict: false, validateFormats: false })
  const validators = Object.fromEntries(
    ['Policy', 'Library', 'Test', 'Config'].map((kind) => [
      kind,
      ajv.compile(JSON.parse(read(`schemas/${kind.toLowerCase()}.json`))),
    ]),
  )
  const refused = [...policyFilesIn(BUNDLED_DIRECTORY), ...testFilesIn(BUNDLED_DIRECTORY)].filter((file) => {
    const documents = parseAllDocuments(readFileSync(file, 'utf8'), { merge: true }).map((one) =>
      one.toJS({ maxAliasCount: -1 }),
    )
    return !documents.every((document) => validators[document.kind ?? 'Test'](document))
  })
  t.same(refused, [])
  t.ok(validators.Config(parse(yamlBlocksOf('docs/reference/config.md')[0])))
  t.notOk(validators.Policy(policy('p', {}, { action: 'deny', whn: 'true' })))
})

t.test('the examples of the reference pages load', async (t) => {
  t.same(loadErrors(yamlBlocksOf('docs/reference/policies.md'), { bundled: true }), [])
  t.same(loadErrors(yamlBlocksOf('docs/reference/libraries.md'), { bundled: true }), [])
  t.same(loadErrors([], { bundled: true, config: yamlBlocksOf('docs/reference/config.md')[0] }), [])
})

t.test('the commands that save a cluster save every built-in kind that the policies read, but Secrets', async (t) => {
  const saved = [...read('docs/reference/cluster-view.md').matchAll(/^kubectl get -A -o json (\S+)/gm)].flatMap(
    ([, kinds]) => kinds.split(','),
  )
  const needed = load([], { bundled: true }).needs.kinds.flatMap(({ plural, custom }) => (custom ? [] : plural))
  t.same([...saved, 'secrets'].sort(), needed.sort())
})

t.test('every relative link leads to a file', async (t) => {
  const pages = [
    'README.md',
    ...readdirSync(join(ROOT, 'docs'), { recursive: true }).flatMap((name) =>
      name.endsWith('.md') ? `docs/${name}` : [],
    ),
  ]
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/(?<!\\)\]\((?!https?:|#)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(join(ROOT, dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  )
  t.same(broken, [])
})
