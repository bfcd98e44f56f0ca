import { runProgram } from './run-program.js'
import { EXECUTABLE, ISOLATED_ENV } from './server.js'

/** Runs a command without blocking this process. `report` is the output of `-o json`. */
export async function runPortcullis(args, env = {}) {
  // A home without a kubeconfig, so that no test can reach the cluster of whoever runs it.
  const options = { env: { ...ISOLATED_ENV, HOME: import.meta.dirname, ...env } }
  const result = await runProgram(process.execPath, [EXECUTABLE, ...args], options)
  return {
    ...result,
    get report() {
      return JSON.parse(result.stdout)
    },
  }
}
