// What `compare` says of a move to each of Traefik's three providers, against a real Traefik at a real API server.
import { once } from 'node:events'
import { createServer } from 'node:http'
import t from 'tap'
import { answerAt } from '#dist/routing/compare/change.js'
import { compare } from '#dist/routing/compare/compare.js'
import { probesFor } from '#dist/routing/compare/probes.js'
import { requestTitle, urlOf } from '#dist/routing/request.js'
import { startControlPlane } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import {
  echoService,
  inOwnNetwork,
  installGatewayApi,
  installTraefikKinds,
  lastingAgents,
  SEED,
  send,
  startTraefik,
  tlsSecret,
} from './data-plane.js'
import { brief, object, siteOf, withDefaults } from './objects.js'
import {
  CAREFUL,
  CLASSES,
  converted,
  drawnSite,
  GATEWAY,
  reclassed,
  SERVICES,
  SIGN_IN_PORT,
  traefik,
  TRICKY_SITE,
} from './sites.js'

const OLD = [...TRICKY_SITE, ...drawnSite(SEED, 15)]

// What a client without credentials gets from each control. The others let a few requests pass.
const REFUSALS = { 'client-certificate': 'closed', 'source-range': '403', 'basic-auth': '401', 'external-auth': '401' }

// For each provider: requests that must be among the differences, with how they end at Traefik.
const PROVIDERS = {
  plain: {
    to: 'traefik',
    ports: { http: 8000, https: 8443 },
    options: ['--providers.kubernetesingress', '--providers.kubernetescrd'],
    careless: OLD.map((one) => reclassed(one)),
    known: {
      'https://password.shop.test/admin': 'protection: admin /admin',
      'https://sign-in.shop.test/admin': 'protection: admin /admin',
      'https://allow.shop.test/admin': 'protection: admin /admin',
      'https://ca.shop.test/': 'protection: web /',
      'https://fallback.shop.test/': 'route: 404',
      'https://capture.shop.test/api/x': 'route: 404',
      'https://exact.shop.test/foo': 'other: web /foo',
      'https://exact.shop.test/foobar': 'other: web /foobar',
      'https://own.wild.shop.test/': 'other: web /',
      'http://exact.shop.test/foo': 'other: web /foo',
    },
  },
  strict: {
    to: 'traefik',
    ports: { http: 8001, https: 8444 },
    options: ['--providers.kubernetesingress.strictprefixmatching', '--providers.kubernetescrd'],
    careless: OLD.map((one) => reclassed(one)),
    careful: CAREFUL.plain,
    known: { 'https://slash.shop.test/foo': 'other: api /foo' },
  },
  compatible: {
    to: 'nginx',
    ports: { http: 9000, https: 9443 },
    options: ['--providers.kubernetesingressnginx'],
    careless: [],
    careful: [],
    known: {
      'https://deny.shop.test/admin': 'protection: admin /admin',
      'https://no-secret.shop.test/admin': 'protection: admin /admin',
      'https://shared-ca.shop.test/admin': 'protection: admin /admin',
      'https://loose.shop.test/admin.php': 'protection: web /admin.php',
      'https://ahead.shop.test/x': 'route: 404',
      'https://snippet.shop.test/admin': 'other: web /admin',
      'https://whole.shop.test/app/x/y': 'other: api //x/y',
      'https://exact.shop.test/foo': 'other: web /foo',
    },
  },
  gateway: {
    to: 'shop/public',
    ports: { http: 80, https: 443 },
    options: ['--providers.kubernetesgateway', '--providers.kubernetescrd'],
    careless: OLD.map(converted),
    careful: CAREFUL.routes,
    known: {
      'https://password.shop.test/admin': 'protection: admin /admin',
      'https://loose.shop.test/ADMIN': 'protection: web /ADMIN',
      'http://exact.shop.test/foo': 'route: 404',
      'https://capture.shop.test/api/x': 'other: api /$2',
      'https://capture.shop.test/x/api': 'other: api /$2',
      'https://deep.any.wild.shop.test/': 'other: web /',
    },
  },
}

await inOwnNetwork(t, import.meta.url, async (t) => {
  const plane = await startControlPlane(t)
  const agents = lastingAgents(t)
  const signIn = createServer((_, response) => response.writeHead(401).end())
  await once(signIn.listen(SIGN_IN_PORT, '127.0.0.1'), 'listening')
  t.teardown(() => signIn.close().closeAllConnections())

  const tls = await tlsSecret('shop/tls', [
    '*.shop.test',
    '*.wild.shop.test',
    '*.any.wild.shop.test',
    '*.root.shop.test',
  ])
  const shared = [
    object('v1', 'Namespace', 'shop'),
    ...CLASSES,
    ...(await Promise.all(SERVICES.map((name) => echoService(t, `shop/${name}`)))).flat(),
    tls,
    object('v1', 'Secret', 'shop/ca', { stringData: { 'ca.crt': tls.stringData['tls.crt'] } }),
    object('v1', 'Secret', 'shop/staff', { stringData: { auth: 'staff:{SHA}unused' } }),
    ...CAREFUL.middlewares,
    GATEWAY,
  ]
  await Promise.all([installGatewayApi(plane), installTraefikKinds(plane)])
  const moved = Object.values(PROVIDERS).flatMap(({ careless, careful = [] }) => [...careless, ...careful])
  for (const one of withDefaults([...shared, ...OLD, ...CAREFUL.old, ...moved])) await plane.apply(one)

  for (const [name, { to, ports, options, careless, careful, known }] of Object.entries(PROVIDERS)) {
    const args = [...options, '--entrypoints.websecure.http.tls']
    const waysIn = (objects) => {
      const site = siteOf([...shared, traefik(args), ...objects])
      return [site.originNamed('nginx'), site.entries.find(({ names }) => names.includes(to))]
    }
    const ask = ({ request }) =>
      send(urlOf(request), { ports, agents, headers: Object.fromEntries(request.headers) }).catch(() => 'closed')
    const disagreements = async (entry, probes) => {
      const found = []
      for (const probe of probes) {
        const [real, expected] = [await ask(probe), endsOf(answerAt(entry, probe.request).route)]
        if (!expected.some((end) => real === end || (end.endsWith(' ') && real.startsWith(end)))) {
          found.push(`${requestTitle(probe.request)} gave ${real}, not ${expected.join(' or ')}`)
        }
      }
      return found
    }

    await t.test(`a move to the provider ${name}`, async (t) => {
      await startTraefik(t, plane, args, ports)
      await eventually('it serves', async () => (await send('https://open.shop.test/', { ports })) === 'web /')
      await eventually(
        'it has its Middlewares',
        async () => (await send('https://store.shop.test/admin', { ports })) === '401',
      )

      const [from, target] = waysIn([...OLD, ...careless])
      const { differences } = compare(from, target)
      const told = new Map(differences.map((one) => [requestTitle(one.request), `${one.kind}: ${brief(one.to)}`]))
      t.same(Object.fromEntries(Object.keys(known).map((url) => [url, told.get(url)])), known, 'finds what is known')
      const { probes } = probesFor([from, target])
      t.same(
        await disagreements(target, probes),
        [],
        `${probes.length} requests, ${differences.length} of which differ`,
      )
      if (careful === undefined) return

      const ways = waysIn([...CAREFUL.old, ...careful])
      const same = compare(...ways)
      t.same(
        [...same.differences.map(({ request }) => requestTitle(request)), ...same.gaps],
        [],
        'a careful move changes nothing',
      )
      t.same(
        await disagreements(ways[1], probesFor(ways).probes),
        [],
        `and Traefik agrees on its ${same.requests} requests`,
      )
    })
  }
})

/** How a route may end for a client without credentials. A name with a space stands for any path at that backend. */
function endsOf(route) {
  const refusal = Object.keys(REFUSALS).find((guard) => route.guards?.includes(guard))
  if (route.outcome === 'unknown') return ['401', '308 ', ...route.backends.map(({ name }) => `${name} `)]
  return [refusal === undefined ? brief(route) : REFUSALS[refusal]]
}
