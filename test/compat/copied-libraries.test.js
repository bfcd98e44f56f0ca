import t from 'tap'
import { BUNDLED_DIRECTORY } from '#dist/policy/source/files.js'
import { folderWith, load, review, workload } from '../support/inline-policies.js'
import { releasedLibraries, testsOf, withEveryExpressionEdited } from './release.js'

const controller = (image) =>
  workload('Deployment', {
    containers: [{ name: 'c', image, args: ['/nginx-ingress-controller'], securityContext: { runAsUser: 33 } }],
  })
const ingress = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'Ingress',
  metadata: { name: 'web', annotations: { 'nginx.ingress.kubernetes.io/proxy-body-size': '8 MB' } },
  spec: { ingressClassName: 'nginx', defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
}
const SAMPLES = [controller('registry.k8s.io/ingress-nginx/controller:v1.11.8'), ingress]

const verdictsOf = (set) => SAMPLES.map((object) => review(set, object, { state: [] }))
const findingsOf = (set) => verdictsOf(set).map(({ findings, errors }) => ({ findings, errors }))
const rulesOf = (set, object) => review(set, object).findings.map(({ policy, rule }) => `${policy}/${rule}`)
const withBundled = (documents) => load(documents, { bundled: true })

t.test('a copy of any one library changes no finding, whether or not its definitions count as edited', async (t) => {
  const expected = findingsOf(withBundled([]))
  t.ok(expected.every(({ findings }) => findings.length > 0))
  for (const [name, copy] of Object.entries(releasedLibraries())) {
    const untouched = withBundled(copy)
    t.same([findingsOf(untouched), untouched.notices], [expected, []], name)
    t.same(findingsOf(withBundled(withEveryExpressionEdited(copy))), expected, `${name}, edited`)
  }
})

t.test("today's policies keep their corrections beside untouched copies, and run beside edited ones", async (t) => {
  const folderOf = (libraries) => folderWith(Object.fromEntries(libraries.map((one, n) => [`${n}.yaml`, one])))
  const copies = Object.values(releasedLibraries())
  const { faults, differing, errors } = testsOf(BUNDLED_DIRECTORY, [folderOf(copies)])
  t.same({ faults, differing, errors }, { faults: [], differing: [], errors: [] })
  t.same(testsOf(BUNDLED_DIRECTORY, [folderOf(copies.map(withEveryExpressionEdited))]).errors, [])
})

t.test('an edit in a copy reaches the bundled policies', async (t) => {
  const { 'controller-images': images, serving, annotations, 'ingress-neighbours': neighbours } = releasedLibraries()
  const own = controller('corp.example/edge-proxy:v1.11.8')
  t.notOk(rulesOf(withBundled([]), own).includes('controller-user/wrong-uid'))
  images.spec.data.controllerRepositories['/edge-proxy'] = 'upstream'
  t.ok(rulesOf(withBundled(images), own).includes('controller-user/wrong-uid'), 'a table')

  t.same(rulesOf(withBundled([]), ingress), ['annotation-value/invalid'])
  serving.spec.let.forNginx = "object.metadata.name != 'web'"
  t.same(rulesOf(withBundled(serving), ingress), [], 'a variable that is now a function')
  annotations.spec.functions.nginxValue.return = "name == 'proxy-body-size' ? '8m' : ''"
  t.same(rulesOf(withBundled(annotations), ingress), [], 'a function that now takes the object')

  neighbours.spec.data.maxNeighbours = 50
  t.match(withBundled(neighbours).notices, [{ message: 'no longer use "maxNeighbours"' }], 'or says that it cannot')
})
