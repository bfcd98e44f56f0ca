import t from 'tap'
import { loadPolicySet } from '#dist/policy/load.js'
import { formatPolicy } from '#dist/report/explanation.js'
import { searchPolicies } from '#dist/report/symptom-search.js'

const { policies } = loadPolicySet({ directories: [], bundled: true })
const explained = (name) => formatPolicy(policies.find((policy) => policy.name === name))

t.test('explain finds policies by a few loose words', async (t) => {
  const found = (words) => searchPolicies(words, policies).map(({ policy }) => policy.name)
  const cases = [
    ['dns', /^host-network-dns$/, []],
    ['timeout', /./, ['network-policy', 'azure-health-probe', 'load-balancer']],
    ['cert not issued', /issu/, ['issuer-exists']],
    ['certificate not working', /certificate/, ['tls-certificate', 'issuer-exists']],
    ['tls', /tls/, ['tls-secret', 'tls-certificate', 'tls-host', 'tls-offload']],
    ['404', /^(ingress-class|route-parent)$/, ['ingress-class', 'route-parent', 'acme-solver-class']],
    ['default backend - 404', /./, ['path-syntax', 'ingress-class', 'ingress-served']],
  ]
  for (const [words, leader, others] of cases) {
    const names = found(words)
    t.match(names[0], leader, words)
    t.same(
      others.filter((name) => !names.includes(name)),
      [],
      words,
    )
  }
  t.same(found('could not create PEM certificate file'), ['controller-user', 'controller-read-only-root'])
  t.same(found('not working'), [])
})

t.test('explain does not show one case of a message as the rule', async (t) => {
  t.match(
    explained('annotation-value'),
    /The annotation is "\.{3}", but takes \.{3}\n +Then, depending on the object:\n +- The controller ignores it and uses the/,
  )
  t.match(explained('issuer-exists'), /^ +There is no \.{3}$/m)
})
