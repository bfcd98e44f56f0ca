import * as z from 'zod'
import type { Json } from '../../kube/object.js'

export const API_VERSION = 'portcullis/v1'

export const anyValue = z.unknown() as z.ZodType<Json>
export const kindNames = z.array(z.string()).min(1)

const name = z
  .string()
  .max(63)
  .regex(/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/, 'must be lower-case letters, digits, dashes and dots')
const identifier = z.string().regex(/^[A-Za-z_][A-Za-z0-9_]*$/, 'must be letters, digits and underscores')
const expression = z.union([z.string(), z.boolean(), z.number()], {
  error: 'must be a CEL expression; quote it if it starts with [ or {',
})
const bindings = z.record(identifier, expression)
const expressionOrRecord = z.union([expression, z.record(z.string(), expression)], {
  error: 'must be a CEL expression, or a mapping of names to expressions',
})

const imports = z
  .array(z.string())
  .optional()
  .describe('The modules whose exports this file uses, as in ingress.paths(object).')

const metadata = z.strictObject({
  name,
  labels: z.record(z.string(), z.string()).optional(),
  annotations: z.record(z.string(), z.string()).optional(),
})

const onPolicyOrRule = {
  kinds: kindNames.optional().describe('Kinds to judge. Workload is Pod and every kind that makes Pods.'),
  operations: z
    .array(z.enum(['CREATE', 'UPDATE', 'DELETE']))
    .min(1)
    .optional()
    .describe('CREATE and UPDATE if absent. On DELETE, object is the object being deleted.'),
  for: bindings.optional().describe('Loops, by variable name: one finding per element.'),
  let: bindings.optional().describe('Named steps, evaluated when first used.'),
  when: expression.optional().describe('The condition for a finding, in CEL.'),
  symptom: z.string().optional().describe('What one would see without Portcullis.'),
  doubt: z
    .string()
    .optional()
    .describe('Why the rule may be wrong here. Unless empty, a denial or patch is a warning.'),
  existing: z.enum(['spare', 'judge']).optional().describe('For a fault that the old object has too.'),
  consequence: z.string().optional().describe('Completes "Deployment shop/web ..." at the head of a denial.'),
  onError: z.enum(['warn', 'deny']).optional().describe('What happens to the request when the rule fails to run.'),
  controllerMade: z.enum(['spare', 'judge']).optional().describe("For what Kubernetes' controllers make or clean up."),
}

const ruleNames = z.array(z.string().regex(/^[a-z0-9.-]+\/[a-z0-9.-]+$/, 'must be POLICY/RULE'))

const rule = z.strictObject({
  name,
  action: z.enum(['deny', 'warn', 'note', 'mutate']),
  ...onPolicyOrRule,
  field: z.string().optional().describe('Where the fault is, such as podSpec.dnsPolicy.'),
  value: anyValue.optional().describe('What belongs in the field.'),
  append: anyValue.optional().describe('An element that belongs in the list at the field.'),
  message: z.string().min(1).describe('What is wrong, and why. ${expression} is replaced.'),
  fix: z.string().optional().describe('What to do about it.'),
  mirroredBy: ruleNames
    .optional()
    .describe('Rules that tell of the same fault at a neighbour, so that it is said once.'),
  replaces: ruleNames.optional().describe('Retired rules that told of this fault at the change that causes it.'),
})

export const policyFormat = z.strictObject({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal('Policy'),
  metadata,
  spec: z.strictObject({
    summary: z.string().optional().describe('One sentence, for explain and the catalogue.'),
    description: z.string().optional(),
    imports,
    params: z.record(identifier, anyValue).optional().describe('Defaults of settings that the config may change.'),
    ...onPolicyOrRule,
    rules: z.array(rule).min(1),
  }),
})

const libraryFunction = z.strictObject({
  args: z.array(identifier).optional(),
  let: bindings.optional(),
  return: expressionOrRecord,
})

const customKind = z.strictObject({
  group: z.string().min(1),
  version: z.string().min(1).optional().describe('v1 if absent.'),
  versions: z.array(z.string().min(1)).min(1).optional().describe('In place of version: several, the preferred first.'),
  plural: z.string().min(1),
  scope: z.enum(['Namespaced', 'Cluster']),
})

const index = z.strictObject({
  kinds: kindNames,
  let: bindings.optional(),
  when: expression.optional().describe('Objects for which this is false are left out.'),
  keys: expression.optional().describe('A string or a list of them, under which the object is found.'),
  value: expressionOrRecord.describe('What is kept of the object.'),
})

export const libraryFormat = z.strictObject({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal('Library'),
  metadata,
  spec: z.strictObject({
    summary: z.string().optional(),
    description: z.string().optional(),
    imports,
    deprecated: z.boolean().optional().describe('Its flat names are compiled only when used, and then draw a notice.'),
    exports: z.array(identifier).optional().describe('Makes this a module: what other files may import from it.'),
    data: z.record(identifier, anyValue).optional().describe('Tables in plain YAML, each a variable.'),
    checks: bindings.optional().describe("By table: what is wrong with an entry's key and value, or ''."),
    let: bindings.optional().describe('Variables about the request, shared by all policies.'),
    functions: z.record(identifier, libraryFunction).optional(),
    kinds: z.record(identifier, customKind).optional().describe('Custom kinds, by their name.'),
    indexes: z
      .record(z.string(), z.union([index, z.string()], { error: 'must be an index, or the name of an imported one' }))
      .optional()
      .describe('What cluster.find looks up.'),
  }),
})

const mode = z.enum(['enforce', 'dry-run'])
const patterns = z.array(z.string().min(1)).min(1)
const namespacePattern = z
  .string()
  .regex(/^[a-z0-9*-]+$/, 'must be one namespace: lower-case letters, digits, dashes and *')
const ruleSettings = { enabled: z.boolean().optional(), action: z.enum(['deny', 'warn', 'note']).optional() }

const policySettings = z.strictObject({
  ...ruleSettings,
  mode: mode.optional(),
  params: z.record(z.string(), anyValue).optional(),
  rules: z.record(z.string(), z.strictObject(ruleSettings)).optional(),
})

const exemption = z.strictObject({
  reason: z.string().trim().min(1),
  policies: patterns.optional().describe('Names, or policy/rule. All policies if absent.'),
  namespaces: z.array(namespacePattern).min(1).optional(),
  kinds: kindNames.optional(),
  names: patterns.optional(),
  users: patterns.optional(),
  groups: patterns.optional(),
  expires: z
    .union([z.iso.date(), z.iso.datetime({ offset: true })], {
      error: 'must be a date such as 2030-06-30, or a time such as 2030-06-30T12:00:00Z',
    })
    .optional(),
})

export const configFormat = z.strictObject({
  apiVersion: z.literal(API_VERSION).optional(),
  kind: z.literal('Config').optional(),
  mode: mode.optional().describe('For policies that have none of their own.'),
  dryRunNamespaces: z.array(namespacePattern).nullish(),
  policies: z.record(z.string(), policySettings).nullish(),
  tables: z.record(z.string(), anyValue).nullish().describe("Additions to libraries' data, by the table's name."),
  exemptions: z.array(exemption).nullish(),
})

export type PolicyFile = z.infer<typeof policyFormat>
export type RuleSpec = z.infer<typeof rule>
export type LibraryFile = z.infer<typeof libraryFormat>
export type FunctionSpec = z.infer<typeof libraryFunction>
export type IndexSpec = z.infer<typeof index>
export type ConfigFile = z.infer<typeof configFormat>
export type PolicySettings = z.infer<typeof policySettings>
export type ExemptionSpec = z.infer<typeof exemption>
