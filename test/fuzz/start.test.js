import { fileURLToPath } from 'node:url'
import t from 'tap'
import { runProgram } from '../support/run-program.js'

// The fuzzers read the docs and the policies' tests, so a change there can stop them. What they find is not judged here.
t.test('every target of the fuzzer starts and takes an input', async (t) => {
  const script = fileURLToPath(new URL('run.js', import.meta.url))
  const { stdout, stderr } = await runProgram(process.execPath, [script, '--seconds=0.01', '--seed=1'])
  t.same(stdout.match(/^\w+(?=: [1-9]\d* inputs)/gm), ['cel', 'loader', 'review', 'slow'], stderr)
})
