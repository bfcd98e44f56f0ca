import { InvalidArgumentError, type Command } from 'commander'
import { formatFault } from '../kube/value-formats.js'
import { parseNamespace } from './cluster-options.js'
import { collect } from './policy-options.js'

export interface OwnerOptions {
  readonly ownerLabel?: readonly string[]
  readonly unguardedNamespace?: readonly string[]
}

/** The options that `scan` and `audit` share. */
export function addOwnerOptions(command: Command): Command {
  return command
    .option(
      '--owner-label <key>',
      'a label of objects or their namespaces that says whose they are (repeatable)',
      addLabel,
    )
    .option(
      '--unguarded-namespace <name>',
      'a namespace that the webhook is not called for, so that nothing in it would be denied (repeatable)',
      (name: string, earlier?: readonly string[]) => collect(parseNamespace(name), earlier),
    )
}

function addLabel(key: string, earlier: readonly string[] | undefined): string[] {
  if (formatFault(['metadata', 'labels', key], '') === undefined) return [...new Set(collect(key, earlier))]
  throw new InvalidArgumentError('Expected the key of one label, such as team or example.com/owner.')
}
