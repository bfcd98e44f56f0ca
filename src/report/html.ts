// One page that needs no network: the findings are in its markup, and a small script filters them.
import { createHash } from 'node:crypto'
import { objectLabel } from '../kube/object-name.js'
import { stringAt } from '../kube/object.js'
import { formatPosition } from '../manifests/input-error.js'
import { enforcementSection } from './html-enforcement.js'
import { PAGE_SCRIPT } from './html-script.js'
import { PAGE_STYLE } from './html-style.js'
import { markup, Markup } from './markup.js'
import { findingsOf, OUTCOMES, problemsOf, type PlacedFinding, type Report } from './report.js'
import { caveats, summarise, totalsSentence } from './summary.js'
import { outcomeRemark, problemText, ruleLabel, STALE_REMARK } from './wording.js'
import { tally } from '../kube/group-by.js'

/** Parentheses keep these apart from every real namespace and label. */
const NO_NAMESPACE = '(cluster)'
const NO_LABEL = '(none)'

const OUTCOME_CAPTIONS = {
  denied: 'cannot work',
  warned: 'probably will not work',
  patched: 'mended at admission',
  noted: 'advice',
}

export function renderHtml(report: Report, { version }: { readonly version: string }): string {
  const findings = findingsOf(report).sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome))
  // Should escaping ever fail, the browser still runs no script but this page's own, and loads nothing.
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src '${digest(PAGE_STYLE)}'; script-src '${digest(PAGE_SCRIPT)}'`
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Portcullis ${report.command}: ${report.target}</title>
<style>${new Markup(PAGE_STYLE)}</style>
</head>
<body>
<header>
<p class="product">Portcullis ${report.command}</p>
<h1>${report.target}</h1>
<p>${totalsSentence(report)}</p>
</header>
<main>
${tiles(report)}
${gaps(report)}
${enforcementSection(report)}
${findings.length === 0 ? markup`<p class="empty">No findings.</p>` : findingList(findings, report.ownerLabels ?? [])}
</main>
<footer>Portcullis ${version}</footer>
<script>${new Markup(PAGE_SCRIPT)}</script>
</body>
</html>
`.text
}

function digest(source: string): string {
  return `sha256-${createHash('sha256').update(source).digest('base64')}`
}

function tiles(report: Report): Markup {
  const summary = summarise(report)
  const items = OUTCOMES.map(
    (outcome) =>
      markup`<li class="${outcome}"><b>${summary[outcome]}</b> ${outcome} <small>${OUTCOME_CAPTIONS[outcome]}</small></li>`,
  )
  return markup`<ul class="tiles">${items}</ul>`
}

function gaps(report: Report): Markup | undefined {
  const problems = problemsOf(report).map((problem) => {
    const place = problem.position === undefined ? '' : `${formatPosition(problem.position)}: `
    return markup`<li><b>${problem.ignored ? 'Ignored error' : 'Error'}:</b> ${place}${problemText(problem)}</li>`
  })
  const items = [...problems, ...caveats(report).map((caveat) => markup`<li>${caveat}</li>`)]
  return items.length === 0 ? undefined : markup`<section class="gaps"><h2>Not checked</h2><ul>${items}</ul></section>`
}

function findingList(findings: readonly PlacedFinding[], ownerLabels: readonly string[]): Markup {
  const namespaces = findings.map(({ namespace }) => namespace || NO_NAMESPACE).sort()
  const policies = findings.map(({ policy }) => policy).sort()
  const outcomes = findings.map(({ outcome }) => outcome)
  return markup`<form id="filters" role="search">
${ownerLabels.map((name, position) => filter(`owner${position}`, name, findings.map((one) => ownerOf(one, name)).sort()))}
${filter('namespace', 'Namespace', namespaces)}
${filter('policy', 'Policy', policies)}
${filter('outcome', 'Outcome', outcomes)}
<div class="wide"><label for="text">Search</label><input id="text" type="search" placeholder="Name, field or error message"></div>
<output id="shown"></output>
</form>
${findings.map((finding) => card(finding, ownerLabels))}<p id="no-match" class="empty" hidden>No finding matches these filters.</p>`
}

function filter(id: string, label: string, values: readonly string[]): Markup {
  const options = [...tally(values)].map(
    ([value, count]) => markup`<option value="${value}">${value} (${count})</option>`,
  )
  return markup`<div><label for="${id}">${label}</label><select id="${id}"><option value="">All</option>${options}</select></div>`
}

function ownerOf({ labels }: PlacedFinding, name: string): string {
  return stringAt(labels, name) || NO_LABEL
}

function card(finding: PlacedFinding, ownerLabels: readonly string[]): Markup {
  const { outcome, namespace, policy, position, field, message, symptom, fix } = finding
  const place = position === undefined ? '' : formatPosition(position)
  const owners = ownerLabels.map((name, index) => markup` data-owner${index}="${ownerOf(finding, name)}"`)
  const labels = Object.entries(finding.labels ?? {}).map((pair) => pair.join('='))
  const details = Object.entries({
    File: place,
    Owner: labels.join(', '),
    'You would see': symptom,
    Fix: fix,
    Outcome: outcomeRemark(finding),
  })
    .filter(([, text = '']) => text !== '')
    .map(([term, text]) => markup`<dt>${term}</dt> <dd>${text}</dd> `)
  return markup`<article class="${outcome}" data-namespace="${namespace || NO_NAMESPACE}" data-policy="${policy}" data-outcome="${outcome}"${owners}>
<header><span class="badge">${outcome}</span> <h2>${objectLabel(finding)}</h2> <code>${ruleLabel(finding)}</code></header>
${finding.stale ? markup`<p class="stale">${STALE_REMARK}</p>` : undefined}<p>${message}</p>
<dl>${field === '' ? undefined : markup`<dt>Field</dt> <dd><code>${field}</code></dd> `}${details}</dl>
</article>
`
}
