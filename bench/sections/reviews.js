import { SMALL, startBare, startOpa, startPortcullisWith } from '../contenders.js'
import { atLeast, figure, medianRatio, number } from '../figures.js'
import { compare, workload } from '../load.js'
import { POD_REVIEWS, ROUTE_REVIEWS } from '../reviews.js'

export const measurePod = (scope, effort) => measure(scope, effort, POD_REVIEWS)
export const measureIngress = (scope, effort) => measure(scope, effort, ROUTE_REVIEWS)

/** One server of each kind answers all the reviews, as it would in a cluster. */
async function measure(scope, effort, reviews) {
  const [portcullis, bare, opa] = await Promise.all([
    startPortcullisWith(scope, SMALL),
    startBare(scope),
    startOpa(scope),
  ])
  const rows = []
  for (const { name, route, objects, requestFor, says, target, targetAgainstBare } of reviews) {
    const results = await compare(
      {
        own: workload(portcullis, route, objects, { requestFor, says }),
        opa: workload(opa, '/', objects, { requestFor, says: '"allowed"' }),
        bare: workload(bare, '/', objects, { requestFor }),
      },
      effort,
    )
    const against = (peer, title, least) => {
      const ratio = medianRatio(results.own.rates, results[peer].rates)
      const label = `  against ${title} (${results[peer].summary})`
      return least === undefined ? figure(label, `${number(ratio)}×`) : atLeast(label, ratio, least)
    }
    rows.push(
      figure(`${name}, ${route}`, results.own.summary),
      against('opa', 'OPA', target),
      against('bare', 'bare', targetAgainstBare),
    )
  }
  return rows
}
