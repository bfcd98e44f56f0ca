import type { Enforcement } from '../audit/enforcement.js'
import type { Subject } from '../audit/roll-up.js'
import { objectLabel } from '../kube/object-name.js'
import {
  ENFORCEMENT_QUESTION,
  enforcementEffects,
  enforcementVerdict,
  safePoliciesSentence,
} from './enforcement-wording.js'
import { markup, type Markup } from './markup.js'
import type { Report } from './report.js'

/** The outcome whose colour each answer borrows. */
const ACCENTS = { denies: 'denied', unknown: 'warned', patches: 'patched', safe: 'patched' }

// A longer list starts folded, so that the findings stay in sight.
const MAX_UNFOLDED = 5

export function enforcementSection({ enforcement: answers = [], filter }: Report): Markup | undefined {
  if (answers.length === 0) return undefined
  const safe = answers.filter(({ answer }) => answer === 'safe').map(({ policy }) => policy)
  const rest = markup`<details><summary>${safePoliciesSentence(safe.length, safe.length === answers.length)}</summary><p>${safe.join(', ')}</p></details>`
  const rows = answers.filter(({ answer }) => answer !== 'safe').map(row)
  return markup`<section class="enforcement"><h2>${ENFORCEMENT_QUESTION}${filter ? ` For ${filter} only` : ''}</h2>
<p><small>What each policy in dry-run would do if the stored objects were made again.</small></p>
${rows}${safe.length === 0 ? undefined : rest}</section>`
}

function row(enforcement: Enforcement): Markup {
  const { policy, answer, gaps } = enforcement
  const effects = enforcementEffects(enforcement).map(
    ([heading, objects]) =>
      markup`<details${objects.length <= MAX_UNFOLDED ? markup` open` : undefined}><summary>${heading}</summary><ul>${objects.map(item)}</ul></details>`,
  )
  return markup`<div class="answer ${ACCENTS[answer]}"><code>${policy}</code> <span><span class="badge">${enforcementVerdict(enforcement)}</span></span>
<div>${effects}${gaps.map((gap) => markup`<p>${gap}</p>`)}</div></div>
`
}

function item(subject: Subject): Markup {
  const labels = Object.entries(subject.labels).map((pair) => markup` <small>${pair.join('=')}</small>`)
  return markup`<li>${objectLabel(subject)}${labels}</li>`
}
