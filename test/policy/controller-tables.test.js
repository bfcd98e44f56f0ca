// What an operator adds to the tables about the controller and cert-manager.
import t from 'tap'
import { entryForImage } from '#dist/kube/image.js'
import { controllerPod, workload } from '../support/cluster-objects.js'
import { load, loadErrors, review } from '../support/inline-policies.js'

const withTables = (tables) => ({ bundled: true, config: { tables } })

t.test('an image has the entry of the longest ending of its path', async (t) => {
  const table = { '/app': 'any', '/team/app': 'team', '/library/redis': 'hub' }
  for (const [reference, entry] of [
    ['corp.example:5000/mirror/team/app:1@sha256:ab', 'team'],
    ['team/app', 'team'],
    ['corp.example/steam/app', 'any'],
    ['redis:7', 'hub'],
    ['corp.example/team/app-2', undefined],
    ['corp.example/team/app/db:app', undefined],
    ['', undefined],
  ]) {
    t.equal(entryForImage(reference, table), entry, reference)
  }
})

t.test('a private image is a controller, also where only the table says so', async (t) => {
  const podSpec = controllerPod(33, 'corp.example/platform/edge-proxy:v1.11.8')
  delete podSpec.containers[0].args
  const rulesOf = (set) => review(set, workload('edge', 'proxy', podSpec)).findings.map(({ rule }) => rule)
  t.same(rulesOf(load([], { bundled: true })), [])
  const added = load([], withTables({ controllerRepositories: { '/platform/edge-proxy': 'upstream' } }))
  t.ok(rulesOf(added).includes('wrong-uid'))
})

t.test('a wrong entry is a load error in the config', async (t) => {
  const row = { resource: 'pods', verbs: ['get'], scope: 'own', effect: 'down' }
  for (const [table, added, message] of [
    ['controllerRepositories', { 'platform/edge-proxy': 'upstream' }, 'such as /platform/edge-proxy.'],
    ['controllerRepositories', { 'corp.example/platform/edge:v1': 'upstream' }, 'such as /platform/edge.'],
    ['controllerRepositories', { '/platform/edge-proxy': 'upstraem' }, 'one of upstream, rancher, bitnami.'],
    ['controllerVersions', '0.9 to 1.16', 'not a version range'],
    ['controllerTags', { own: '^v(' }, 'not a regular expression'],
    ['controllerTags', { own: '^v(?=1)' }, 'in RE2 syntax'],
    ['controllerUsers', { '2.x': { uid: 1, user: 'a' } }, '2.x is not a version range'],
    ['controllerUsers', { '1.16.0..': { uid: 1, user: 'a' } }, 'overlap those of the entry 0.27.0..'],
    ['controllerWrittenPaths', { '0.8-0.9': ['/tmp'] }, 'not a version range'],
    ['controllerDigests', { '1.16.0': ['sha256:ab'] }, 'first 16 digits'],
    ['controllerForKubernetes', { '>=1.40': '1.15.1' }, 'not a version range'],
    ['controllerIncompatibilities', [{ versions: '1.0..', kubernetes: '1.40+', cause: 'a' }], '1.40+ is not'],
    ['controllerAdvisories', [{ id: 'CVE-1', affects: ['..1.2', '1.5..1.3'] }], '1.5..1.3 is not'],
    ['controllerFlags', { own: { type: 'bool', versions: '1.2...' } }, 'not a version range'],
    ['controllerFlags', { own: { type: 'boolean' } }, 'Its type must be'],
    ['controllerFlagDefaults', { profilng: true }, 'Did you mean "profiling"?'],
    ['earlierControllerFlagDefaults', { 'update-status': { old: false } }, 'old is not a version range'],
    ['controllerPortFlags', [{ flag: 'http-port', default: '80', versions: 'all' }], 'all is not a version range'],
    ['controllerPermissions', [{ ...row, versions: '1.x' }], 'not a version range'],
    ['controllerPermissions', [{ ...row, scope: 'flag' }], 'Its scope must be'],
    ['certManagerAnnotations', { 'cert-manager.io/new': { since: '1.22..' } }, 'must be a release'],
    ['privateSuffixes', ['.office'], 'without a dot'],
    ['reservedAddresses', ['10.0.0.0/33'], 'an address or a block'],
  ]) {
    const errors = loadErrors([], withTables({ [table]: added }))
    t.match(errors, { length: 1, 0: { message, position: { file: /config.yaml$/ } } }, `${table}: ${message}`)
  }
})
