import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { eventually } from './eventually.js'

// The shell kills the program when its standard input closes. That also happens when the test process is itself
// killed outright, which no exit handler would notice.
const SUPERVISOR = `
exec 3<&0
"$@" 3<&- &
program=$!
{ read -r _ <&3; kill -9 $program; } &
watcher=$!
wait $program
kill $watcher`

/** Runs a program that cannot outlive this process, and resolves when `isReady` says so. */
export async function startDaemon(path, args, { logFile, isReady, env }) {
  const log = openSync(logFile, 'w')
  const child = spawn('/bin/sh', ['-c', SUPERVISOR, 'sh', path, ...args], {
    stdio: ['pipe', log, log],
    detached: true,
    env,
  })
  closeSync(log)
  const exit = new AbortController()
  const exited = once(child, 'exit').then(() => exit.abort(new Error('it exited')))
  const stop = () => {
    child.stdin.destroy()
    return exited
  }
  try {
    await eventually('it is ready', isReady, { timeoutMs: 180_000, signal: exit.signal })
  } catch (error) {
    await stop()
    throw new Error(`${path} did not start: ${error.message}\n${readFileSync(logFile, 'utf8').slice(-2000)}`, {
      cause: error,
    })
  }
  return { stop }
}
