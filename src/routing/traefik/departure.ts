// Traefik's answer, beside that of a specification.
import { decisiveStep, type Route } from '../route.js'
import { endingTitle } from '../wording.js'

/** The route of rules that rank the same. Traefik takes any of them, whatever their age. */
export function amongEquals([first, ...others]: readonly Route[]): Route | undefined {
  if (first === undefined || others.every((other) => endingTitle(other) === endingTitle(first))) return first
  const all = [first, ...others]
  const text = `Either of these may win, whatever their age: ${all.map((one) => decisiveStep(one)?.text).join(' ')}`
  return {
    outcome: 'unknown',
    guards: (first.guards ?? []).filter((guard) => others.every((other) => other.guards?.includes(guard))),
    possibleGuards: all.flatMap(({ possibleGuards = [] }) => possibleGuards),
    backends: all.flatMap(({ backends = [] }) => backends),
    steps: [{ hop: 'rule', state: 'unknown', text }],
  }
}

/** The specification's route, with a word of Traefik's if that ends otherwise. */
export function withDeparture(specified: Route, departure: Route): Route {
  if (endingTitle(specified) === endingTitle(departure)) return { ...specified, departure }
  const opening =
    specified.outcome === 'unknown' ? "Traefik's reading is known." : 'Traefik departs from the specification here.'
  const text = `${opening} ${decisiveStep(departure)?.text ?? ''} Its result: ${endingTitle(departure)}.`
  return { ...specified, departure, steps: [...specified.steps, { hop: 'rule', state: 'caution', text }] }
}
