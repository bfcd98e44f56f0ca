import { LARGE, SMALL, startPortcullisWith } from '../contenders.js'
import { manifestFile, timeCommands } from '../commands.js'
import { atMost, figure, medianRatio, number } from '../figures.js'
import { compare, workload } from '../load.js'
import { deployment, httpRoute, infrastructure, ingress, service, times } from '../objects.js'
import { memoryOf } from '../process-usage.js'

const withRoutes = ({ ingresses, ...counts }) => ({ httproutes: ingresses, ...counts })

export async function measureRoutes(scope, effort) {
  const small = await startPortcullisWith(scope, withRoutes(SMALL))
  const large = await startPortcullisWith(scope, withRoutes(LARGE))
  const routes = times(50, (n) => httpRoute(n, `new-${n}`))
  const results = await compare(
    { small: workload(small, '/validate', routes), large: workload(large, '/validate', routes) },
    effort,
  )
  return [
    figure('New HTTPRoute, /validate, 25,000 objects', results.large.summary),
    atMost(
      'New HTTPRoute, cost with 25,000 objects against 300',
      medianRatio(results.small.rates, results.large.rates),
      1.3,
    ),
    atMost('Peak resident memory, 25,000 objects with routes for Ingresses', memoryOf(large.pid).peak, 300, ' MB'),
  ]
}

export async function measureTrace(scope, { commandRounds }) {
  const applications = times(5000, (n) => [
    deployment(n),
    service(2 * n),
    service(2 * n + 1),
    ingress(2 * n),
    httpRoute(2 * n + 1),
  ])
  const file = manifestFile(scope, [...infrastructure(), ...applications.flat()])
  const { secondsOf, ratio } = timeCommands(commandRounds, {
    check: { args: ['check', file] },
    trace: { args: ['trace', 'http://route-4001.shop-example.org/api', '--state', file] },
  })
  return [
    figure('`trace`, 25,000 objects', `${number(secondsOf('trace', 'cpu'))} CPU-s`),
    atMost('`trace` against `check` of those objects, in CPU time', ratio('trace', 'check', 'cpu'), 1),
  ]
}

/** A tenth of the Ingresses have a password, which their routes lose. */
export async function measureCompare(scope, { commandRounds }) {
  const layouts = {
    'a host each': (n) => ({ host: `app-${n}.shop-example.org`, base: '' }),
    'one host': (n) => ({ host: 'shop-example.org', base: `/app-${n}` }),
  }
  return Object.entries(layouts).flatMap(([title, placeOf]) => {
    const objects = times(1000, (n) => [service(n), ...movedIngress(n, placeOf(n))])
    const file = manifestFile(scope, [...infrastructure(), ...objects.flat()])
    const { secondsOf, ratio } = timeCommands(commandRounds, {
      check: { args: ['check', file] },
      compare: { args: ['compare', 'nginx', 'ingress-nginx/public', '--state', file], status: 1 },
    })
    return [
      figure(`\`compare\`, 1,000 Ingresses on ${title}`, `${number(secondsOf('compare', 'cpu'))} CPU-s`),
      atMost('Against `check` of those objects, in CPU time', ratio('compare', 'check', 'cpu'), 10),
    ]
  })
}

function movedIngress(n, { host, base }) {
  const [old, route] = [ingress(n), httpRoute(n)]
  if (n % 10 === 0) old.metadata.annotations['nginx.ingress.kubernetes.io/auth-url'] = 'https://auth.shop-example.org/'
  old.spec.rules[0].host = host
  route.spec.hostnames = [host]
  for (const path of old.spec.rules[0].http.paths) path.path = base + path.path
  for (const { matches } of route.spec.rules) matches[0].path.value = base + matches[0].path.value
  return [old, route]
}
