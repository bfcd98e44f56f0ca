/** The ports of the pods in Traefik's chart, by those of its Service. Listeners and entry points have the pods'. */
export const CHART_PORTS: ReadonlyMap<number, number> = new Map([
  [80, 8000],
  [443, 8443],
])
