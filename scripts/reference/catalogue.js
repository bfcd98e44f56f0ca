import { relative } from 'node:path'
import { BUNDLED_DIRECTORY } from '#dist/policy/source/files.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { actionsOf, messageOf, someForms } from '#dist/report/explanation.js'
import { cell, table } from './markdown.js'

const TITLES = {
  pods: 'Pods',
  controller: 'The controller',
  service: 'Services',
  ingress: 'Ingresses and their annotations',
  gateway: 'Gateway API',
  migration: 'Leaving ingress-nginx',
  tls: 'TLS',
  'cert-manager': 'cert-manager',
}

const pathOf = (policy) => relative(BUNDLED_DIRECTORY, policy.position.file)

function policySection(policy) {
  const reads = new Set(policy.rules.flatMap(({ clusterKinds }) => clusterKinds().map(({ kind }) => kind)))
  const params = Object.entries(policy.params).map(([name, value]) => `\`${name}: ${JSON.stringify(value)}\``)
  const facts = [
    `Judges ${policy.kinds.join(', ')}.`,
    reads.size > 0 ? `Reads ${[...reads].sort().join(', ')}.` : '',
    params.length > 0 ? `Params: ${params.join(', ')}.` : '',
    `[Source](../../policies/${pathOf(policy)})`,
  ]
  const rows = policy.rules.map((rule) => [
    `\`${rule.name}\``,
    rule.action,
    cell(messageOf(rule)),
    cell(someForms(rule.formsOf('symptom')).join('; or ')),
  ])
  return [
    `### ${policy.name}`,
    cell(`${policy.summary} ${policy.description}`),
    facts.filter(Boolean).join(' '),
    table(['Rule', 'Action', 'Finding', 'You would see'], rows),
  ]
}

export function catalogue() {
  const { policies } = loadPolicySet({ directories: [], bundled: true })
  const folderOf = (policy) => pathOf(policy).split('/')[0]
  const folders = [...new Set([...Object.keys(TITLES), ...policies.map(folderOf)])]
  const sections = folders.flatMap((folder) => {
    const inFolder = policies.filter((policy) => folderOf(policy) === folder)
    const rows = inFolder.map((policy) => [
      `[${policy.name}](#${policy.name})`,
      actionsOf(policy),
      cell(policy.summary),
    ])
    return [
      `## ${TITLES[folder] ?? folder}`,
      table(['Policy', 'Actions', 'Summary'], rows),
      ...inFolder.flatMap(policySection),
    ]
  })
  const ruleCount = policies.flatMap(({ rules }) => rules).length
  return [
    '# Policy catalogue',
    `The ${policies.length} bundled policies and their ${ruleCount} rules. \`npm run generate\` writes this page from the
policy files, and \`portcullis explain NAME\` adds each rule's fix. \`deny\` is for what cannot work and can be told from
the object alone, \`warn\` for what probably will not, and \`note\` for advice that only \`check\` and \`scan\` show. The
[config file](config.md) changes any of them.`,
    ...sections,
  ].join('\n\n')
}
