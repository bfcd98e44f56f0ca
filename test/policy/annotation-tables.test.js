// What an operator adds to the tables of annotations and controllers through the config.
import t from 'tap'
import { ingress } from '../support/cluster-objects.js'
import { load, loadErrors, review } from '../support/inline-policies.js'

const withTables = (tables) => ({ bundled: true, config: { tables } })

t.test("a vendor's annotation becomes known, and its value is judged", async (t) => {
  const rulesOf = (set, value) => {
    const annotations = { 'nginx.ingress.kubernetes.io/my-annotation': value }
    return review(set, ingress('shop', 'web', { className: 'nginx', annotations })).findings.map(({ rule }) => rule)
  }
  t.same(rulesOf(load([], { bundled: true }), 'true'), ['unknown'])
  const extended = load([], withTables({ knownAnnotations: { 'my-annotation': { type: 'bool' } } }))
  t.same(rulesOf(extended, 'true'), [])
  t.same(rulesOf(extended, 'yes'), ['invalid'])
})

t.test('a wrong entry is an error in the config', async (t) => {
  const slips = [
    ['knownAnnotations', { a: { type: 'boool' } }, /Its type must be one of .* Did you mean "bool"\?/],
    ['knownAnnotations', { b: { risk: 'High' } }, /Its type must be one of/],
    ['knownAnnotations', { c: { type: 'bool', risk: 'high' } }, /Its risk must be one of Low, Medium/],
    ['knownAnnotations', { d: { type: 'bool', since: 1.9 } }, /Its since must be a release/],
    ['knownAnnotations', { e: { type: 'bool', invalid: 'refused' } }, /Its invalid must list two effects/],
    ['knownAnnotations', { f: { type: 'bool', invalid: ['ignored', 'lost'] } }, /Its invalid must be one of/],
    ['knownAnnotations', { 'example.com/g': { type: 'bool' } }, /without its prefix: g\./],
    ['removedAnnotations', { h: { instead: 'canary' } }, /Its last must be a release/],
    ['annotationSynonyms', { i: 'use-regexp' }, /not in knownAnnotations\. Did you mean "use-regex"\?/],
    ['dependentAnnotations', { canary: { needs: 'affinity' } }, /needs and example/],
    ['referringAnnotations', { canary: { kind: 'Pod' } }, /Its kind must be one of Secret/],
    ['annotationTypes', { j: { pattern: '(', wants: 'a bracket' } }, /Its pattern is not a regular expression/],
    ['annotationShapes', { canary: { pattern: 'x' } }, /pattern, wants and outcome/],
    ['vendorPrefixes', { 'example.com/': 'Example' }, /without its slash/],
    ['otherControllerImages', { '/edge$': { title: 'Edge' } }, /title, word and classless/],
    ['cloudClassWords', ['Edge'], /in lower case/],
  ]
  const tables = {}
  for (const [table, entry] of slips) tables[table] = Array.isArray(entry) ? entry : { ...tables[table], ...entry }
  const errors = loadErrors([], withTables(tables))
  t.equal(errors.length, slips.length)
  for (const [table, entry, pattern] of slips) {
    const error = errors.find(({ message }) => message.includes(`table ${table} `) && pattern.test(message))
    t.match(error, { position: { file: /config\.yaml$/ } }, JSON.stringify(entry))
  }
})
