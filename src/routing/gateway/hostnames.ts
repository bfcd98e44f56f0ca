// Gateway API's hostnames. '' stands for any host, and a wildcard covers any depth but never its own domain.

export function covers(hostname: string, host: string): boolean {
  return hostname === '' || hostname === host || (hostname.startsWith('*.') && host.endsWith(hostname.slice(1)))
}

/** The narrower of two hostnames, if they share any host. */
export function intersection(a: string, b: string): string | undefined {
  return covers(a, b) ? b : covers(b, a) ? a : undefined
}

/** Of two hostnames that cover a host, the one with the higher number wins. */
export function specificity(hostname: string): number {
  return hostname === '' || hostname.startsWith('*.') ? hostname.length : Infinity
}

// No name in DNS has more, so no longer wildcard is valid. Listing them would take quadratic time.
const MAX_LABELS = 127

/** Every hostname that covers a host. */
export function hostnamesCovering(host: string): string[] {
  const labels = host.split('.').slice(-MAX_LABELS)
  const wildcards = labels.slice(1).map((_, position) => ['*', ...labels.slice(position + 1)].join('.'))
  return [...new Set([host, ...wildcards, ''])]
}
