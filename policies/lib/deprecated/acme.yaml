apiVersion: portcullis/v1
kind: Library
metadata:
  name: acme
spec:
  deprecated: true
  summary: Which ACME solver proves which name, and how its challenge is reached.
  imports: [acme, challenges, meta]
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
    solverFit: { args: [solver, name, labels], return: 'acme.solverFit(solver, name, labels)' }
    solverFor: { args: [solvers, name, labels], return: 'acme.solverFor(solvers, name, labels)' }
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
      return: challenges.bypassesController(service, route, backendNames)
