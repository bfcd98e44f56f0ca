import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { KindRegistry } from '../kube/kinds.js'
import { decodeText } from './encoding.js'
import { fileError, readFileBytes, readStandardInput, STANDARD_INPUT } from './file-bytes.js'
import { InputError } from './input-error.js'
import { Kustomizations, type Built } from './kustomizations.js'
import { ENCRYPTED, KUSTOMIZE_INPUT } from './other-tools.js'
import { parseManifests, type ManifestSet } from './parse.js'
import { SeenPaths, walkFolder, type FolderEntry, type FolderVisitor } from './walk-folder.js'

export type { Manifest, ManifestSet, PassedOver } from './parse.js'

const MANIFEST_NAME = /\.(ya?ml|json)$/i
const GIT_CRYPT_MARK = '\0GITCRYPT\0'

export interface ReadResult extends ManifestSet {
  /** Objects that may exist, though no file shows them. A name may be a variable. */
  readonly unseen: readonly Pick<Built, 'kind' | 'name'>[]
  readonly patched: readonly Built[]
}

/**
 * Reads files, folders with all below them, and `-`. A file that is reached twice is read once. With the `kinds` that
 * policies know, patches and other tools' settings are passed over.
 */
export function readManifests(paths: readonly string[], kinds?: KindRegistry): ReadResult {
  const reader = new Reader(kinds)
  for (const path of new Set(paths)) reader.readNamed(path)
  return reader.finish()
}

class Reader {
  private readonly result: ManifestSet = { manifests: [], errors: [], passedOver: [] }
  private readonly kustomizations = new Kustomizations()
  private readonly parsed: string[] = []
  private readonly seen = new SeenPaths()

  constructor(private readonly kinds: KindRegistry | undefined) {}

  /** A kustomization may name a file that was read before it, so its inputs are taken out last. */
  finish(): ReadResult {
    const { generated, patched } = this.kustomizations
    const inputs = new Set(this.parsed.filter((file) => this.kustomizations.isInput(file)))
    const passedOver = [
      ...this.result.passedOver.filter(({ file }) => !inputs.has(file)),
      ...[...inputs].map((file) => ({ file, reason: KUSTOMIZE_INPUT })),
    ]
    const hidesSecrets = passedOver.some(({ reason }) => reason === ENCRYPTED)
    return {
      manifests: this.result.manifests.filter(({ document }) => !inputs.has(document.source.file)),
      errors: this.result.errors.filter(({ position }) => !inputs.has(position?.file ?? '')),
      passedOver,
      unseen: hidesSecrets ? [...generated, { kind: 'Secret', name: '${ANY}' }] : generated,
      patched,
    }
  }

  readNamed(path: string): void {
    this.attempt(path === '-' ? STANDARD_INPUT : path, () => {
      const stats = path === '-' ? undefined : statSync(path)
      if (stats === undefined) this.parse(readStandardInput(), STANDARD_INPUT, false)
      else if (stats.isDirectory()) this.readFolder(path)
      // A pipe, as in `check <(helm template .)`, has no real path.
      else if (!stats.isFile() || this.seen.isNew(path)) this.parse(readFileBytes(path), path, false)
    })
  }

  private readFolder(folder: string): void {
    const visitor: FolderVisitor = {
      enter: (path) => this.readKustomizations(path),
      visit: (entry) => this.attempt(entry.path, () => this.readFound(entry)),
      staysOutOf: (path) => {
        const reason = reasonToStayOut(path)
        if (reason !== undefined) this.passOver(path, reason)
        return reason !== undefined
      },
      fail: (error) => this.result.errors.push(error),
    }
    walkFolder(folder, visitor, this.seen)
  }

  /** A broken link matters only if it is named like a manifest, and then reading it says what is wrong. */
  private readFound({ path, name, isSpecial }: FolderEntry): void {
    if (!MANIFEST_NAME.test(name)) this.passOver(path, 'not .yaml, .yml or .json')
    else if (name.startsWith('._')) this.passOver(path, 'macOS file attributes')
    else if (isSpecial) this.passOver(path, 'not a regular file')
    else if (this.seen.isNew(path)) this.parse(readFileBytes(path), path, true)
  }

  private parse(bytes: Buffer, file: string, found: boolean): void {
    const { kinds } = this
    if (bytes.toString('latin1', 0, GIT_CRYPT_MARK.length) === GIT_CRYPT_MARK) {
      if (kinds === undefined) throw new InputError('is encrypted with git-crypt; unlock the repository', { file })
      this.passOver(file, ENCRYPTED)
      return
    }
    if (file !== STANDARD_INPUT) this.readKustomizations(dirname(file))
    this.parsed.push(file)
    const { manifests, errors, passedOver } = parseManifests(decodeText(bytes, file), file, {
      found: found && !this.kustomizations.isResource(file),
      kinds,
    })
    for (const manifest of manifests) this.result.manifests.push(manifest)
    this.result.errors.push(...errors)
    this.result.passedOver.push(...passedOver)
  }

  private readKustomizations(folder: string): void {
    if (this.kinds !== undefined) this.kustomizations.readFrom(folder)
  }

  private passOver(file: string, reason: string): void {
    this.result.passedOver.push({ file, reason })
  }

  private attempt(file: string, read: () => void): void {
    try {
      read()
    } catch (thrown) {
      this.result.errors.push(fileError(thrown, file))
    }
  }
}

function reasonToStayOut(folder: string): string | undefined {
  const name = basename(folder)
  if (name === '.git' || name === 'node_modules') return 'Git or npm data'
  const isChart = name === 'templates' && existsSync(join(dirname(folder), 'Chart.yaml'))
  return isChart ? 'Helm templates; check the output of `helm template`' : undefined
}
