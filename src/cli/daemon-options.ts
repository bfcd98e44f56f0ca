import { InvalidArgumentError, Option, type Command } from 'commander'
import { addClusterOptions } from './cluster-options.js'
import { addPolicyOptions } from './policy-options.js'

export function numberBetween(min: number, max: number, { whole }: { whole: boolean }): (text: string) => number {
  return (text) => {
    const value = (whole ? /^\d+$/ : /^\d*\.?\d+$/).test(text) ? Number(text) : NaN
    if (value >= min && value <= max) return value
    throw new InvalidArgumentError(`Expected a ${whole ? 'whole ' : ''}number from ${min} to ${max}.`)
  }
}

export const parsePort = numberBetween(0, 65535, { whole: true })

/** The options that `serve` and `audit` share. */
export function addDaemonOptions(command: Command): Command {
  command
    .option('--host <address>', 'address to listen on (default: 127.0.0.1, or every address in a pod)')
    .option(
      '--metrics-port <number>',
      'HTTP port of /healthz, /readyz and /metrics; 0 takes a free one',
      parsePort,
      9090,
    )
    .addOption(
      new Option('--mode <mode>', 'dry-run reports without patching or denying').choices(['enforce', 'dry-run']),
    )
  return addClusterOptions(addPolicyOptions(command))
    .addOption(
      new Option('--log-level <level>', 'least level logged').choices(['info', 'warn', 'error']).default('info'),
    )
    .option(
      '--reload-seconds <number>',
      'how often to look for edited files',
      numberBetween(0.01, 3600, { whole: false }),
      1,
    )
}
