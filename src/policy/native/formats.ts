// The shapes that the API server accepts. As with kubectl's strict validation, an unknown field is an error.
import * as z from 'zod'

const text = z.string().regex(/\S/, 'is empty')
const texts = z.array(z.string()).min(1)

function hasDistinct<Key extends string>(key: Key): (items: readonly Record<Key, string>[]) => boolean {
  return (items) => new Set(items.map((item) => item[key])).size === items.length
}

const requirement = z
  .strictObject({
    key: text,
    operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
    values: z.array(z.string()).optional(),
  })
  .refine(
    ({ operator, values = [] }) => operator.endsWith('In') === values.length > 0,
    'must have values with In and NotIn, and none with Exists and DoesNotExist',
  )

const selector = z.strictObject({
  matchLabels: z.record(z.string(), z.string()).optional(),
  matchExpressions: z.array(requirement).optional(),
})

const resourceRule = z.strictObject({
  apiGroups: texts,
  apiVersions: texts,
  resources: texts,
  operations: z.array(z.enum(['CREATE', 'UPDATE', 'DELETE', 'CONNECT', '*'])).min(1),
  resourceNames: z.array(z.string()).optional(),
  scope: z.enum(['Cluster', 'Namespaced', '*']).optional(),
})

const matchResources = z.strictObject({
  resourceRules: z.array(resourceRule).optional(),
  excludeResourceRules: z.array(resourceRule).optional(),
  namespaceSelector: selector.optional(),
  objectSelector: selector.optional(),
  matchPolicy: z.enum(['Exact', 'Equivalent']).optional(),
})

const validation = z.strictObject({
  expression: text,
  message: z
    .string()
    .refine((message) => !message.trim().includes('\n'), 'must not have line breaks')
    .optional(),
  messageExpression: z.string().optional(),
  reason: z.enum(['Unauthorized', 'Forbidden', 'Invalid', 'RequestEntityTooLarge']).optional(),
})

function named(name: z.ZodString): z.ZodArray<z.ZodType<{ name: string; expression: string }>> {
  return z.array(z.strictObject({ name, expression: text })).refine(hasDistinct('name'), 'has one name twice')
}

const policySpec = z
  .strictObject({
    paramKind: z.strictObject({ apiVersion: text, kind: text }).optional(),
    matchConstraints: matchResources.extend({ resourceRules: z.array(resourceRule).min(1) }),
    matchConditions: named(text).optional(),
    variables: named(z.string().regex(/^[A-Za-z_]\w*$/, 'must be a CEL identifier')).optional(),
    validations: z.array(validation).optional(),
    auditAnnotations: z
      .array(z.strictObject({ key: text, valueExpression: text }))
      .refine(hasDistinct('key'), 'has one key twice')
      .optional(),
    failurePolicy: z.enum(['Fail', 'Ignore']).optional(),
  })
  .refine(
    ({ validations = [], auditAnnotations = [] }) => validations.length + auditAnnotations.length > 0,
    'needs validations or auditAnnotations',
  )

const paramRef = z
  .strictObject({
    name: z.string().optional(),
    namespace: z.string().optional(),
    selector: selector.optional(),
    parameterNotFoundAction: z.enum(['Allow', 'Deny']).optional(),
  })
  .refine(({ name = '', selector }) => (name === '') !== (selector === undefined), 'needs either a name or a selector')

const bindingSpec = z.strictObject({
  policyName: text,
  paramRef: paramRef.optional(),
  matchResources: matchResources.optional(),
  validationActions: z
    .array(z.enum(['Deny', 'Warn', 'Audit']))
    .min(1)
    .refine((actions) => !actions.includes('Deny') || !actions.includes('Warn'), 'must not have both Deny and Warn'),
})

const envelope = {
  apiVersion: z.enum(['v1', 'v1beta1', 'v1alpha1'].map((version) => `admissionregistration.k8s.io/${version}`)),
  kind: text,
  metadata: z.looseObject({ name: text }),
  status: z.unknown().optional(),
}

export const nativePolicyFormat = z.strictObject({ ...envelope, spec: policySpec })
export const bindingFormat = z.strictObject({ ...envelope, spec: bindingSpec })

export type PolicySpec = z.infer<typeof policySpec>
export type BindingSpec = z.infer<typeof bindingSpec>
export type MatchResources = z.infer<typeof matchResources>
export type NamedResourceRule = z.infer<typeof resourceRule>
export type Selector = z.infer<typeof selector>
export type ParamRef = z.infer<typeof paramRef>
