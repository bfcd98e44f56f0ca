import { formatPosition } from '../manifests/input-error.js'
import type { Policy, Rule } from '../policy/policy-set.js'
import { likestFirst, type Match } from './symptom-search.js'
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
  const reads = new Set(policy.rules.flatMap(({ clusterKinds }) => clusterKinds().map(({ kind }) => kind)))
  const libraries = new Set(policy.rules.flatMap(({ files }) => files?.() ?? []))
  libraries.delete(policy.position.file)
  return lines([
    [policy.name, policy.summary].filter(Boolean).join(': '),
    ...labelled('\n', policy.description),
    '',
    ...labelled('Judges: ', policy.kinds.join(', ')),
    ...labelled('Reads:  ', [...reads].join(', ')),
    ...labelled('Params: ', params.join(', ')),
    `File:   ${formatPosition(policy.position)}`,
    ...[...libraries].sort().map((file, position) => `${position === 0 ? 'Uses:   ' : '        '}${file}`),
    ...policy.rules.flatMap((rule) => ['', ...ruleLines(rule, '')]),
  ])
}

function ruleLines(rule: Rule, asked: string): string[] {
  return [
    `  ${rule.policy}/${rule.name} (${rule.action}${rule.mode === 'dry-run' ? ', dry-run' : ''})`,
    ...labelled('    ', messageOf(rule)),
    ...anyOf('Then', endingsOf(rule)),
    ...anyOf('You would see', likestFirst(rule.formsOf?.('symptom') ?? [], asked)),
    ...anyOf('Fix', rule.formsOf?.('fix') ?? []),
  ]
}

/** The whole sentences with which all of several forms open. */
function sharedOpening([first = '', ...others]: readonly string[]): string {
  const openings = [...first.matchAll(/[.?] /g)].map(({ index }) => first.slice(0, index + 2))
  return openings.findLast((opening) => others.length > 0 && others.every((form) => form.startsWith(opening))) ?? ''
}

/** What holds in every form, or else the form that leaves least to the object. */
export function messageOf({ formsOf }: Rule): string {
  const forms = formsOf?.('message') ?? []
  const gaps = (form: string): number => form.split('...').length
  return sharedOpening(forms).trim() || (forms.toSorted((a, b) => gaps(a) - gaps(b))[0] ?? '')
}

function endingsOf({ formsOf }: Rule): string[] {
  const forms = formsOf?.('message') ?? []
  const { length } = sharedOpening(forms)
  return length === 0 ? [] : forms.map((form) => form.slice(length))
}

/** As many as are worth reading, and the count of the rest. */
export function someForms(forms: readonly string[]): readonly string[] {
  return forms.length > MAX_FORMS ? [...forms.slice(0, MAX_FORMS - 1), `${forms.length - MAX_FORMS + 1} others`] : forms
}

function anyOf(label: string, forms: readonly string[]): string[] {
  if (forms.length < 2) return labelled(`    ${label}: `, forms[0] ?? '')
  return [`    ${label}, depending on the object:`, ...someForms(forms).map((form) => `      - ${form}`)]
}

export function formatMatches(matches: readonly Match[], asked: string): string {
  const sections = matches.flatMap(({ policy: { name, summary, position }, rules }) => [
    `${name}: ${summary}`,
    `  File: ${formatPosition(position)}`,
    ...rules.flatMap((rule) => ruleLines(rule, asked)),
    '',
  ])
  return lines([...sections, 'To see which of these is at work, run portcullis scan or portcullis check.'])
}
