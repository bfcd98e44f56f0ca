#!/usr/bin/env node
import { readFileSync } from 'node:fs'
import { Command, CommanderError } from 'commander'
import { bundledCheck } from './check-bundle.js'

// Only the command that runs is imported: the server's modules alone would double the start-up time of `check`.
const COMMANDS = new Map<string, () => Promise<{ command: Command }>>([
  ['serve', () => import('./serve.js')],
  ['check', async () => bundledCheck() ?? import('./check.js')],
  ['scan', () => import('./scan.js')],
  ['audit', () => import('./audit.js')],
  ['trace', () => import('./trace.js')],
  ['compare', () => import('./compare.js')],
  ['test', () => import('./test.js')],
  ['eval', () => import('./eval.js')],
  ['explain', () => import('./explain.js')],
  ['helm-values', () => import('./helm-values.js')],
])

async function buildProgram(commandName: string): Promise<Command> {
  const manifest = readFileSync(new URL('../../package.json', import.meta.url), 'utf8')
  const { version, description } = JSON.parse(manifest) as { version: string; description: string }
  const program = new Command('portcullis')
    .description(`${description}.`)
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help for usage.')
    .addHelpText('after', '\nExample:\n  portcullis check manifests/')
  const wanted = COMMANDS.get(commandName)
  for (const load of wanted === undefined ? COMMANDS.values() : [wanted]) {
    program.addCommand((await load()).command.copyInheritedSettings(program))
  }
  return program
}

// A reader such as `head` may leave early; the exit code still tells the result.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

try {
  await (await buildProgram(process.argv[2] ?? '')).parseAsync()
} catch (thrown) {
  const { ExitCode } = await import('./exit-code.js')
  const { formatInputError, inputErrorsOf } = await import('../report/input-errors.js')
  if (thrown instanceof CommanderError) {
    process.exitCode = thrown.exitCode === 0 ? ExitCode.ok : ExitCode.badInput
  } else {
    // Node's own code for an uncaught error is 1, which would read as a denial.
    console.error(inputErrorsOf(thrown)?.map(formatInputError).join('\n\n') ?? thrown)
    process.exitCode = ExitCode.badInput
  }
}
