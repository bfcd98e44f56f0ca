import { statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { inputErrorsOf } from '../report/input-errors.js'
import type { ProcessMetrics, ReloadSource } from './process-metrics.js'
import type { Telemetry } from './telemetry.js'

// One bad library can break every policy; the first few errors name the cause.
const MAX_LOGGED_ERRORS = 10

/** Neither a success nor a failure: the reload is made again once the files hold still. */
class ChangedWhileRead extends Error {}

/** Runs one reload and makes its result known. Whatever was in force stays so if it throws. */
export async function attemptReload(
  source: ReloadSource,
  { log, metrics }: Telemetry<ProcessMetrics>,
  reload: () => Promise<void> | void,
): Promise<'success' | 'failure' | undefined> {
  try {
    await reload()
    metrics.countReload(source, 'success')
    return 'success'
  } catch (thrown) {
    if (thrown instanceof ChangedWhileRead) return undefined
    metrics.countReload(source, 'failure')
    const errors = inputErrorsOf(thrown)?.map(({ message }) => message) ?? [String(thrown)]
    log.error(
      { source, errors: errors.slice(0, MAX_LOGGED_ERRORS) },
      'reload failed; the last good version stays in force',
    )
    return 'failure'
  }
}

/** Runs a task again and again, never twice at once, without keeping the process alive. */
export function repeat(intervalMs: number, task: () => Promise<void>): void {
  void (async () => {
    for (;;) {
      await sleep(intervalMs, undefined, { ref: false })
      await task()
    }
  })()
}

/**
 * Tells when files have changed and then held still from one look to the next, since half a file may well be valid.
 * It polls because file events miss the symlink swap with which the kubelet updates a ConfigMap or a Secret.
 */
export class FileChanges {
  private loaded: string | undefined
  private lastSeen: string

  /** Make it before the first read, so that an edit during start-up is not missed. */
  constructor(private readonly listFiles: () => readonly string[]) {
    this.loaded = this.lastSeen = this.fingerprint()
  }

  hasSettledChange(): boolean {
    const previous = this.lastSeen
    this.lastSeen = this.fingerprint()
    if (this.lastSeen !== previous || this.lastSeen === this.loaded) return false
    this.loaded = this.lastSeen
    return true
  }

  /** Reading takes a while. If a write began meanwhile, what was read may be half of it, and is thrown away. */
  async readUnchanged<T>(read: () => T | Promise<T>): Promise<T> {
    try {
      return await read()
    } finally {
      this.refuseIfChanged()
    }
  }

  private refuseIfChanged(): void {
    if (this.fingerprint() === this.loaded) return
    // Nothing counts as loaded, so the files are read again even if they return to the same state.
    this.loaded = undefined
    throw new ChangedWhileRead()
  }

  private fingerprint(): string {
    try {
      return this.listFiles().map(describeFile).join('\n')
    } catch (error) {
      // A missing folder is a state like any other; the reload will report it.
      return String(error)
    }
  }
}

function describeFile(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false })
  return [file, stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs].join(' ')
}
