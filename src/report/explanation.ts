import { formatPosition } from '../manifests/input-error.js'
import type { Policy, Rule } from '../policy/policy-set.js'
import { likestFirst, withoutPlaceholders } from './symptom-search.js'
import { printable } from './printable.js'

// A symptom may be drawn from a table of twenty.
const MAX_FORMS = 4

function lines(texts: readonly string[]): string {
  return texts
    .flatMap((text) => text.split('\n'))
    .map((line) => printable(line).trimEnd())
    .join('\n')
}

function labelled(label: string, text: string): string[] {
  return text === '' ? [] : [`${label}${text}`]
}

export function actionsOf({ rules }: Policy): string {
  return [...new Set(rules.map(({ action }) => action))].join(', ')
}

export function formatPolicyList(policies: readonly Policy[]): string {
  const rows = policies.map((policy) => ({ ...policy, actions: actionsOf(policy) }))
  const width = (key: 'name' | 'actions'): number => Math.max(...rows.map((row) => row[key].length)) + 2
  return lines(rows.map((row) => row.name.padEnd(width('name')) + row.actions.padEnd(width('actions')) + row.summary))
}

export function formatPolicy(policy: Policy): string {
  const params = Object.entries(policy.params).map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
  const reads = new Set(policy.rules.flatMap(({ clusterKinds }) => clusterKinds.map(({ kind }) => kind)))
  return lines([
    [policy.name, policy.summary].filter(Boolean).join(': '),
    ...labelled('\n', policy.description),
    '',
    ...labelled('Judges: ', policy.kinds.join(', ')),
    ...labelled('Reads:  ', [...reads].join(', ')),
    ...labelled('Params: ', params.join(', ')),
    `File:   ${formatPosition(policy.position)}`,
    ...policy.rules.flatMap((rule) => ['', ...ruleLines(rule, '')]),
  ])
}

function ruleLines(rule: Rule, asked: string): string[] {
  return [
    `  ${rule.policy}/${rule.name} (${rule.action}${rule.mode === 'dry-run' ? ', dry-run' : ''})`,
    ...labelled('    ', withNamedPlaceholders(rule.wording?.message ?? '')),
    ...anyOf('You would see', likestFirst(rule.formsOf?.('symptom') ?? [], asked), withoutPlaceholders(rule.symptom)),
    ...anyOf('Fix', rule.formsOf?.('fix'), withNamedPlaceholders(rule.wording?.fix ?? '')),
  ]
}

function anyOf(label: string, forms: readonly string[] = [], written: string): string[] {
  if (forms.length < 2) return labelled(`    ${label}: `, forms[0] ?? written)
  const shown = forms.length > MAX_FORMS ? [...forms.slice(0, MAX_FORMS - 1), 'and others'] : forms
  return [`    ${label}, depending on the object:`, ...shown.map((form) => `      - ${form}`)]
}

/** `${service.name}` reads well as `<service.name>`; a longer expression does not. */
export function withNamedPlaceholders(template: string): string {
  return withoutPlaceholders(template.replace(/\$\{([\w.]+)\}/g, '<$1>'))
}

export function formatMatches(rules: readonly Rule[], policies: readonly Policy[], asked: string): string {
  const names = [...new Set(rules.map(({ policy }) => policy))]
  const sections = names.flatMap((name) => [
    `${name}: ${policies.find((policy) => policy.name === name)?.summary ?? ''}`,
    ...rules.filter(({ policy }) => policy === name).flatMap((rule) => ruleLines(rule, asked)),
    '',
  ])
  return lines([...sections, 'To see which of these is at work, run portcullis scan or portcullis check.'])
}
