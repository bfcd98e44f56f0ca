import type { FastifyInstance } from 'fastify'
import { enforcementOf } from '../audit/enforcement.js'
import { compareSubjects } from '../audit/roll-up.js'
import type { StandingAudit } from '../audit/standing-audit.js'
import { isWithheld, type ReadLimits } from '../cluster/store.js'
import type { Kind } from '../kube/kinds.js'
import { FILTER_KEYS, filtered } from '../report/filter.js'
import { renderHtml } from '../report/html.js'
import { renderJson } from '../report/json.js'
import type { Report } from '../report/report.js'
import type { OwnerOptions } from './owner-options.js'

export interface PageSettings extends OwnerOptions, ReadLimits {
  /** The cluster, in words. */
  readonly target: string
  readonly productVersion: string
}

/** `current` gives nothing until the whole cluster has been judged once. */
export function addPage(app: FastifyInstance, current: () => StandingAudit | undefined, settings: PageSettings): void {
  const keys = [...FILTER_KEYS, ...(settings.ownerLabel ?? [])]
  const route = (path: string, type: string, render: (report: Report) => string): unknown =>
    app.get(path, (request, reply) => {
      const audit = current()
      const query = new URL(request.url, 'http://localhost').searchParams
      reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' })
      if (audit === undefined) return reply.code(503).send('The cluster is still being read. Try again in a moment.\n')
      if ([...query.keys()].some((key) => !keys.includes(key))) {
        return reply.code(400).send(`The report can be filtered only by ${keys.join(', ')}.\n`)
      }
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
    excludedNamespaces: settings.unguardedNamespace ?? [],
  })
  return {
    command: 'audit',
    target: [settings.target, ...[...query].map((pair) => pair.join('='))].join(', '),
    policies: policies.policies,
    objects,
    objectCount: audit.objectCount,
    ownerLabels,
    enforcement: enforcement.filter(({ policy }) => !query.has('policy') || query.getAll('policy').includes(policy)),
    unread: audit.unread.all(),
  }
}
