import * as z from 'zod'
import { ORIGINS } from '../kube/admission-request.js'
import type { JsonObject } from '../kube/object.js'
import { anyValue, API_VERSION } from '../policy/source/formats.js'

const kubeObject = z.looseObject({ apiVersion: z.string(), kind: z.string() }) as unknown as z.ZodType<JsonObject>
const valuesByField = z.record(z.string(), anyValue)

const onFileOrCase = {
  object: kubeObject.optional().describe('The object to judge.'),
  operation: z
    .enum(['CREATE', 'UPDATE', 'DELETE'])
    .optional()
    .describe('DELETE deletes the object. If absent: UPDATE with an oldObject, else CREATE.'),
  user: z
    .union([z.string(), z.strictObject({ username: z.string(), groups: z.array(z.string()).optional() })])
    .optional(),
  origin: z.enum(ORIGINS).optional().describe('What request.origin holds; admission if absent.'),
  state: z.array(kubeObject).optional().describe('The objects of the cluster.'),
  stateFiles: z.array(z.string()).optional().describe('Files of such objects, relative to this one.'),
  fromFiles: z.array(z.string()).optional().describe('Objects of the state that are not stored yet, by Kind/name.'),
  unknown: z
    .union([z.literal('all'), z.array(z.string())], { error: 'must be a list of kinds, or all' })
    .optional()
    .describe('Kinds that the cluster view does not know.'),
  kubeVersion: z.string().optional().describe("The cluster's version, quoted: '1.32'."),
  params: z.record(z.string(), anyValue).optional(),
}

const expectation = z.strictObject({
  rule: z.string(),
  outcome: z.enum(['denied', 'patched', 'warned', 'noted']).optional(),
  field: z.string().optional(),
  value: anyValue.optional(),
  append: anyValue.optional().describe('The element that the rule appends.'),
  message: z.string().optional().describe('A part of the message.'),
  fix: z.string().optional().describe('A part of the fix.'),
  symptom: z.string().optional().describe('A part of the symptom.'),
})

const breakage = expectation.pick({ rule: true, field: true, message: true, fix: true, symptom: true }).extend({
  object: z.string().optional().describe('The stored object that gains the finding, by Kind/name.'),
})

const situation = z.strictObject({
  name: z.string().min(1),
  ...onFileOrCase,
  set: valuesByField.optional().describe('Changes to the object, by field. null removes one.'),
  setState: z.record(z.string(), valuesByField.nullable()).optional().describe('Changes to the state, by Kind/name.'),
  oldObject: z
    .union([z.literal('unchanged'), kubeObject], { error: 'must be an object, or unchanged' })
    .optional()
    .describe('Makes the request an UPDATE.'),
})

const testCase = situation.extend({
  expect: z
    .array(z.union([z.string(), expectation], { error: "must be a rule's name, or a mapping with rule" }))
    .describe('Every finding, in any order.'),
  breaks: z
    .array(z.union([z.string(), breakage], { error: "must be a rule's name, or a mapping with rule" }))
    .optional()
    .describe('Every warning of what the request would break in the state. Not compared if absent.'),
  patched: valuesByField.optional().describe('Values that the object must hold afterwards, by field.'),
  skipped: z.array(z.string()).optional().describe('Rules that must end unknown.'),
})

export const testFormat = z.strictObject({
  apiVersion: z.literal(API_VERSION).optional(),
  kind: z.literal('Test').optional(),
  ...onFileOrCase,
  cases: z.array(testCase).min(1),
})

const libraryCase = situation.extend({
  expression: z.string().describe('As in the library itself, so it sees private names too.'),
  value: anyValue.describe('What it must give. null stands for an empty optional too, and unknown for unknown.'),
})

export const libraryTestFormat = testFormat.extend({ cases: z.array(libraryCase).min(1) })

export type Situation = z.infer<typeof situation>
export type LibraryCase = z.infer<typeof libraryCase>
export type TestFile = Omit<z.infer<typeof testFormat>, 'cases'>
export type TestCase = z.infer<typeof testCase>
export type Expectation = z.infer<typeof expectation> & Pick<z.infer<typeof breakage>, 'object'>
