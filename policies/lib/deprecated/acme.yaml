apiVersion: portcullis/v1
kind: Library
metadata:
  name: acme
spec:
  deprecated: true
  summary: Which ACME solver proves which name, and how its challenge is reached.
  imports: [acme, challenges, meta, services, serving]
  let:
    editInPlaceKey: acme.editInPlaceKey
    solverClassKey: acme.solverClassKey
    solverClassNameKey: acme.solverClassNameKey
    sampleChallengePath: acme.sampleChallengePath
    usesAcme: acme.isUsed(object)
    acme: acme.settings(object)
    usesLetsEncrypt: acme.usesLetsEncrypt(object)
    acmeSolvers: acme.solvers(object)
    objectLabels: meta.labels(object)
    editsInPlace: acme.editsInPlace(object)
    ingressSolvers: acme.ingressSolvers(object)
    hasOneSolverForAll: acme.hasOneSolverForAll(object)
    chosenSolvers: acme.chosenSolvers(object)
    unprovableNames: acme.unprovableNames(object)
    overridesSolver: acme.overridesSolver(object)
    standaloneSolvers: acme.standaloneSolvers(object)
    solverClassField: acme.solverClassField
    likeliestClass: acme.likeliestClass(object)
  functions:
    solverFit:
      args: [solver, name, labels]
      let:
        names: solver.?selector.dnsNames.orValue([])
        zones: solver.?selector.dnsZones.orValue([])
        wantedLabels: solver.?selector.matchLabels.orValue({})
        zoneLengths: >-
          zones.filter(zone, ('.' + name).lowerAscii().endsWith('.' + zone.lowerAscii())).map(zone, zone.size())
      return: >-
        name.startsWith('*.') && !has(solver.dns01) ? -1
        : !has(solver.selector) ? 0
        : (names.size() > 0 && !(name in names)) || (zones.size() > 0 && zoneLengths.size() == 0)
        || !hasLabels(labels, wantedLabels) ? -1
        : (names.size() > 0 ? 1000000 : 0) + (zones.size() > 0 ? 1000 * zoneLengths.max() : 0) + wantedLabels.size()
    solverFor: { args: [solvers, name, labels], return: 'acmeSolverFor(solvers, name, labels)' }
    solverRoute: { args: [solver], return: 'acme.solverRoute(object, solver)' }
    httpSolversFor: { args: [issuer, ns, names], return: 'challenges.httpSolversFor(issuer, ns, names)' }
    httpSolversOfSecrets: { args: [ns, entries], return: 'challenges.httpSolversOfSecrets(ns, entries)' }
    httpSolversOf: { args: [neighbour], return: challenges.httpSolversOf(neighbour) }
    bypassesIngress:
      args: [service, neighbour]
      return: bypassesController(service, neighbour.route, neighbour.backends.map(backend, backend.split(':')[0]))
    isProvedOverHttp: { args: [host], return: challenges.isProvedOverHttp(host) }
    bypassesController:
      args: [service, route, backendNames]
      let:
        isBackend: service.name in backendNames
        backends: backendNames.map(name, cluster.seen('services.byId', service.namespace + '/' + name)).flatten()
        samePods: isBackend || backends.exists(backend, challenges.selectSamePods(service, backend))
      return: samePods && challenges.bypasses(service, serving.controllersFor(route), isBackend)
