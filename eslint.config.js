import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

// A folder of src/ imports only from the folders before it.
const layers = [
  'cel',
  'kube',
  'routing',
  'manifests',
  'policy',
  'engine',
  'api',
  'cluster',
  'audit',
  'chart',
  'certificates',
  'testing',
  'report',
  'webhook',
  'cli',
]

// The client and the view serve any reader of a cluster, so they know nothing of what judges it.
const alsoBarred = { api: ['policy', 'engine'], cluster: ['policy', 'engine'] }

const layerRules = layers.slice(0, -1).map((layer, position) => {
  const barred = [...(alsoBarred[layer] ?? []), ...layers.slice(position + 1)]
  const message = `src/${layer} may not import from ${barred.join(', ')}.`
  const pattern = { regex: `^(\\.\\./)+(${barred.join('|')})/`, message }
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns: [pattern] }] } }
})

export default defineConfig(
  { ignores: ['dist', '.tap', '.tools'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  layerRules,
)
