import type { Command } from 'commander'
import { formatPosition } from '../manifests/input-error.js'
import type { PolicySources } from '../policy/source/files.js'
import type { PolicySet } from '../policy/policy-set.js'
import { printable } from '../report/printable.js'

export interface PolicyOptions {
  readonly policies?: readonly string[]
  readonly bundled: boolean
  readonly config?: string
}

/** Commander's way to let an option repeat. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value]
}

export function addPolicyOptions(command: Command): Command {
  return command
    .option(
      '--policies <dir>',
      'add the policies of a folder; one replaces a bundled one of its name (repeatable)',
      collect,
    )
    .option('--no-bundled', 'leave the bundled policies out')
    .option('--config <file>', "the operator's settings")
}

export function policySources(options: PolicyOptions): PolicySources {
  return { directories: options.policies ?? [], bundled: options.bundled, configFile: options.config }
}

export function printNotices({ notices }: PolicySet): void {
  for (const { message, position } of notices) {
    console.error(printable(`warning: ${formatPosition(position)}: ${message}`))
  }
}
