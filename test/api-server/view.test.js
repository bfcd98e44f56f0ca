// The live view against a real API server, with the waits shortened.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Unknown } from '#dist/cel/values.js'
import { ApiClient } from '#dist/api/api-client.js'
import { readKubeconfig } from '#dist/api/kubeconfig.js'
import { LiveCluster } from '#dist/cluster/live-cluster.js'
import { TIMING } from '#dist/cluster/watch-timing.js'
import { defineKind } from '#dist/kube/kinds.js'
import { CONFIG_MAP, configMap, labelIndex, needsOf, recordingLog, SECRET, SERVICE } from '../support/cluster-needs.js'
import { skipWithoutControlPlane as skip, startControlPlane } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import { startFaultProxy } from '../support/fault-proxy.js'
import { customResourceDefinition, readAccess } from '../support/cluster-objects.js'
import { KUBERNETES_MINOR } from '../support/programs.js'

const QUICK = { ...TIMING, firstRetryMs: 50, lastRetryMs: 400, trialMs: 200, absentPollMs: 300, graceMs: 600 }
const NEVER = 3_600_000
const byTeam = labelIndex('team', [CONFIG_MAP])
const WIDGET = defineKind({
  group: 'example.com',
  version: 'v1',
  kind: 'Widget',
  plural: 'widgets',
  namespaced: true,
  custom: true,
})

t.setTimeout(300_000)

t.test('the live view', { skip }, async (t) => {
  // Without a watch cache, a compaction of etcd shows at once.
  const plane = await startControlPlane(t, { apiServerArgs: ['--watch-cache-sizes=configmaps#0'] })

  async function follow(t, { needs = needsOf([CONFIG_MAP], [byTeam]), timing, user, ...options } = {}) {
    const proxy = await startFaultProxy(t, plane.port)
    const files = [plane.writeKubeconfig({ server: proxy.url, user })]
    const client = await ApiClient.open(() => readKubeconfig({ files }))
    const listCalls = t.capture(client, 'callForBytes', client.callForBytes)
    const log = recordingLog()
    const cluster = new LiveCluster(client, needs, { log, timing: { ...QUICK, ...timing }, ...options })
    t.teardown(() => cluster.stop())
    await cluster.synced
    const pagesRead = () => listCalls().filter(({ args }) => args[1].includes('limit=')).length
    return { cluster, view: cluster.view, proxy, log, pagesRead }
  }

  const members = (view, team) => view.find(byTeam, team).map(({ value }) => value)
  const sees = (view, team, names) =>
    eventually(`team ${team} is ${names}`, () => members(view, team).join() === names.join())
  const turnsUnknown = (view, kind = CONFIG_MAP) =>
    eventually(`${kind.kind} is unknown`, () => view.list(kind) instanceof Unknown && view.list(kind))
  const enlist = (team, name) => plane.apply(configMap('default', `${team}-${name}`, { team }))
  const dismiss = (team, name) => plane.delete(configMap('default', `${team}-${name}`))

  await t.test('lists in pages, then follows every change', async (t) => {
    const names = Array.from({ length: 45 }, (_, index) => `${index}`.padStart(2, '0'))
    await Promise.all(names.map((name) => enlist('many', name)))
    const { view, cluster, pagesRead } = await follow(t)
    t.strictSame(
      members(view, 'many'),
      names.map((name) => `many-${name}`),
    )
    t.ok(pagesRead() > 1)
    t.match(view.version(), RegExp(`^1\\.${KUBERNETES_MINOR}\\.\\d+$`))
    t.match(cluster.status(), [{ kind: 'ConfigMap', synced: true, objects: Number }])
    const listed = view.get(CONFIG_MAP, 'default', 'many-00')
    t.has(listed, { apiVersion: 'v1', kind: 'ConfigMap' })
    t.equal(listed.metadata.managedFields, undefined)

    // Large enough for a character to fall across two chunks.
    const text = 'é€😀'.repeat(100_000)
    await plane.apply({ ...configMap('default', 'many-00', { team: 'moved' }), data: { text } })
    await sees(view, 'moved', ['many-00'])
    t.ok(view.get(CONFIG_MAP, 'default', 'many-00').data.text === text)
    await dismiss('many', '00')
    await sees(view, 'moved', [])
  })

  await t.test('takes up after a reset without listing again or turning unknown', async (t) => {
    const { view, proxy, log, pagesRead } = await follow(t, { timing: { graceMs: NEVER } })
    pagesRead()
    proxy.cut()
    await enlist('reset', 'a')
    proxy.mend()
    await sees(view, 'reset', ['reset-a'])
    t.equal(pagesRead(), 0)
    t.strictSame(
      log.lines.filter(({ level }) => level !== 'info'),
      [],
    )
  })

  for (const fault of ['cut', 'silence']) {
    await t.test(`turns unknown rather than stale after a ${fault}, and recovers`, async (t) => {
      await enlist(fault, 'old')
      const { view, cluster, proxy, log } = await follow(t, { timing: { heartbeatMs: 1000 } })
      await sees(view, fault, [`${fault}-old`])
      proxy[fault]()
      await dismiss(fault, 'old')
      await enlist(fault, 'new')
      await turnsUnknown(view)
      t.type(view.get(CONFIG_MAP, 'default', `${fault}-old`), Unknown)
      t.strictSame(view.seen(byTeam, fault), [])
      t.strictSame(cluster.status(), [{ kind: 'ConfigMap', synced: false, objects: 0 }])
      t.has(log.lines.at(-1), { level: 'warn', kind: 'ConfigMap' })
      proxy.mend()
      await sees(view, fault, [`${fault}-new`])
    })
  }

  await t.test('replaces connections that died without a word', async (t) => {
    const { view, proxy } = await follow(t, { timing: { heartbeatMs: 1000, watchMs: NEVER } })
    proxy.freeze()
    await enlist('frozen', 'a')
    await t.resolves(sees(view, 'frozen', ['frozen-a']))
  })

  await t.test('lists again when the history is compacted', async (t) => {
    await enlist('compact', 'old')
    const { view, proxy, log, pagesRead } = await follow(t, { timing: { graceMs: NEVER } })
    pagesRead()
    proxy.cut()
    await dismiss('compact', 'old')
    await enlist('compact', 'new')
    const { body } = await plane.create(configMap('default', 'compact-last'))
    const compaction = await fetch(`${plane.etcdUrl}/v3/kv/compaction`, {
      method: 'POST',
      body: JSON.stringify({ revision: body.metadata.resourceVersion, physical: true }),
    })
    t.ok(compaction.ok)
    proxy.mend()
    await sees(view, 'compact', ['compact-new'])
    t.ok(pagesRead() > 0)
    t.strictSame(
      log.lines.filter(({ level }) => level !== 'info'),
      [],
      'it answers throughout',
    )
  })

  await t.test('names a kind that it may not read, and follows the permission', async (t) => {
    const needs = needsOf([CONFIG_MAP, SERVICE])
    const user = { token: await plane.serviceAccountToken('default', 'reader') }
    await plane.apply(...readAccess('reader', ['configmaps']))
    const { view, log } = await follow(t, { needs, user, timing: { watchMs: 1000 } })
    t.match(
      log.lines.findLast(({ kind }) => kind === 'Service'),
      { level: 'warn', reason: /^not allowed to read services/ },
    )

    await plane.apply(...readAccess('reader', ['services']))
    t.match((await turnsUnknown(view)).message, /not allowed to read configmaps/)
    await eventually('Services are known', () => view.get(SERVICE, 'default', 'kubernetes').spec)
  })

  await t.test('uses a token file as it is now', async (t) => {
    const tokenFile = join(t.testdir(), 'token')
    writeFileSync(tokenFile, 'expired')
    const { view } = await follow(t, { user: { tokenFile } })
    // The heartbeat's refusal may renew the credentials first, which cuts the first listing short.
    const isRefused = () => /does not accept the credentials/.test(view.list(CONFIG_MAP).message)
    await t.resolves(eventually('the token is refused', isRefused))
    writeFileSync(tokenFile, `${plane.token}\n`)
    await sees(view, 'nobody', [])
  })

  await t.test('a custom kind is empty until it is installed, and after it is removed', async (t) => {
    const needs = needsOf([WIDGET])
    const { view, log } = await follow(t, { needs })
    t.strictSame(view.list(WIDGET), [])
    const stranger = await follow(t, { needs, user: { token: await plane.serviceAccountToken('default', 'stranger') } })
    t.strictSame(stranger.view.list(WIDGET), [], 'also for one who could not list it')

    await plane.apply(customResourceDefinition(WIDGET))
    const widget = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'w' } }
    await eventually('Widgets are served', async () => (await plane.create(widget)).ok)
    await eventually('the Widget is seen', () => view.list(WIDGET).length === 1)
    await turnsUnknown(stranger.view, WIDGET)

    await plane.delete(customResourceDefinition(WIDGET))
    await eventually('Widgets are gone', () => log.lines.at(-1).message === 'a kind is not installed')
    t.strictSame(view.list(WIDGET), [])

    await plane.apply(customResourceDefinition({ ...WIDGET, version: 'v2' }))
    await eventually('another version is not taken for none', () =>
      /not served in version v1/.test(view.list(WIDGET).message),
    )
  })

  await t.test('keeps no value of a Secret, and lists none if told so', async (t) => {
    await plane.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' }, stringData: { auth: 'hunter2' } })
    const needs = needsOf([SECRET])
    t.strictSame((await follow(t, { needs })).view.get(SECRET, 'default', 's').data, { auth: '' })
    const { view, log, pagesRead } = await follow(t, { needs, withoutSecrets: true })
    t.type(view.get(SECRET, 'default', 's'), Unknown)
    t.strictSame([pagesRead(), log.lines], [0, []])
  })

  await t.test('hands over to new needs without a blind moment', async (t) => {
    await enlist('reload', 'a')
    const { cluster, view: old } = await follow(t, { needs: needsOf([CONFIG_MAP]), timing: { graceMs: NEVER } })
    const handover = cluster.reconfigure({ needs: needsOf([SERVICE], [byTeam]) })
    t.equal(cluster.view, old)
    const view = await handover
    t.strictSame(members(view, 'reload'), ['reload-a'])
    t.ok(view.get(SERVICE, 'default', 'kubernetes').spec)
    t.ok(old.get(CONFIG_MAP, 'default', 'reload-a').metadata)
    await enlist('reload', 'b')
    await sees(view, 'reload', ['reload-a', 'reload-b'])
    t.equal(old.get(CONFIG_MAP, 'default', 'reload-b'), undefined, 'the old watches have ended')
  })

  await t.test('outlives the API server', async (t) => {
    const { view } = await follow(t, { needs: needsOf([CONFIG_MAP, SERVICE], [byTeam]) })
    await plane.stopApiServer()
    await turnsUnknown(view)
    await turnsUnknown(view, SERVICE)
    await plane.startApiServer()
    await enlist('restart', 'a')
    await sees(view, 'restart', ['restart-a'])
    await t.resolves(eventually('Services are known', () => view.get(SERVICE, 'default', 'kubernetes').spec))
  })
})
