// A circle of imports, even of types alone, means that no file in it can be understood before the others.
import { readdirSync, readFileSync } from 'node:fs'
import { posix, sep } from 'node:path'
import t from 'tap'
import typescript from 'typescript'

const SOURCE = new URL('../../src/', import.meta.url)

/** Each import within src/, as `[from, to]`. */
function readImports() {
  const files = readdirSync(SOURCE, { recursive: true }).map((file) => file.replaceAll(sep, '/'))
  return files
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) =>
      typescript
        .preProcessFile(readFileSync(new URL(file, SOURCE), 'utf8'))
        .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
        .map(({ fileName }) => [file, posix.join(posix.dirname(file), fileName).replace(/\.js$/, '.ts')]),
    )
}

/** One circle for each import that closes one. */
function circlesIn(imports) {
  const circles = new Set()
  const finished = new Set()
  const follow = (node, trail) => {
    if (trail.includes(node)) circles.add([...trail.slice(trail.indexOf(node)), node].join(' -> '))
    if (trail.includes(node) || finished.has(node)) return
    for (const [from, to] of imports) if (from === node) follow(to, [...trail, node])
    finished.add(node)
  }
  for (const [from] of imports) follow(from, [])
  return [...circles]
}

/** A file that lies directly in src/policy counts as a part of its own. */
function betweenPartsOfPolicy(imports) {
  return imports
    .filter((files) => files.every((file) => file.startsWith('policy/')))
    .map((files) => files.map((file) => file.split('/')[1]))
    .filter(([from, to]) => from !== to)
}

const imports = readImports()

t.test('the search finds a circle, and takes no diamond for one', async (t) => {
  const diamond = ['ab', 'ac', 'bd', 'cd'].map((pair) => [...pair])
  t.strictSame(circlesIn(diamond), [])
  t.strictSame(circlesIn([...diamond, ['d', 'b']]), ['b -> d -> b'])
  const reaches = (from, to) => imports.some((pair) => pair[0] === from && pair[1] === to)
  t.ok(reaches('kube/cluster-view.ts', 'kube/kinds.ts'), 'an import of types counts')
  t.ok(reaches('cli/cluster-options.ts', 'cluster/live-cluster.ts'), 'a late import counts')
})

t.test('the files of src/ import each other in no circle', async (t) => {
  t.strictSame(circlesIn(imports), [])
})

t.test('the folders of src/policy import each other in no circle', async (t) => {
  t.strictSame(circlesIn(betweenPartsOfPolicy(imports)), [])
})
