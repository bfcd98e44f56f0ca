import { Command } from 'commander'
import { didYouMean } from '../cel/nearest.js'
import { FILE_CHECKS_POLICY, type Policy } from '../policy/policy-set.js'
import { loadPolicySet } from '../policy/load.js'
import { searchPolicies } from '../report/symptom-search.js'
import { formatMatches, formatPolicy, formatPolicyList } from '../report/explanation.js'
import { printable } from '../report/printable.js'
import { ExitCode } from './exit-code.js'
import { addPolicyOptions, policySources, type PolicyOptions } from './policy-options.js'

const EXAMPLES = `
Examples:
  portcullis explain
  portcullis explain host-network-dns
  portcullis explain cert not issued
  portcullis explain 'could not create PEM certificate file: permission denied'`

const ABOUT_FILE_CHECKS = `${FILE_CHECKS_POLICY}: Faults that kubectl or the API server deals with before any webhook is called.

These are checks of portcullis check itself, not a policy. --no-manifest-checks leaves them out.`

const ABOUT_RETIRED =
  'This policy is retired. A change is warned of when it would give a stored object a finding of the following.'

export const command = addPolicyOptions(new Command('explain'))
  .description('List the policies, explain one, or find those that fit a pasted error line or a few words')
  .argument('[text...]', "a policy's name, an error line, or a few words")
  // A pasted line may hold words that start with a dash.
  .allowUnknownOption()
  .addHelpText('after', EXAMPLES)
  .action((words: string[], options: PolicyOptions) => {
    const { policies } = loadPolicySet(policySources(options))
    const text = words.join(' ').trim()
    if (/^https?:\/\/\S+$/i.test(text)) {
      console.log(
        printable(
          `To see where this URL leads, and why it fails, run: portcullis trace '${text.replaceAll("'", '%27')}'`,
        ),
      )
      return
    }
    const answer = text === '' ? formatPolicyList(policies) : explain(text, policies)
    if (answer !== undefined) {
      console.log(answer)
      return
    }
    const hint = didYouMean(
      text,
      policies.map(({ name }) => name),
    )
    console.error(printable(`No policy has this name or symptom.${hint || ' Run portcullis explain to list them.'}`))
    process.exitCode = ExitCode.fault
  })

function explain(text: string, policies: readonly Policy[]): string | undefined {
  // Portcullis' own messages name their policy in brackets.
  const isNamed = ({ name }: Pick<Policy, 'name'>): boolean =>
    text === name || text.startsWith(`${name}/`) || text.includes(`[${name}]`) || text.includes(`[${name}/`)
  const named = policies.filter(isNamed)
  if (named.length > 0) return named.map(formatPolicy).join('\n\n')
  const isSuccessor = ({ rules }: Policy): boolean =>
    rules.some(({ replaces = [] }) => replaces.some(({ policy }) => isNamed({ name: policy })))
  const successors = policies.filter(isSuccessor)
  if (successors.length > 0) return [ABOUT_RETIRED, ...successors.map(formatPolicy)].join('\n\n')
  if (isNamed({ name: FILE_CHECKS_POLICY })) return ABOUT_FILE_CHECKS
  const matches = searchPolicies(text, policies)
  return matches.length === 0 ? undefined : formatMatches(matches, text)
}
