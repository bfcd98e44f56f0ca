// What the build prepares for a quick start must change nothing but the time. A copy of the package is edited here.
import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import t from 'tap'
import { loadPolicySet } from '#dist/policy/load.js'

const root = fileURLToPath(new URL('../..', import.meta.url))
const copy = t.testdir()
for (const part of ['package.json', 'dist', 'policies']) cpSync(join(root, part), join(copy, part), { recursive: true })
symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'))
const { bundledCheck } = await import(pathToFileURL(join(copy, 'dist/cli/check-bundle.js')).href)

function check(...args) {
  const command = [join(copy, 'dist/cli/main.js'), 'check', join(root, 'examples/manifests'), ...args]
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' })
  return { status, stdout, stderr }
}

function whileEdited(t, file, from, to) {
  const path = join(copy, file)
  const original = readFileSync(path, 'utf8')
  t.match(original, from)
  writeFileSync(path, original.replace(from, to))
  t.teardown(() => writeFileSync(path, original))
}

t.test('newer code wins over the bundle', async (t) => {
  t.ok(bundledCheck())
  whileEdited(t, 'dist/report/wording.js', 'You would see', 'One would see')
  t.match(check().stdout, 'One would see')
})

t.test('an edited bundled policy is read again', async (t) => {
  whileEdited(t, 'policies/pods/host-network-dns.yaml', 'silently falls back', 'quietly falls back')
  t.match(check().stdout, 'quietly falls back')
})

t.test('and its types are checked again', async (t) => {
  whileEdited(t, 'policies/pods/host-network-dns.yaml', 'podSpec.?dnsPolicy', 'podSpec.?dnsPolcy')
  t.match(check(), { status: 2, stderr: /host-network-dns.yaml:\d+:\d+: PodSpec has no field "dnsPolcy"/ })
})

t.test('without what the build prepared, the report is the same', async (t) => {
  const prepared = check('-o', 'json')
  t.equal(prepared.status, 1)
  for (const path of ['dist/bundle', 'dist/policy/source/checked-files.json']) {
    t.ok(existsSync(join(copy, path)), path)
    rmSync(join(copy, path), { recursive: true })
  }
  t.same(check('-o', 'json'), prepared)
})

t.test('bundled rules are compiled on demand, and their indexes are known before that', async (t) => {
  const set = loadPolicySet({ directories: [], bundled: true })
  const slotsBefore = set.slots.count
  t.same(
    set.needs.indexes.filter((index) => !set.possibleIndexes.includes(index)),
    [],
  )
  t.ok(set.slots.count > slotsBefore)
})
