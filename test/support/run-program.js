import { execFile } from 'node:child_process'

/** Resolves with `{ code, stdout, stderr }` whatever the exit code. The other `options` are those of `execFile`. */
export function runProgram(path, args, { input = '', ...options } = {}) {
  return new Promise((resolve) => {
    const child = execFile(path, args, { maxBuffer: Infinity, ...options }, (error, stdout, stderr) =>
      resolve({ code: error === null ? 0 : (error.code ?? error.signal), stdout, stderr }),
    )
    // It may exit without reading its input.
    child.stdin.on('error', () => undefined).end(input)
  })
}
