import { idOf, nameOf, namespaceOf } from '../kube/object.js'
import { LOST_BY_ALL, UNREAD_TITLE, type Reliance, type Stock } from '../routing/compare/carry-over.js'
import { painter } from './paint.js'
import { printable } from './printable.js'

const ingressCount = (count: number): string => `${count} ${count === 1 ? 'Ingress' : 'Ingresses'}`

export function stockText(
  { entry, topics, controller, ingresses }: Stock,
  { colour }: { readonly colour: boolean },
): string {
  const paint = painter(colour)
  const lineOf = ({ topic, causes }: Reliance): string => `    ${topic}: ${causes.join(', ')}`
  const needy = ingresses.filter(({ reliances }) => reliances.length > 0)
  const plain = ingresses.filter(({ reliances }) => reliances.length === 0).map(({ ingress }) => idOf(ingress))
  const byIngress = needy.flatMap(({ ingress, reliances, unreadByTraefik }) => [
    `  ${idOf(ingress)}`,
    ...reliances.map(lineOf),
    ...(unreadByTraefik.length > 0 ? [`    ${UNREAD_TITLE}: ${unreadByTraefik.join(', ')}`] : []),
  ])
  const byTopic = topics.flatMap(({ title, advice, ingresses: count }) => [
    `  ${title}: ${count === 0 ? 'the controller' : ingressCount(count)}`,
    `    ${advice}`,
  ])
  const sections: [string, string[]][] = [
    ['BY INGRESS', byIngress],
    ['FOR ALL, BY THE CONTROLLER', controller.map(lineOf)],
    ['NOTHING BUT PATHS', plain.length === 0 ? [] : [`  ${plain.join(', ')}`]],
    ['WHAT DOES NOT CARRY OVER BY ITSELF', byTopic],
  ]
  const blocks = [
    ...sections
      .filter(([, lines]) => lines.length > 0)
      .map(([heading, lines]) => [paint('strong', heading), ...lines.map(printable)]),
    [
      printable(
        `${entry.title} serves ${ingressCount(ingresses.length)}, of which ${needy.length} ${needy.length === 1 ? 'has' : 'have'} more than paths.`,
      ),
      LOST_BY_ALL,
    ],
  ]
  return blocks.map((lines) => `${lines.join('\n')}\n`).join('\n')
}

export function stockJson({ entry, topics, controller, ingresses }: Stock): string {
  const json = {
    from: entry.names[0],
    topics: topics.map(({ title, advice, ingresses: count }) => ({ topic: title, advice, ingresses: count })),
    controller,
    ingresses: ingresses.map(({ ingress, ...rest }) => ({
      namespace: namespaceOf(ingress),
      name: nameOf(ingress),
      ...rest,
    })),
    differences: [],
  }
  return `${JSON.stringify(json, null, 2)}\n`
}
