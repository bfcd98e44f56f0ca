// Compiles src/ to dist/. Types are checked by `npm run typecheck`, which takes several times as long.
import { execFileSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const root = new URL('..', import.meta.url)
const tsc = fileURLToPath(import.meta.resolve('typescript/bin/tsc'))

execFileSync(process.execPath, [tsc, '--noCheck'], { cwd: root, stdio: 'inherit' })
chmodSync(new URL('dist/cli/main.js', root), 0o755)
await import('./bundle-check.js')

const { loadPolicySet } = await import('#dist/policy/load.js')
const { recordCheckedFiles } = await import('#dist/policy/source/checked-files.js')
const { inputErrorsOf } = await import('#dist/report/input-errors.js')
try {
  recordCheckedFiles(() => loadPolicySet({ directories: [], bundled: true }))
} catch (thrown) {
  if (inputErrorsOf(thrown) === undefined) throw thrown
  // Every command will show the faults, and mending them needs no new build.
  console.error('The bundled policies do not load; `portcullis test` says why.')
}
