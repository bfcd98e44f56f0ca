/* global document, DOMParser */
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import t from 'tap'
import { renderHtml } from '#dist/report/html.js'
import { renderJUnit } from '#dist/report/junit.js'
import { REPORT } from './sample-report.js'

const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name)))
  .find((path) => existsSync(path))
const skip = executablePath === undefined && 'needs chromium on PATH'
if (skip && process.env.CI === 'true') throw new Error(`CI may not skip tests, and this one ${skip}`)

const browser = skip ? undefined : await chromium.launch({ executablePath })
t.teardown(() => browser?.close())

async function open(t, report) {
  const directory = t.testdir({ 'report.html': renderHtml(report, { version: '1.2.3' }) })
  const page = await browser.newPage()
  const events = []
  page.on('pageerror', (error) => events.push(error.message))
  page.on('console', (message) => events.push(message.text()))
  page.on('request', (request) => request.isNavigationRequest() || events.push(request.url()))
  await page.goto(pathToFileURL(join(directory, 'report.html')).href)
  return { page, events }
}

t.test('the page filters by namespace, policy, outcome and text', { skip }, async (t) => {
  const { page, events } = await open(t, REPORT)
  const shown = () => page.locator('article:visible .badge').allTextContents()
  t.strictSame(await shown(), ['denied', 'warned', 'patched', 'noted'])
  await page.getByLabel('Namespace').selectOption('shop')
  t.strictSame(await shown(), ['denied', 'warned'])
  await page.getByLabel('Policy').selectOption('tls')
  t.strictSame(await shown(), ['warned'])
  t.equal(await page.locator('output').textContent(), '1 of 4 shown')
  await page.getByLabel('Outcome').selectOption('noted')
  t.ok(await page.getByText('No finding matches').isVisible())
  for (const label of ['Namespace', 'Policy', 'Outcome']) await page.getByLabel(label).selectOption('')
  await page.getByLabel('Search').fill('CHECKOUT web')
  await page.getByLabel('Search').press('Enter')
  t.strictSame(await shown(), ['denied'])
  t.ok(await page.getByText('Could not read Secret; Pod, Service outside namespace shop: forbidden').isVisible())
  t.strictSame(events, [], 'no error, and no request')
})

t.test('and by the labels of owners', { skip }, async (t) => {
  const owned = (finding) => ({ ...finding, labels: finding.outcome === 'warned' ? { team: 'sales' } : {} })
  const objects = REPORT.objects.map((object) => ({ ...object, findings: object.findings.map(owned) }))
  const { page } = await open(t, { ...REPORT, objects, ownerLabels: ['team'] })
  await page.getByLabel('team').selectOption('sales')
  t.strictSame(await page.locator('article:visible .badge').allTextContents(), ['warned'])
})

t.test("objects' text stays text", { skip }, async (t) => {
  const { page } = await open(t, REPORT)
  t.strictSame([await page.locator('img').count(), await page.locator('script').count()], [0, 1])
  await page.getByLabel('Namespace').selectOption({ index: 1 })
  t.match(
    await page.locator('article:visible p').textContent(),
    `</script><img src=x onerror="document.title='run'">]]>&amp;`,
  )
  await page.setViewportSize({ width: 360, height: 640 })
  t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, 'and wraps on a phone')
})

t.test('a clean report says so', { skip }, async (t) => {
  const { page, events } = await open(t, { command: 'scan', target: 'staging', policies: [], objects: [] })
  t.ok(await page.getByText('No findings.', { exact: true }).isVisible())
  t.strictSame(events, [])
})

t.test("JUnit is well-formed to the browser's XML parser, and its counts add up", { skip }, async (t) => {
  const page = await browser.newPage()
  const read = (failOn) =>
    page.evaluate(
      (xml) => {
        const root = new DOMParser().parseFromString(xml, 'text/xml').documentElement
        const elements = ['parsererror', 'testcase', 'failure', 'error', 'skipped']
        return {
          found: elements.map((name) => root.querySelectorAll(name).length),
          stated: ['tests', 'failures', 'errors'].map((name) => Number(root.getAttribute(name))),
        }
      },
      renderJUnit(REPORT, { failOn }),
    )
  t.strictSame(await read('deny'), { found: [0, 9, 1, 2, 3], stated: [9, 1, 2] })
  t.strictSame(await read('note'), { found: [0, 9, 3, 2, 3], stated: [9, 3, 2] })
})
