import { readFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { readPolicyFiles } from '#dist/policy/load.js'
import { qualifierOf } from '#dist/policy/source/module-names.js'
import { cell, table } from './markdown.js'

const SUBJECTS = {
  kube: 'Kubernetes',
  ingress: 'Ingress',
  nginx: 'ingress-nginx',
  gateway: 'Gateway API',
  traefik: 'Traefik',
  migration: 'Leaving ingress-nginx',
  'cert-manager': 'cert-manager',
}

function bundledLibrary() {
  const { library } = readPolicyFiles({ directories: [], bundled: true }).libraries()
  return { modules: [...library.modules.values()].flat(), definitions: [...library.declared.values()] }
}

export function modulesPage() {
  const { modules, definitions } = bundledLibrary()
  const folderOf = ({ site }) => basename(dirname(site.position.file))
  const byName = modules.toSorted((a, b) => (a.content.metadata.name < b.content.metadata.name ? -1 : 1))
  return [
    '# Bundled modules',
    `What a policy can [import](libraries.md) from \`policies/lib\`. The [config](config.md#tables) can add to
every table. One marked "config only" is not exported, so a policy cannot read it directly. \`npm run generate\` writes
this page from the comment above each export and table.`,
    ...[...new Set([...Object.keys(SUBJECTS), ...modules.map(folderOf)])].flatMap((folder) => [
      `## ${SUBJECTS[folder] ?? folder}`,
      ...byName
        .filter((module) => folderOf(module) === folder)
        .flatMap((module) => section(module, folder, definitions)),
    ]),
  ].join('\n\n')
}

function section(module, folder, definitions) {
  const { metadata, spec } = module.content
  const shown = definitions.filter(
    ({ file, name, section }) =>
      file === module && section !== 'checks' && (spec.exports.includes(name) || section === 'data'),
  )
  const rows = shown.map((definition) => [
    usageOf(definition, qualifierOf(metadata.name), spec.exports),
    cell(commentAbove(definition)),
  ])
  return [
    `### ${metadata.name}`,
    `${cell(spec.summary)} [Source](../../policies/lib/${folder}/${metadata.name}.yaml).`,
    table(['Name', 'Gives'], rows),
  ]
}

function usageOf({ section, name, spec }, qualifier, exports) {
  if (section === 'data') return `table \`${qualifier}.${name}\`${exports.includes(name) ? '' : ' (config only)'}`
  if (section === 'indexes') return `index \`'${qualifier}.${name}'\``
  return `\`${qualifier}.${name}${section === 'functions' ? `(${(spec.args ?? []).join(', ')})` : ''}\``
}

function commentAbove({ name, site }) {
  const { file, line } = site.position
  const above = readFileSync(file, 'utf8')
    .split('\n')
    .slice(0, line - 1)
  const comment = above
    .slice(above.findLastIndex((text) => !/^ *#/.test(text)) + 1)
    .map((text) => text.replace(/^ *# ?/, ''))
    .filter((text) => text !== 'prettier-ignore')
  if (comment.length === 0) throw new Error(`${file}:${line}: ${name} needs a comment above it.`)
  // A table's comment may go on to list the fields of an entry, one a line.
  return comment.map((text) => text.replace(/^ *([\w, ]+?) {2,}(.*?)\.?$/, '$1: $2.')).join(' ')
}
