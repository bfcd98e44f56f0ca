import { existsSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { child, isJsonList, listAt, stringAt, type Json } from '../kube/object.js'
import { splitDocuments } from './split-documents.js'
import { decodeText } from './encoding.js'
import { fileError, readFileBytes } from './file-bytes.js'
import { SyntaxFault } from './source-text.js'
import { parseSyntax } from './syntax.js'
import { ValueReader } from './values.js'
import { repairBudgetFor } from './yaml-events.js'

const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization']

const PATCHES = ['patches', 'patchesStrategicMerge', 'patchesJson6902']
const PLUGINS = ['transformers', 'generators', 'validators']
const OTHER_INPUTS = ['replacements', 'configurations', 'crds', 'openapi']
const GENERATORS = { configMapGenerator: 'ConfigMap', secretGenerator: 'Secret' }

/** An object that Kustomize makes or changes when it builds the folder. */
export interface Built {
  readonly kind: string
  readonly name: string
  /** An absolute path. */
  readonly folder: string
  /** A patch's content as JSON, in which the fields that it may change are named. */
  readonly patch?: string
}

/** What kustomization files say of the files around them. Nothing is built. */
export class Kustomizations {
  readonly generated: Built[] = []
  readonly patched: Built[] = []
  private readonly visited = new Set<string>()
  private readonly inputs = new Set<string>()
  private readonly resources = new Set<string>()

  /** Reads the kustomizations of a folder and of those above it, up to the root of its repository. */
  readFrom(start: string): void {
    for (let folder = resolve(start); !this.visited.has(folder); folder = dirname(folder)) {
      this.visited.add(folder)
      for (const name of KUSTOMIZATION_NAMES)
        for (const value of documentsIn(join(folder, name))) this.add(value, folder)
      if (existsSync(join(folder, '.git'))) break
    }
  }

  /** Whether Kustomize reads the file, but never as objects to apply. */
  isInput(file: string): boolean {
    return this.inputs.has(resolve(file)) && !this.isResource(file)
  }

  isResource(file: string): boolean {
    return this.resources.has(resolve(file))
  }

  private add(kustomization: Json, folder: string): void {
    const entries = (...keys: string[]): Json[] => keys.flatMap((key) => listOf(child(kustomization, key)))
    for (const entry of entries('resources')) this.resources.add(resolve(folder, stringAt(entry)))
    for (const entry of entries(...PATCHES)) this.addPatch(entry, folder)
    for (const entry of entries(...PLUGINS)) {
      for (const plugin of this.addInput(entry, folder)) {
        for (const path of [child(plugin, 'path'), child(plugin, 'paths')].flatMap(listOf)) this.addPatch(path, folder)
      }
    }
    const values = entries('helmCharts').flatMap((chart) => [
      stringAt(chart, 'valuesFile'),
      ...listAt(chart, 'additionalValuesFiles'),
    ])
    for (const entry of [...entries(...OTHER_INPUTS), ...values]) this.inputs.add(resolve(folder, pathOf(entry)))
    for (const [key, kind] of Object.entries(GENERATORS)) {
      for (const generator of entries(key)) {
        const built = /^(merge|replace)$/.test(stringAt(generator, 'behavior')) ? this.patched : this.generated
        built.push({ kind, name: stringAt(generator, 'name'), folder })
        for (const file of listAt(generator, 'files'))
          this.inputs.add(resolve(folder, stringAt(file).replace(/^[^=]*=/, '')))
      }
    }
  }

  private addPatch(entry: Json, folder: string): void {
    const patches = [...this.addInput(entry, folder), ...documentsOf(stringAt(entry, 'patch'))]
    const target = child(entry, 'target')
    for (const patch of patches) {
      const kind = stringAt(target ?? patch, 'kind')
      const name = stringAt(target ?? child(patch, 'metadata'), 'name')
      // The keys of a JSON patch's operations name no field.
      const content = isJsonList(patch) ? patch.map((step) => [child(step, 'path'), child(step, 'value')]) : patch
      this.patched.push({ kind, name, folder, patch: JSON.stringify(content) })
    }
  }

  /** The documents that an entry names or holds. */
  private addInput(entry: Json, folder: string): Json[] {
    const path = pathOf(entry)
    if (path.includes('\n')) return documentsOf(path)
    this.inputs.add(resolve(folder, path))
    return documentsIn(resolve(folder, path))
  }
}

function listOf(value: Json | undefined): readonly Json[] {
  if (value === undefined) return []
  return isJsonList(value) ? value : [value]
}

function pathOf(entry: Json): string {
  return stringAt(entry) || stringAt(entry, 'path')
}

/** None if it is no file. One that cannot be read is reported where it is checked. */
function documentsIn(file: string): Json[] {
  try {
    return existsSync(file) && statSync(file).isFile() ? documentsOf(decodeText(readFileBytes(file), file)) : []
  } catch (thrown) {
    fileError(thrown, file)
    return []
  }
}

function documentsOf(text: string): Json[] {
  const values = new ValueReader(text.length)
  const repairs = repairBudgetFor(text)
  try {
    return [...splitDocuments(text)].flatMap(({ start, end }) =>
      parseSyntax(text.slice(start, end), repairs).map((root) => values.read(root).value),
    )
  } catch (fault) {
    if (fault instanceof SyntaxFault) return []
    throw fault
  }
}
