import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { Command } from 'commander'
import { BUNDLED_DIRECTORY, dataFilesIn, type PolicySources } from '../policy/source/files.js'
import { formatInputError, inputErrorsOf } from '../report/input-errors.js'
import { failureCount, formatTestRun } from '../report/test-run.js'
import { runTests, sourcesForTests, withTestsForPolicies } from '../testing/run-tests.js'
import { ExitCode } from './exit-code.js'
import { addPolicyOptions, policySources, type PolicyOptions } from './policy-options.js'
import { FileChanges } from '../webhook/reload.js'

// Feels immediate after a save. Polling, unlike fs.watch, also sees editors that replace a file.
const WATCH_INTERVAL_MS = 150

export const command = addPolicyOptions(new Command('test'))
  .description('Run the NAME.test.yaml cases of policy folders')
  .argument('[dir...]', 'folders, test files or policy files (default: ./policies, or else the bundled policies)')
  .option('--watch', 'run again whenever a file changes')
  .addHelpText('after', '\nExample:\n  portcullis test my-policies --watch')
  .action(async (given: string[], options: PolicyOptions & { watch?: boolean }) => {
    const targets =
      given.length > 0 ? withTestsForPolicies(given) : [existsSync('policies') ? 'policies' : BUNDLED_DIRECTORY]
    if (options.watch) await watch(targets, policySources(options))
    else process.exitCode = testOnce(targets, policySources(options))
  })

function testOnce(targets: readonly string[], others: PolicySources): number {
  const run = runTests(targets, others, Date.now())
  console.log(formatTestRun(run))
  if (run.faults.length > 0 || run.results.some(({ errors }) => errors.length > 0)) return ExitCode.badInput
  return failureCount(run) > 0 ? ExitCode.fault : ExitCode.ok
}

async function watch(targets: readonly string[], others: PolicySources): Promise<never> {
  const { directories, configFile } = sourcesForTests(targets, others)
  const watched = configFile === undefined ? directories : [...directories, configFile]
  const changes = new FileChanges(() => watched.flatMap((path) => dataFilesIn(path)))
  for (;;) {
    console.clear()
    try {
      testOnce(targets, others)
    } catch (thrown) {
      const errors = inputErrorsOf(thrown)
      if (errors === undefined) throw thrown
      console.log(errors.map(formatInputError).join('\n\n'))
    }
    console.log('\nWatching for changes. Press Ctrl-C to stop.')
    do await sleep(WATCH_INTERVAL_MS)
    while (!changes.hasSettledChange())
  }
}
