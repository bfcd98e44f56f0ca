import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { parse } from 'yaml'
import { CHART, render } from '../support/helm.js'
import { folderWith, pod, policy } from '../support/inline-policies.js'
import { locatePrograms } from '../support/programs.js'
import { reviewOf } from '../support/reviews.js'
import { startAudit, startServer } from '../support/server.js'

const { paths, skip } = locatePrograms(['helm', 'promtool'])
const readBeside = (path) => readFileSync(new URL(path, import.meta.url), 'utf8')
const alerts = ['alerts', 'audit-alerts']
  .flatMap((name) => parse(readFileSync(`${CHART}/files/${name}.yaml`, 'utf8')).groups)
  .flatMap(({ rules }) => rules)
const dashboard = JSON.parse(readFileSync(`${CHART}/files/dashboard.json`, 'utf8'))
const queries = dashboard.panels.flatMap(({ targets }) => targets.map(({ expr }) => expr))

function promtool(t, files, ...args) {
  const { status, stdout, stderr } = spawnSync(paths.promtool, args, { cwd: t.testdir(files), encoding: 'utf8' })
  t.equal(status, 0, `promtool ${args.join(' ')}`, { output: stdout + stderr })
}

t.test('the rendered alerts fire when they should, and only then', { skip }, async (t) => {
  const chart = await render({ metrics: { prometheusRule: { enabled: true }, serviceMonitor: { enabled: true } } })
  const cases = readBeside('fixtures/alert-cases.yaml')
  const files = { 'rules.yaml': JSON.stringify(chart.one('PrometheusRule').spec), 'cases.yaml': cases }
  promtool(t, files, 'check', 'rules', 'rules.yaml')
  promtool(t, files, 'test', 'rules', 'cases.yaml')
  for (const { alert } of alerts) t.match(cases, `alertname: ${alert}\n`, `${alert} has a case`)
})

t.test('without the ServiceMonitor, an audit counts as down only once it has been scraped', { skip }, async (t) => {
  const chart = await render({ metrics: { prometheusRule: { enabled: true } } })
  const { alert, labels, annotations } = alerts.find(({ alert }) => alert === 'PortcullisAuditDown')
  const after = (values, expected) => ({
    interval: '1m',
    input_series: [{ series: 'up{job="portcullis-audit"}', values }],
    alert_rule_test: [{ alertname: alert, eval_time: '1h', exp_alerts: expected }],
  })
  const tests = [after('_x60', []), after('1x10 stale', [{ exp_labels: labels, exp_annotations: annotations }])]
  const files = {
    'rules.yaml': JSON.stringify(chart.one('PrometheusRule').spec),
    'cases.yaml': JSON.stringify({ rule_files: ['rules.yaml'], tests }),
  }
  promtool(t, files, 'test', 'rules', 'cases.yaml')
})

t.test('the dashboard is carried whole, and its queries are valid', { skip }, async (t) => {
  const chart = await render({ metrics: { dashboard: { enabled: true } } })
  t.strictSame(JSON.parse(chart.one('ConfigMap').data['portcullis.json']), dashboard)
  const rules = queries.map((query, position) => ({
    record: `query${position}`,
    expr: query.replace(/\$__\w+/g, '5m'),
  }))
  promtool(
    t,
    { 'rules.yaml': JSON.stringify({ groups: [{ name: 'dashboard', rules }] }) },
    'check',
    'rules',
    'rules.yaml',
  )
})

t.test('the guide and the dashboard count every first finding', { skip }, async (t) => {
  // A sample an hour, asked after ten days. Each history is that of a pod and rule of its own.
  const histories = {
    quiet: ['0x240', 0],
    'long ago': ['0x10 3x230', 0],
    'after a scrape': ['0x200 1x40', 1],
    'before the first scrape': ['_x200 1x40', 1],
    'on a pod that is gone': ['_x100 2x20 stale', 2],
    'before a restart': ['_x100 1x20 0x120', 1],
    'after a restart': ['5x200 1x40', 1],
  }
  const [, guide] = /```promql\n([^]*?)```/.exec(readBeside('../../docs/guides/dry-run.md'))
  const counters = /portcullis_(findings|rule_errors|rule_skips)_total/
  const tests = [guide, ...queries.filter((query) => counters.test(query))].map((query) => {
    const [name] = counters.exec(query)
    const outcome = /outcome=~?"(\w+)/.exec(query)?.[1] ?? ''
    const expr = query.replace(/\$__\w+/g, '7d').replace(/\$\w+/g, '.*')
    return {
      interval: '1h',
      input_series: Object.entries(histories).map(([policy, [values]]) => ({
        series: `${name}{policy="${policy}", outcome="${outcome}"}`,
        values,
      })),
      promql_expr_test: [
        {
          expr: `round(${expr}) > 0`,
          eval_time: '10d',
          exp_samples: Object.entries(histories).flatMap(([policy, [, value]]) =>
            value === 0 ? [] : { labels: `{policy="${policy}"}`, value },
          ),
        },
      ],
    }
  })
  t.equal(tests.length, 6)
  promtool(t, { 'cases.yaml': JSON.stringify({ evaluation_interval: '1h', tests }) }, 'test', 'rules', 'cases.yaml')
})

t.test("a rule's series are there at 0 from its load, at the start or on a reload", async (t) => {
  const directory = folderWith({ 'a.yaml': policy('a', { kinds: ['Pod'] }, { action: 'deny' }) })
  const server = await startServer(t, { args: ['--no-bundled', '--policies', directory] })
  await server.review('/validate', reviewOf(pod()))
  const added = policy('b', { kinds: ['Pod'] }, { action: 'mutate', field: 'podSpec.hostname', value: 'b' })
  writeFileSync(`${directory}/b.json`, JSON.stringify(added))
  await server.waitForLog(({ policies }) => policies === 2)
  const series = (await server.get('/metrics')).body.match(/(?<=^portcullis_)\w+\{policy=.*/gm)
  t.strictSame(series.map((line) => line.replace(/_total|\w+=|"|,rule="r0"/g, '')).sort(), [
    'findings{a,denied} 1',
    'findings{a,warned} 0',
    'findings{a,would_deny} 0',
    'findings{b,patched} 0',
    'findings{b,warned} 0',
    'findings{b,would_patch} 0',
    'rule_errors{a} 0',
    'rule_errors{b} 0',
    'rule_skips{a} 0',
    'rule_skips{b} 0',
  ])
})

t.test('the ServiceMonitor finds the metrics port', { skip }, async (t) => {
  const chart = await render({ metrics: { serviceMonitor: { enabled: true } } })
  const { selector, endpoints } = chart.one('ServiceMonitor').spec
  t.match(chart.one('Service').metadata.labels, selector.matchLabels)
  t.equal(chart.one('Service').spec.ports.find(({ name }) => name === endpoints[0].port).targetPort, 'metrics')
})

t.test('alerts and dashboard name only metrics that the server or the audit has', async (t) => {
  const daemons = [await startServer(t), await startAudit(t, ['--state', folderWith({ 'pod.yaml': pod() })])]
  const [ofServer, ofAudit] = await Promise.all(daemons.map(async (daemon) => (await daemon.get('/metrics')).body))
  const body = ofServer + ofAudit
  const used = [...alerts.map(({ expr }) => expr), ...queries].join().match(/\b(portcullis|process)_\w+/g)
  for (const name of new Set(used)) t.match(body, `# TYPE ${name.replace(/_bucket$/, '')} `, name)

  const listingJobs = (name) =>
    /portcullis_\w+/.exec(dashboard.templating.list.find((one) => one.name === name).query)[0]
  const jobsOf = (metrics) => ['job', 'audit_job'].filter((name) => metrics.includes(`\n${listingJobs(name)} `))
  t.strictSame([ofServer, ofAudit].map(jobsOf), [['job'], ['audit_job']], 'and neither is taken for the other')
})

t.test('the runbook covers every alert', async (t) => {
  for (const { alert } of alerts) t.match(readBeside('../../docs/guides/runbook.md'), `### ${alert}\n`)
})
