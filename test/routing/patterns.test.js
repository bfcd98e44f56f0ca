import fc from 'fast-check'
import t from 'tap'
import { handoversBetween } from '#dist/routing/handovers.js'
import { samplesOf } from '#dist/routing/pattern-samples.js'
import { replacedAsGo } from '#dist/routing/patterns.js'

t.test('a pattern gets a sample for each of its choices', async (t) => {
  t.same(samplesOf('/(a|b)/v[0-9]+$'), ['/a/v1', '/b/v1'])
  t.same(samplesOf('(?i)^/api(/|$)(.*)').sort(), ['/api', '/api/', '/api/x', '/api/x/x'])
  t.same(samplesOf(String.raw`/\d{3}\.(?:png|jpe?g)`), ['/111.png', '/111.jpeg', '/111.jpg'])
  t.same(samplesOf('/(?!admin).+'), ['/x'])
  t.same(samplesOf('/(?=a)b'), [], 'none where the guess does not match')
})

t.test('any text may be given as a pattern', async (t) => {
  const patterns = fc.string({ unit: fc.constantFrom(...'ab/()[]{}|*+?.\\^$19,'), maxLength: 20 })
  const isMatched = (pattern) => samplesOf(pattern).every((text) => new RegExp(pattern).test(text))
  t.doesNotThrow(() => fc.assert(fc.property(patterns, isMatched), { seed: 1, numRuns: 500 }))
})

t.test('replacing follows Go', async (t) => {
  t.equal(replacedAsGo('.*', 'abc', 'x'), 'x', 'no empty match after another')
  t.equal(replacedAsGo('/a', '/a/b/a', '/'), '//b/', 'every match')
  t.equal(replacedAsGo('/(a)', '/a', '/$1x${1}x'), '/ax', 'a name runs on')
  t.equal(replacedAsGo('/(?=a)', '/a', ''), undefined)
})

t.test('a path hands over to those that win its requests', async (t) => {
  const paths = (...all) =>
    all.map((text) => ({ path: text.replace(/^[=?]/, ''), exact: text[0] === '=', isPartial: text[0] === '?' }))
  const pairs = (before, after) => [
    ...new Set(handoversBetween(before, after, () => {}).map(({ from, to }) => `${from.path} ${to.path}`)),
  ]
  t.same(pairs(paths('/', '/a(/|$)(.*)'), paths('/', '/a/')), ['/ /', '/a(/|$)(.*) /a/'])
  t.same(pairs(paths('/a'), paths('/', '=/a', '/ab')), ['/a /a', '/a /'])
  t.same(pairs(paths('/a'), paths('/', '?/a')), ['/a /a', '/a /'])
  t.same(pairs(paths('/(a|b)'), paths('/c')), [])
})
