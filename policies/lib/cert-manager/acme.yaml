apiVersion: portcullis/v1
kind: Library
metadata:
  name: acme
spec:
  summary: Which ACME solver proves which name.
  imports: [cert-manager, certificates, classes, issuers, lets-encrypt, meta]
  # prettier-ignore
  exports:
    [editInPlaceKey, editsInPlace, ingressSolvers, isUsed, likeliestClass, overridesSolver, sampleChallengePath,
     solverClassField, solverClassKey, solverClassNameKey, solverFor, solverRoute, solvers, standaloneSolvers,
     unprovableNames, usesLetsEncrypt]

  data:
    editInPlaceKey: acme.cert-manager.io/http01-edit-in-place
    solverClassKey: acme.cert-manager.io/http01-ingress-class
    solverClassNameKey: acme.cert-manager.io/http01-ingress-ingressclassname
    # With a token as long as Let's Encrypt's, since nginx orders regular expressions by length.
    sampleChallengePath: /.well-known/acme-challenge/Zq3vX0kT7mWb2LrN8pYc5HdJ1sGf9UeA4oKi6tRw-x_

  let:
    solverClassField: "inVersions(certManager.version, '..1.11') ? 'class' : 'ingressClassName'"

  functions:
    isUsed:
      args: [object]
      return: issuers.inUse(object).?spec.acme.hasValue()

    settings:
      args: [object]
      return: issuers.inUse(object).value().spec.acme

    # A private ACME server may allow any name.
    usesLetsEncrypt:
      args: [object]
      return: settings(object).?server.orValue('').contains('.api.letsencrypt.org/')

    solvers:
      args: [object]
      return: settings(object).?solvers.orValue([])

    editsInPlace:
      args: [object]
      return: meta.annotations(object)[?editInPlaceKey].orValue('') == 'true'

    # The solvers that will answer through an Ingress: all of an issuer's, or those chosen for the object's names.
    ingressSolvers:
      args: [object]
      return: >-
        !isUsed(object) ? []
        : (issuers.isIssuer(object) || hasOneSolverForAll(object) ? solvers(object)
          : chosenSolvers(object).filter(s, s.hasValue()).map(s, s.value()).distinct())
            .filter(solver, solver.?http01.ingress.hasValue())

    # The usual issuer, which needs no choosing.
    hasOneSolverForAll:
      args: [object]
      return: >-
        solvers(object).size() == 1 && !has(solvers(object)[0].selector) && certificates.names(object).size() > 0
        && !certificates.names(object).exists(name, name.startsWith('*.'))

    chosenSolvers:
      args: [object]
      return: certificates.names(object).map(name, solverFor(solvers(object), name, meta.labels(object)))

    # A private CA without solvers may have authorised its names beforehand, and a refused name has a finding of its
    # own.
    unprovableNames:
      args: [object]
      return: >-
        hasOneSolverForAll(object) || (solvers(object).size() == 0 && !usesLetsEncrypt(object)) ? []
        : certificates.names(object).transformList(position, name, !chosenSolvers(object)[position].hasValue(), name)
            .filter(name, !usesLetsEncrypt(object) || letsEncrypt.objection(object, name) == '')

    # A Certificate's annotations can replace the solver's choice of Ingress or class.
    overridesSolver:
      args: [object]
      return: >-
        object.kind == 'Certificate'
        && meta.annotationKeys(object).exists(key, key.startsWith('acme.cert-manager.io/http01-override-'))

    # The solvers that make an Ingress of their own, rather than add a path to one.
    standaloneSolvers:
      args: [object]
      return: >-
        editsInPlace(object) || overridesSolver(object) ? []
        : ingressSolvers(object).filter(solver, solver.http01.ingress.?name.orValue('') == '')

    likeliestClass:
      args: [object]
      return: >-
        object.kind == 'Ingress' && classes.ownClass(object) != '' ? classes.ownClass(object)
        : (classes.names + ['nginx'])[0]

    # How well a solver's selector fits a name; -1 if it does not. A listed name beats a longer zone, which beats more
    # labels.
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

    solverFor:
      args: [solvers, name, labels]
      let:
        fits: solvers.map(solver, solverFit(solver, name, labels))
        best: fits.max()
      return: >-
        solvers.size() == 0 || best < 0 ? optional.none() : optional.of(solvers[fits.indexOf(best)])

    # The route of the Ingress that a solver makes. It inherits nothing from the application's but these two
    # annotations.
    solverRoute:
      args: [object, solver]
      let:
        settings: solver.http01.ingress
        classField: >-
          solverClassKey in meta.annotations(object) ? ''
          : meta.annotations(object)[?solverClassNameKey].or(settings.?ingressClassName).orValue('')
        class: >-
          solverClassNameKey in meta.annotations(object) ? ''
          : meta.annotations(object)[?solverClassKey].or(settings.?class).orValue('')
        classBecomesField: class != '' && inVersions(certManager.version, ['1.5.4', '1.6.0..1.6.1'])
        classAnnotation: >-
          settings.?ingressTemplate.metadata.annotations[?classes.ingressClassKey]
            .orValue(classBecomesField ? '' : class)
      return:
        namespace: "object.kind == 'ClusterIssuer' ? '' : meta.namespaceOf(object)"
        className: >-
          classBecomesField ? class : classField != '' || classAnnotation != '' ? classField : classes.defaultName
        classAnnotation: classAnnotation
