import { readFileSync } from 'node:fs'
import { basename, relative, sep } from 'node:path'
import { gzipSync } from 'node:zlib'
import { Command } from 'commander'
import { decodeText } from '../manifests/encoding.js'
import { formatPosition, InputError } from '../manifests/input-error.js'
import { policyFilesIn, type PolicySources } from '../policy/source/files.js'
import { loadPolicySet } from '../policy/load.js'
import { printable } from '../report/printable.js'
import { bundledDigestOf, compareWithImage, digestOfTexts, isInImage } from '../chart/bundled.js'
import { chartNeeds } from '../chart/needs.js'
import { toHelmYaml } from '../chart/yaml.js'
import { addPolicyOptions, policySources, type PolicyOptions } from './policy-options.js'

/** A ConfigMap holds 1 MiB, keys included. */
const MAX_BYTES = 1_000_000

/** Helm keeps a release in a Secret of 1 MiB: the chart and two copies of the files, compressed, then in base64. */
const MAX_COMPRESSED_BYTES = 330_000

/** A plain `kubectl apply` copies an object into an annotation, as JSON. Those hold 256 KiB, names and labels included. */
const MAX_CLIENT_SIDE_BYTES = 255_000

interface PolicyFile {
  /** Which `--policies` it came from. Later ones are loaded later. */
  readonly directory: number
  readonly path: string
  readonly content: string
}

export const command = addPolicyOptions(new Command('helm-values'))
  .description('Print the chart values that carry your policies and config, with the rules and rights that they need.')
  .addHelpText(
    'after',
    `
Example:
  portcullis helm-values --policies my-policies --config portcullis.yaml > policy-values.yaml
  helm upgrade portcullis charts/portcullis --namespace portcullis --reset-then-reuse-values -f policy-values.yaml`,
  )
  .action((options: PolicyOptions) => printValues(policySources(options)))

function printValues(sources: PolicySources): void {
  const policies = loadPolicySet(sources)
  if (policies.policies.length === 0) {
    throw new InputError(
      'no policy would be in force: give --policies, leave out --no-bundled, or enable one in the config',
    )
  }
  const differences = sources.bundled ? compareWithImage(sources) : []
  const files = sources.directories.flatMap((directory, position) =>
    readDirectory(directory, position, sources.bundled),
  )
  const config = sources.configFile === undefined ? '' : readText(sources.configFile)
  checkSize(config + files.map(({ path, content }) => path + content).join(''))
  for (const { position, message } of [...policies.notices, ...differences]) {
    console.error(printable(`warning: ${formatPosition(position)}: ${message}`))
  }

  const needs = {
    bundledDigest: sources.bundled ? bundledDigestOf(sources) : '',
    sourcesDigest: digestOfTexts([config, ...files.map(({ content }) => content)]),
    ...chartNeeds(policies),
  }
  // Every key is always given, and holds a list or a scalar. Helm merges maps, so with --reuse-values an entry of a map
  // could never be removed.
  const values = { bundled: sources.bundled, needs, config, files }
  process.stdout.write(`# Written by \`portcullis helm-values\`. Run it again rather than edit this.\n`)
  process.stdout.write(toHelmYaml({ policies: values }))
}

function readDirectory(directory: string, position: number, withBundled: boolean): PolicyFile[] {
  const shipped = policyFilesIn(directory).filter((file) => !(withBundled && isInImage(file)))
  return shipped.map((file) => ({
    directory: position + 1,
    path: relative(directory, file).split(sep).join('/') || basename(file),
    content: readText(file),
  }))
}

function readText(file: string): string {
  return decodeText(readFileSync(file), file)
}

function checkSize(text: string): void {
  const advice = 'put them in the policies folder of the source, run `npm run generate` and build an image'
  const bytes = Buffer.byteLength(text)
  if (bytes > MAX_BYTES) {
    throw new InputError(`the files hold ${bytes} bytes, and a ConfigMap has room for ${MAX_BYTES}: ${advice}`)
  }
  const compressed = gzipSync(text).length
  if (compressed > MAX_COMPRESSED_BYTES) {
    const room = `a Helm release has room for ${MAX_COMPRESSED_BYTES}`
    throw new InputError(`the files compress to ${compressed} bytes, and ${room}: ${advice}`)
  }
  // Go writes each of these three as an escape of six bytes.
  const escaped = Buffer.byteLength(JSON.stringify(text).replace(/[<>&]/g, '\\u0000'))
  if (escaped > MAX_CLIENT_SIDE_BYTES) {
    const room = `a client-side \`kubectl apply\` has room for ${MAX_CLIENT_SIDE_BYTES}`
    console.error(
      `warning: the files take ${escaped} bytes as JSON, and ${room}: install with Helm, or apply with --server-side`,
    )
  }
}
