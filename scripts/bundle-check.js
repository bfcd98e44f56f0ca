// Puts the modules of `check` and its parsers in a few files, and records which modules those were.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { build } from 'esbuild'
import { BUNDLE_FOLDER, DIST_FOLDER, INPUTS_FILE } from '#dist/cli/check-bundle.js'
import { digestOfFiles } from '#dist/manifests/digest.js'

/** Modules find the policies, package.json and worker scripts from their own place in dist/, so each keeps its URL. */
const ownUrls = {
  name: 'own-urls',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.js$/ }, ({ path }) => {
      if (!path.startsWith(DIST_FOLDER)) return undefined
      const fromBundle = JSON.stringify(relative(BUNDLE_FOLDER, path).replaceAll(sep, '/'))
      const url = `new URL(${fromBundle}, import.meta.url).href`
      return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', url) }
    }),
}

rmSync(BUNDLE_FOLDER, { recursive: true, force: true })
const { metafile } = await build({
  absWorkingDir: DIST_FOLDER,
  entryPoints: [join(DIST_FOLDER, 'cli/check.js')],
  outdir: BUNDLE_FOLDER,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  external: ['commander', '@kubernetes/client-node'],
  // The CommonJS packages within need it for Node's own modules.
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
  minifyWhitespace: true,
  lineLimit: 200,
  metafile: true,
  plugins: [ownUrls],
})
// Written last, so that a `check` that starts meanwhile takes the modules.
const files = Object.keys(metafile.inputs).filter((file) => !file.startsWith('..'))
writeFileSync(INPUTS_FILE, JSON.stringify({ files, digest: digestOfFiles(DIST_FOLDER, files) }))
