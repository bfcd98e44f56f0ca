// Compiles src/ to dist/. Types are checked by `npm run typecheck`, which takes several times as long.
import { execFileSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const root = new URL('..', import.meta.url)
const tsc = fileURLToPath(import.meta.resolve('typescript/bin/tsc'))

execFileSync(process.execPath, [tsc, '--noCheck'], { cwd: root, stdio: 'inherit' })
chmodSync(new URL('dist/cli/main.js', root), 0o755)
