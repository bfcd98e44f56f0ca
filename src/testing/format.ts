import { z } from 'zod'
import type { JsonObject } from '../kube/object.js'
import { anyValue, API_VERSION } from '../policy/source/formats.js'

const kubeObject = z.looseObject({ apiVersion: z.string(), kind: z.string() }) as unknown as z.ZodType<JsonObject>
const valuesByField = z.record(z.string(), anyValue)

const onFileOrCase = {
  object: kubeObject.optional().describe('The object to judge.'),
  user: z
    .union([z.string(), z.strictObject({ username: z.string(), groups: z.array(z.string()).optional() })])
    .optional(),
  state: z.array(kubeObject).optional().describe('The objects of the cluster.'),
  stateFiles: z.array(z.string()).optional().describe('Files of such objects, relative to this one.'),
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

const testCase = z.strictObject({
  name: z.string().min(1),
  ...onFileOrCase,
  set: valuesByField.optional().describe('Changes to the object, by field. null removes one.'),
  setState: z.record(z.string(), valuesByField.nullable()).optional().describe('Changes to the state, by Kind/name.'),
  oldObject: z
    .union([z.literal('unchanged'), kubeObject], { error: 'must be an object, or unchanged' })
    .optional()
    .describe('Makes the request an UPDATE.'),
  expect: z
    .array(z.union([z.string(), expectation], { error: "must be a rule's name, or a mapping with rule" }))
    .describe('Every finding, in any order.'),
  patched: valuesByField.optional().describe('Values that the object must hold afterwards, by field.'),
  skipped: z.array(z.string()).optional().describe('Rules that must end unknown.'),
})

export const testFormat = z.strictObject({
  apiVersion: z.literal(API_VERSION).optional(),
  kind: z.literal('Test').optional(),
  ...onFileOrCase,
  cases: z.array(testCase).min(1),
})

export type TestFile = z.infer<typeof testFormat>
export type TestCase = z.infer<typeof testCase>
export type Expectation = z.infer<typeof expectation>
