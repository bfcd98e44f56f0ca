// The model's choice of server and location, and its rewrites, against a real nginx. The locations are the model's own,
// written as the controller's template writes them; ingress-nginx.test.js has the rules by which they are made.
import { spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import t from 'tap'
import { Servers } from '#dist/routing/nginx/servers.js'
import { freePort } from '../support/control-plane.js'
import { startDaemon } from '../support/daemon.js'
import { locatePrograms } from '../support/programs.js'
import { SEED, send, startEcho } from './data-plane.js'
import { brief, controller, ingress, routeOf, service, siteOf } from './objects.js'

const { paths, skip } = locatePrograms(['nginx'])
const SCENES = 150
const BACKENDS = ['one', 'two', 'three']
const oneOf = fc.constantFrom

const plainPath = oneOf('/', '/foo', '/foo/', '/foo/bar', '/Foo', '/foobar', '/a.b', '/api')
const pattern = oneOf(
  '/foo(/|$)(.*)',
  '/(.*)',
  '/foo/(.+)',
  '/api/v[0-9]+$',
  '/((?!api).*)',
  '/(a|foo)\\.b',
  '/foo.*\\.png',
)
const pathOf = (text) =>
  fc.tuple(oneOf('Prefix', 'Prefix', 'Exact', 'ImplementationSpecific'), text, oneOf(...BACKENDS))
const target = oneOf('/', '/$2', '/$1', '/foo', '/new/$1?from=edge', '/page?', 'https://other.test/$1', '$uri')
const ingressOf = (text, nginx) =>
  fc.record({
    label: oneOf('a.', 'a.', 'a.', '*.'),
    paths: fc.array(pathOf(text), { minLength: 1, maxLength: 3 }),
    nginx,
  })
const plain = ingressOf(
  plainPath,
  oneOf({}, {}, {}, { 'app-root': '/home' }, { 'permanent-redirect': 'https://other.test/moved' }),
)
const withPatterns = ingressOf(
  fc.oneof(plainPath, pattern),
  fc.oneof(fc.constant({ 'use-regex': 'true' }), fc.record({ 'rewrite-target': target })),
)
const scene = fc.oneof(
  fc.array(plain, { minLength: 1, maxLength: 3 }),
  fc.array(fc.oneof(plain, withPatterns), { minLength: 1, maxLength: 3 }),
)

const TARGETS = [
  ...['/', '/foo', '/foo/', '/foo/x?q=1', '/foobar', '/FOO', '/Foo/x', '/foo/bar', '/foo/bar/baz', '/a.b', '/axb'],
  ...[
    '/api',
    '/api/v2',
    '/api/v2/x',
    '//foo',
    '/%66oo/a%20b',
    '/foo%2Fbar',
    '/x/%2e%2e%2ffoo',
    '/foo/a.png?q=1',
    '/%zz',
  ],
]

function serverText(host, { all, regexCause }, ports) {
  const name = host.startsWith('*.') ? `"~^(?<subdomain>[\\w-]+)\\.${host.slice(2).replaceAll('.', '\\.')}$"` : host
  const locations = all.map(({ path, exact, served, backend, target }) => {
    const { 'app-root': appRoot, 'permanent-redirect': moved } = served?.annotations ?? {}
    const quoted = path.replaceAll('\\', '\\\\')
    return [
      appRoot ? `if ($uri = /) { return 302 $scheme://$http_host${appRoot}; }` : '',
      `location ${regexCause ? `~* "^${quoted}"` : `${exact ? '= ' : ''}"${quoted}"`} {`,
      moved ? `return 301 ${moved};` : '',
      target ? `rewrite "(?i)${quoted}" ${target} break;` : '',
      `proxy_pass http://127.0.0.1:${ports[backend?.service.name ?? 'default']}; }`,
    ].join(' ')
  })
  return `server { listen 127.0.0.1:${ports.http}; server_name ${name};\n${locations.join('\n')}\n}`
}

function configure(folder, servers, ports) {
  mkdirSync(folder, { recursive: true })
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path temporary;`)
  const fallback = `server { listen 127.0.0.1:${ports.http} default_server; listen 127.0.0.1:${ports.default}; return 404; }`
  const http = ['access_log off; port_in_redirect off;', ...temporary, fallback, ...servers].join('\n')
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}\nhttp {\n${http}\n}`,
  )
  return ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr']
}

await t.test('nginx ends requests as the model says', { skip }, async (t) => {
  const ports = { http: await freePort(), default: await freePort() }
  for (const name of BACKENDS) ports[name] = await startEcho(t, name, '127.0.0.1')
  const scenes = fc
    .sample(scene, { seed: SEED, numRuns: SCENES })
    .map((drawn, n) =>
      drawn.map(({ label, paths, nginx }, position) =>
        ingress(`shop/s${n}-${position}`, `${label}s${n}.test`, paths, { nginx }),
      ),
    )
  const site = siteOf([
    // With validation, it ignores a rewrite-target that has a query.
    ...controller({ flags: ['--enable-annotation-validation=false'] }),
    ...BACKENDS.map((name) => service(`shop/${name}`)),
    ...scenes.flat(),
  ])

  const annotationsOf = ({ metadata }) =>
    Object.fromEntries(Object.entries(metadata.annotations).map(([key, value]) => [key.split('/')[1], value]))
  const servers = new Servers(scenes.flat().map((one) => ({ ingress: one, annotations: annotationsOf(one) })))
  const built = servers.hosts().map((host) => ({ host, ...servers.serverFor(host) }))
  const textOf = ({ host, locations }) => serverText(host, locations, ports)
  const [sound, refused] = [true, false].map((isSound) =>
    built.filter(({ locations }) => (locations.problem === '') === isSound),
  )
  const folder = t.testdir()

  t.ok(refused.length > 0)
  for (const server of refused) {
    const { stderr } = spawnSync(paths.nginx, ['-t', ...configure(folder, [textOf(server)], ports)], {
      encoding: 'utf8',
    })
    t.match(stderr, 'duplicate location', `it refuses ${server.host}`)
  }

  const args = configure(folder, sound.map(textOf), ports)
  const daemon = await startDaemon(paths.nginx, args, {
    logFile: join(folder, 'log'),
    isReady: () => send('http://none.test/', { ports }),
  })
  t.after(daemon.stop)
  const endings = new Set()
  for (const [n, objects] of scenes.entries()) {
    if (refused.some(({ host }) => host.endsWith(`.s${n}.test`))) continue
    const urls = [
      ...TARGETS.map((target) => `http://a.s${n}.test${target}`),
      ...['b.', 'x.b.', ''].map((label) => `http://${label}s${n}.test/foo`),
    ]
    const disagreements = []
    for (const url of urls) {
      const [said, real] = [brief(routeOf(site, url)), await send(url, { ports })]
      endings.add(real.split(' ')[0])
      if (said !== real) disagreements.push({ url, said, real })
    }
    t.same(disagreements, [], `scene ${n}`, { objects })
  }
  t.same([...endings].sort(), ['301', '302', '400', '404', ...BACKENDS.toSorted()])
})
