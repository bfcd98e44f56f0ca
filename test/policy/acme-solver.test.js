import t from 'tap'
import { certificateBuiltins } from '#dist/policy/builtins/certificates.js'

const builtin = certificateBuiltins.find(({ name }) => name === 'acmeSolverFor')
const LABELS = { team: 'shop', tier: 'web' }
const http = (selector) => ({ http01: {}, selector })
const dns = (selector) => ({ dns01: {}, selector })

/** The position of the chosen solver, or -1. */
function choice(solvers, name = 'www.shop.example.com') {
  return solvers.indexOf(builtin.run([solvers, name, LABELS], { remainingSteps: 1e6 }).value)
}

t.test('each selector beats those after it, in either order', async (t) => {
  const dnsNames = ['www.shop.example.com']
  const ranking = [
    { dnsNames, dnsZones: ['shop.example.com'] },
    { dnsNames, dnsZones: ['example.com'], matchLabels: LABELS },
    { dnsNames, dnsZones: ['example.com'] },
    { dnsNames, matchLabels: LABELS },
    { dnsNames },
    { dnsZones: ['com', 'shop.example.com'] },
    { dnsZones: ['example.com'], matchLabels: { team: 'shop' } },
    { dnsZones: ['example.com', 'longer.but.elsewhere.org'] },
    { matchLabels: LABELS },
    { matchLabels: { team: 'shop' } },
    undefined,
  ].map(http)
  ranking.forEach((better, position) => {
    for (const worse of ranking.slice(position + 1)) t.same([choice([better, worse]), choice([worse, better])], [0, 1])
  })
})

t.test('of equals the first wins', async (t) => {
  t.equal(choice([http(), dns({})]), 0)
  t.equal(choice([dns({}), http()]), 0)
  t.equal(choice([http({ dnsNames: ['a.io'] }), http({ dnsNames: ['a.io', 'b.io'] })], 'a.io'), 0)
})

t.test('every part of a selector must hold', async (t) => {
  for (const selector of [
    { dnsNames: ['*.shop.example.com'] },
    { dnsNames: ['WWW.shop.example.com'] },
    { dnsZones: ['ample.com'] },
    { dnsZones: ['example.com.'] },
    { dnsZones: [''] },
    { dnsZones: ['example.com'], matchLabels: { team: 'blog' } },
    { dnsZones: ['example.org'], dnsNames: ['www.shop.example.com'] },
  ]) {
    t.equal(choice([http(selector)]), -1, JSON.stringify(selector))
  }
  t.equal(choice([http({ dnsZones: ['WWW.Shop.example.com'] })]), 0, 'a zone holds itself, in any case')
})

t.test('a solver needs a type that can prove the name', async (t) => {
  t.equal(choice([http({ dnsNames: ['*.a.io'] }), dns({ dnsZones: ['a.io'] })], '*.a.io'), 1)
  t.equal(choice([http()], '*.a.io'), -1)
  t.equal(choice([{ selector: { matchLabels: LABELS } }, http()]), 1)
  t.equal(choice([]), -1)
})

t.test('a malformed solver is passed over', async (t) => {
  t.equal(choice([null, 'dns01', { http01: null }, http({ dnsZones: [7] }), http()]), 4)
})

t.test('it pays for the solvers that it weighs', async (t) => {
  t.throws(() => builtin.run([Array(1000).fill(http()), 'a.io', {}], { remainingSteps: 500 }), /budget is exhausted/)
})
