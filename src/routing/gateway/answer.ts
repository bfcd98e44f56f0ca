// What the rule that takes a request does with it.
import { child, listAt, namespaceOf, numberAt, objectAt, stringAt, type Json } from '../../kube/object.js'
import { backendTitle, isExternalName, servicePortOf, toBackends, type WantedBackend } from '../backends.js'
import type { Inventory } from '../inventory.js'
import { urlOf, type HttpRequest } from '../request.js'
import { after, doubt, failure, inDoubt, labelOf, redirect, type Route, type Step } from '../route.js'
import { crdName } from '../traefik/middlewares.js'
import type { Traefik } from '../traefik/traefik.js'
import { subjectOf } from './choice.js'
import { filterIn, modifiedPath, redirected } from './filters.js'
import type { RuleMatch } from './matches.js'
import { compareSeniority } from '../age.js'
import { mayRefer, targetOfReference } from './references.js'

const BACKEND_RULES = { status: 500 }
const NEVER_BACKENDS = ['', 'apps']

// Its guards are all that it does.
const PLAIN_FILTER = 'AuthenticationFilter'

/** Without its guards, apart from those of Traefik's Middlewares. */
export function answerOf(match: RuleMatch, request: HttpRequest, inventory: Inventory, traefik?: Traefik): Route {
  const references = listAt(match.rule, 'backendRefs')
  const subjects = [subjectOf(match)]
  const extensions = [match.rule, ...references]
    .flatMap((owner) => listAt(owner, 'filters'))
    .map((filter) => objectAt(filter, 'extensionRef'))
    .filter(({ name, kind }) => name !== undefined && kind !== PLAIN_FILTER)
  const middlewares = traefik === undefined ? [] : extensions.filter(({ kind }) => kind === 'Middleware')
  const names = middlewares.map((reference) => crdName(namespaceOf(match.route), stringAt(reference, 'name')))
  const missing = traefik?.middlewares.missingAmong(names)
  if (missing !== undefined) return failure({ hop: 'rule', text: `There is no Middleware ${missing}.`, subjects }, 404)
  const deliver = (sent: HttpRequest): Route => plainAnswerOf(match, sent, inventory)
  const answer = traefik?.through(names, request, deliver, '') ?? deliver(request)

  const unknowns = extensions
    .filter((one) => !middlewares.includes(one))
    .map((reference): Step => {
      const title = `${stringAt(reference, 'kind')} ${namespaceOf(match.route)}/${stringAt(reference, 'name')}`
      return {
        hop: 'rule',
        state: 'unknown',
        text: `Its filter ${title} may refuse, redirect or change the request.`,
        subjects,
      }
    })
  if (unknowns.length === 0) return answer
  return inDoubt(
    after(unknowns, references.length === 0 && answer.outcome === 'error' ? { ...answer, steps: [] } : answer),
  )
}

function plainAnswerOf(match: RuleMatch, request: HttpRequest, inventory: Inventory): Route {
  const subjects = [subjectOf(match)]
  const redirection = filterIn(match.rule, 'requestRedirect')
  if (redirection !== undefined) {
    const location = urlOf(redirected(redirection, match, request))
    return redirect(numberAt(redirection, 'statusCode') ?? 302, location, 'a RequestRedirect filter', subjects)
  }

  if (
    request.method === 'OPTIONS' &&
    listAt(match.rule, 'filters').some((filter) => child(filter, 'type') === 'CORS')
  ) {
    return doubt({ hop: 'rule', text: 'Its CORS filter answers the request, if that is a preflight.', subjects })
  }

  const references = listAt(match.rule, 'backendRefs')
  const foreign = references
    .map((reference) => targetOfReference(match.route, reference, 'Service'))
    .find(({ group }) => !NEVER_BACKENDS.includes(group))
  if (foreign !== undefined) {
    const text = `What ${foreign.kind} ${foreign.namespace}/${foreign.name} leads to is up to the implementation.`
    return doubt({ hop: 'service', text, subjects })
  }

  const rewrite = [match.rule, ...references].map((owner) => filterIn(owner, 'urlRewrite')).find(Boolean)
  const path = modifiedPath(rewrite, match, request.path)
  const host = stringAt(rewrite, 'hostname')
  const text = `The backend is sent ${path}${host === '' ? '' : `, with Host ${host}`}.`
  const wanted = references.map((reference) => wantedBy(match, reference, inventory))
  const answer = toBackends(wanted, { path, query: request.query }, BACKEND_RULES, inventory)
  const steps = answer.steps.map((step) => ({ ...step, subjects: step.subjects?.length ? step.subjects : subjects }))
  const state = /\$\d/.test(path) && path !== request.path ? 'caution' : 'ok'
  return after(rewrite === undefined ? [] : [{ hop: 'rewrite', state, text, subjects }], { ...answer, steps })
}

function wantedBy(match: RuleMatch, reference: Json, inventory: Inventory): WantedBackend {
  const target = targetOfReference(match.route, reference, 'Service')
  const { namespace, name, kind } = target
  const port = numberAt(reference, 'port') ?? 0
  const wanted = { namespace, name, port, weight: numberAt(reference, 'weight') ?? 1, subjects: [subjectOf(match)] }
  if (kind !== 'Service') return { ...wanted, refusal: `A ${kind} cannot be a backend.` }
  if (inventory.sees('ReferenceGrant') && !mayRefer(match.route, target, inventory.in(namespace, 'ReferenceGrant'))) {
    return { ...wanted, refusal: `No ReferenceGrant lets ${labelOf(match.route)} use ${backendTitle(target)}.` }
  }
  return { ...wanted, ...tlsRefusalOf(wanted, inventory) }
}

/** The oldest BackendTLSPolicy of a backend decides, and connections fail if its CA cannot be had. */
function tlsRefusalOf(backend: WantedBackend, inventory: Inventory): Partial<WantedBackend> {
  const service = inventory.get('Service', backend.namespace, backend.name)
  const sections = ['', stringAt(servicePortOf(service, backend.port), 'name')]
  const isTarget = (target: Json): boolean =>
    child(target, 'name') === backend.name && sections.includes(stringAt(target, 'sectionName'))
  const [policy] = inventory
    .in(backend.namespace, 'BackendTLSPolicy')
    .filter((one) => listAt(one, 'spec', 'targetRefs').some(isTarget))
    .sort(compareSeniority)
  const isLacking = (reference: Json): boolean => {
    const kind = (['ConfigMap', 'Secret'] as const).find((one) => one === child(reference, 'kind'))
    if (kind === undefined) return false
    const name = stringAt(reference, 'name')
    const holder = inventory.get(kind, backend.namespace, name)
    return holder ? !Object.hasOwn(objectAt(holder, 'data'), 'ca.crt') : inventory.lacks(kind, backend.namespace, name)
  }
  if (policy === undefined || isExternalName(service)) return {}
  if (!listAt(policy, 'spec', 'validation', 'caCertificateRefs').some(isLacking)) return {}
  return { refusal: `The CA of ${labelOf(policy)} is missing.`, subjects: [{ object: policy }] }
}
