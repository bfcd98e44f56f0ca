// Puts the modules of `check` and its parsers in one file, compiles it, and records which modules those were.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { build } from 'esbuild'
import { BUNDLE_FILE, bundleScript, BYTECODE_FILE, DIST_FOLDER, INPUTS_FILE } from '#dist/cli/check-bundle.js'
import { digestOfFiles } from '#dist/manifests/digest.js'

/** Modules find the policies, package.json and worker scripts from their own place in dist/, so each keeps its URL. */
const ownUrls = {
  name: 'own-urls',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.js$/ }, ({ path }) => {
      if (!path.startsWith(DIST_FOLDER)) return undefined
      const fromBundle = JSON.stringify(relative(dirname(BUNDLE_FILE), path).replaceAll(sep, '/'))
      const url = `new URL(${fromBundle}, require('node:url').pathToFileURL(__filename)).href`
      return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', url) }
    }),
}

rmSync(dirname(BUNDLE_FILE), { recursive: true, force: true })
const { metafile } = await build({
  absWorkingDir: DIST_FOLDER,
  entryPoints: [join(DIST_FOLDER, 'cli/check.js')],
  outfile: BUNDLE_FILE,
  bundle: true,
  platform: 'node',
  // Node 20 keeps bytecode only for scripts, which cannot import.
  format: 'cjs',
  supported: { 'dynamic-import': false },
  external: ['commander', '@kubernetes/client-node'],
  minifyWhitespace: true,
  lineLimit: 200,
  metafile: true,
  plugins: [ownUrls],
})

// V8 would compile a function only at its first call. Bytecode fits only the flags that it is saved under.
setFlagsFromString('--no-lazy')
const script = bundleScript()
setFlagsFromString('--lazy')
writeFileSync(BYTECODE_FILE, script.createCachedData())

// Written last, so that a `check` that starts meanwhile takes the modules.
const files = Object.keys(metafile.inputs).filter((file) => !file.startsWith('..'))
writeFileSync(INPUTS_FILE, JSON.stringify({ files, digest: digestOfFiles(DIST_FOLDER, files) }))
