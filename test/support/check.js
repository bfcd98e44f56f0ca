// Runs the real `portcullis check`.
import { fileURLToPath } from 'node:url'
import { runProgram } from './run-program.js'

export const EXECUTABLE = fileURLToPath(import.meta.resolve('#dist/cli/main.js'))

/** One small policy in place of the bundled ones. The keys of a ConfigMap's data choose which of its rules fire. */
export const SAMPLE_POLICY = [
  '--no-bundled',
  '--policies',
  fileURLToPath(new URL('../check/fixtures/policies', import.meta.url)),
]

/** Its first key of `data` is on line 6. */
export function configMap(name, data) {
  const entries = Object.entries(data).map(([key, value]) => `  ${key}: ${value}\n`)
  return `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n${entries.join('')}`
}

export function check(args, options) {
  return runProgram(process.execPath, [EXECUTABLE, 'check', ...args], options)
}

export async function checkJson(args, options) {
  const { code, stdout, stderr } = await check([...args, '-o', 'json'], options)
  return { code, stderr, ...JSON.parse(stdout) }
}
