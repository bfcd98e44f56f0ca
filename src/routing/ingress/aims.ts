import { groupBy } from '../../kube/group-by.js'
import { samplesOf } from '../pattern-samples.js'
import type { Aim } from '../route.js'
import { aliasesOf, hostnamesFor, hostsOf, pathsOn, type IngressPath, type Served } from './served.js'
import { plainStartOf } from '../paths.js'

/** Gives what the paths of some Ingresses are written for, by host. */
export function aimFinder(ingresses: readonly Served[]): (host: string) => Aim[] {
  const uses = ingresses.flatMap((served) =>
    hostsOf(served).flatMap((host) => [host, ...aliasesOf(served)].map((name) => ({ name, host, served }))),
  )
  const byName = groupBy(uses, ({ name }) => name)
  return (host) =>
    hostnamesFor(host)
      .flatMap((name) => byName.get(name) ?? [])
      .flatMap((use) => pathsOn(use.host, use.served))
      .flatMap(aimsOf)
}

function aimsOf({ path, served: { annotations } }: IngressPath): Aim[] {
  const aim = { path, isPattern: plainStartOf(path) !== path }
  const [header, cookie] = [annotations['canary-by-header'], annotations['canary-by-cookie']]
  const pattern = annotations['canary-by-header-pattern']
  const value = annotations['canary-by-header-value'] || (pattern && samplesOf(pattern)[0])
  const headers: [string, string][] = [
    ...(header
      ? (value ? [value] : ['always', 'never']).map((one): [string, string] => [header.toLowerCase(), one])
      : []),
    ...(cookie ? ['always', 'never'].map((one): [string, string] => ['cookie', `${cookie}=${one}`]) : []),
  ]
  return [aim, ...headers.map((one) => ({ ...aim, headers: new Map([one]) }))]
}
