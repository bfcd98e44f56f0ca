import { BUILTINS } from '#dist/policy/builtins/all.js'
import { table } from './markdown.js'

export function functions() {
  const rows = BUILTINS.map(({ usage, summary }) => [`\`${usage}\``, summary.replaceAll('|', '\\|')])
  return [
    '# Functions',
    `What Portcullis adds to [CEL](expressions.md) for policies and libraries. \`npm run generate\` writes this page from the
source. [Bundled modules](modules.md) has the functions that are written in CEL.`,
    table(['Call', 'Answer'], rows),
  ].join('\n\n')
}
