// Any policy, library or config file loads or gives errors that name a file. What loads can judge objects.
import assert from 'node:assert'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseAllDocuments, stringify } from 'yaml'
import { admitOffline } from '#dist/audit/offline-admission.js'
import { offlineView } from '#dist/cluster/offline-view.js'
import { BUNDLED_DIRECTORY, policyFilesIn } from '#dist/policy/source/files.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { inputErrorsOf } from '#dist/report/input-errors.js'
import { OBJECTS } from './corpus.js'

const DOCS = new URL('../../docs/', import.meta.url)

const examplesIn = (page) =>
  [...readFileSync(new URL(page, DOCS), 'utf8').matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text)
const documentsOf = (text) => parseAllDocuments(text).map((document) => document.toJS())

export async function loaderTarget({ directory }) {
  const standalone = readdirSync(DOCS, { recursive: true })
    .filter((page) => page.endsWith('.md'))
    .flatMap(examplesIn)
    .filter((text) => /^kind: (\w*Policy|Library)$/m.test(text))
    .map((text) => ({ text }))
  const bundled = policyFilesIn(BUNDLED_DIRECTORY).map((file) => ({ text: readFileSync(file, 'utf8'), bundled: true }))
  const configs = examplesIn('reference/config.md').map((text) => ({ text, bundled: true, isConfig: true }))
  const texts = [...standalone, ...configs].map(({ text }) => text)
  const [lines, documents] = [texts.flatMap((text) => text.split('\n')), texts.flatMap(documentsOf)]
  const file = join(directory, 'fuzzed.yaml')
  const samples = OBJECTS.filter((object, n) => OBJECTS.findIndex(({ kind }) => kind === object.kind) === n)

  return {
    generate(mutator) {
      // Loading the whole library takes as long as a hundred small files.
      const seed = mutator.pick(mutator.below(20) > 0 ? standalone : mutator.pick([bundled, configs]))
      if (mutator.below(2) === 0) return { ...seed, text: mutator.text(seed.text, lines) }
      return {
        ...seed,
        text: mutator
          .json(documentsOf(seed.text), documents)
          .map((each) => stringify(each))
          .join('---\n'),
      }
    },
    run({ text, bundled = false, isConfig }) {
      writeFileSync(file, text)
      let set
      try {
        set = loadPolicySet(
          isConfig ? { directories: [], bundled, configFile: file } : { directories: [file], bundled },
        )
      } catch (thrown) {
        const errors = inputErrorsOf(thrown)
        if (errors === undefined) throw thrown
        return assert(
          errors.length > 0 && errors.every(({ position }) => position?.file),
          `no file named: ${thrown.message}`,
        )
      }
      const view = offlineView(set.needs, set.kinds, samples, { complete: true, onIndexFailure: () => undefined })
      for (const object of samples) admitOffline(object, set, view, { now: 0 })
    },
  }
}
