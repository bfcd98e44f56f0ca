import type { FastifyInstance } from 'fastify'
import { enforcementOf } from '../audit/enforcement.js'
import { compareSubjects } from '../audit/roll-up.js'
import type { StandingAudit } from '../audit/standing-audit.js'
import { isWithheld, type ReadLimits } from '../cluster/store.js'
import type { Kind } from '../kube/kinds.js'
import { InputError } from '../manifests/input-error.js'
import { faultOfFilter, FILTER_KEYS, filtered } from '../report/filter.js'
import { renderHtml } from '../report/html.js'
import { renderJson } from '../report/json.js'
import type { Report } from '../report/report.js'

const OUTDATED =
  'the last edit of the policies or the config did not load, so this is by the version before it; the log has the cause'
const OWNERS_UNKNOWN = 'Namespaces cannot be read, so the filter misses objects that take a label from theirs.'

export interface PageSettings extends ReadLimits {
  /** The cluster, in words. */
  readonly target: string
  readonly productVersion: string
  readonly hasFailedReload: () => boolean
}

/** `current` gives nothing until the whole cluster has been judged once. */
export function addPage(app: FastifyInstance, current: () => StandingAudit | undefined, settings: PageSettings): void {
  const route = (path: string, type: string, render: (report: Report) => string): unknown =>
    app.get(path, (request, reply) => {
      const audit = current()
      const query = new URL(request.url, 'http://localhost').searchParams
      reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' })
      if (audit === undefined) return reply.code(503).send('The cluster is still being read. Try again in a moment.\n')
      const fault = faultOfFilter(query, audit.settings)
      if (fault !== undefined) return reply.code(400).send(`${fault}\n`)
      return reply.type(`${type}; charset=utf-8`).send(render(reportOf(audit, query, settings)))
    })
  route('/', 'text/html', (report) => renderHtml(report, { version: settings.productVersion }))
  route('/report.json', 'application/json', renderJson)
}

function reportOf(audit: StandingAudit, query: URLSearchParams, settings: PageSettings): Report {
  const { policies, kinds, ownerLabels } = audit.settings
  const objects = filtered(audit.results(), query).sort(compareSubjects)
  const isUnread = (kind: Kind): boolean => audit.unread.has(kind) || isWithheld(kind, settings)
  // Whatever else is filtered out, an answer must not turn to "safe" for that.
  const ofOwners = new URLSearchParams([...query].filter(([key]) => key !== 'policy' && key !== 'outcome'))
  const enforcement = enforcementOf(policies, filtered(audit.results(), ofOwners).sort(compareSubjects), {
    judgedKinds: kinds.filter((kind) => !isUnread(kind)),
    unreadKinds: kinds.filter(isUnread),
    unguardedNamespaces: audit.settings.unguardedNamespaces,
    gap:
      audit.lacksNamespaces && [...query.keys()].some((key) => !FILTER_KEYS.includes(key)) ? OWNERS_UNKNOWN : undefined,
  })
  return {
    command: 'audit',
    target: settings.target,
    filter: [...query].map((pair) => pair.join('=')).join(', '),
    inputErrors: settings.hasFailedReload() ? [new InputError(OUTDATED)] : [],
    policies: policies.policies,
    objects,
    objectCount: audit.objectCount,
    ownerLabels,
    enforcement: enforcement.filter(({ policy }) => !query.has('policy') || query.getAll('policy').includes(policy)),
    unread: audit.unread.all(),
  }
}
