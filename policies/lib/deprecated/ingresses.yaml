apiVersion: portcullis/v1
kind: Library
metadata:
  name: ingresses
spec:
  deprecated: true
  summary: The hosts, paths and backends of an Ingress.
  imports: [backends, ingress, redirects, regex-mode, wording]
  data:
    # Where a rule compares each of a list with all others, or looks through a whole namespace for a name to suggest,
    # it does so only up to this many, which keeps it far inside its budget.
    maxCompared: 100
  let:
    ingressRules: ingress.rules(object)
    ingressHosts: ingress.hosts(object)
    ingressHostSet: ingress.hostSet(object)
    namedHosts: ingress.namedHosts(object)
    isCatchAll: ingress.isCatchAll(object)
    tlsEntries: ingress.tlsEntries(object)
    everyIngressPath: ingress.everyPath(object)
    ingressPaths: ingress.paths(object)
    hasRepeatedPaths: ingress.hasRepeatedPaths(object)
    unusualPaths: ingress.unusualPaths(object)
    openEndedPaths: ingress.openEndedPaths(object)
    ingressServices: ingress.services(object)
    distinctServices: ingress.distinctServices(object)
    ingressBackends: backends.resolved(object)
    answersByItself: redirects.answersByItself(object)
    switchesOnRegex: regexMode.isSwitchedOnBy(object)
  functions:
    isChallengePath: { args: [location], return: ingress.isChallengePath(location) }
    rewritesAPath: { args: [target], return: 'ingress.rewritesAPath(object, target)' }
    backendPort: { args: [service], return: ingress.backendPort(service) }
    resolveBackend: { args: [backend], return: 'backends.resolve(object, backend)' }
    backendOf: { args: [location], return: ingress.backendOf(location) }
    locationKey: { args: [location], return: ingress.locationKey(location) }
    hostTitle: { args: [host], return: wording.hostTitle(host) }
    looksLikePattern: { args: [path], return: ingress.looksLikePattern(path) }
    isOpenEnded: { args: [path], return: ingress.isOpenEnded(path) }
    shadows: { args: [pattern, path], return: 'regexMode.shadows(pattern, path)' }
