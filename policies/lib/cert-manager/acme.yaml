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
     solverClassField, solverClassKey, solverClassNameKey, solverRoute, solvers, standaloneSolvers, unprovableNames,
     usesLetsEncrypt]

  data:
    # The annotation by which an Ingress has the challenge's path added to itself.
    editInPlaceKey: acme.cert-manager.io/http01-edit-in-place
    # The annotation by which an Ingress replaces its solver's `class`.
    solverClassKey: acme.cert-manager.io/http01-ingress-class
    # The annotation by which an Ingress replaces its solver's `ingressClassName`.
    solverClassNameKey: acme.cert-manager.io/http01-ingress-ingressclassname
    # The path of a challenge. Its token is as long as Let's Encrypt's, since nginx orders regular expressions by
    # length.
    sampleChallengePath: /.well-known/acme-challenge/Zq3vX0kT7mWb2LrN8pYc5HdJ1sGf9UeA4oKi6tRw-x_

  let:
    # The field of a solver that names a class in the cluster's cert-manager: `ingressClassName`, or `class` before
    # 1.12.
    solverClassField: "inVersions(certManager.version, '..1.11') ? 'class' : 'ingressClassName'"

  functions:
    # Whether an issuer, or the one that an Ingress or a Certificate will get, is an ACME issuer.
    isUsed:
      args: [object]
      return: issuers.inUse(object).?spec.acme.hasValue()

    settings:
      args: [object]
      return: issuers.inUse(object).value().spec.acme

    # Whether the ACME issuer in use asks Let's Encrypt; a private server may allow any name. Ask isUsed first.
    usesLetsEncrypt:
      args: [object]
      return: settings(object).?server.orValue('').contains('.api.letsencrypt.org/')

    # All the solvers of the ACME issuer in use. Ask isUsed first.
    solvers:
      args: [object]
      return: settings(object).?solvers.orValue([])

    # Whether an Ingress has the challenge's path added to itself.
    editsInPlace:
      args: [object]
      return: meta.annotations(object)[?editInPlaceKey].orValue('') == 'true'

    # The solvers that will answer through an Ingress: all of an issuer's, or those chosen for the object's names.
    ingressSolvers:
      args: [object]
      let:
        chosen: >-
          issuers.isIssuer(object) || hasOneSolverForAll(object) ? solvers(object)
          : chosenSolvers(object).map(s, s.hasValue(), s.value()).distinct()
      return: 'isUsed(object) ? chosen.filter(solver, solver.?http01.ingress.hasValue()) : []'

    # Whether the issuer is of the usual sort, which needs no choosing.
    hasOneSolverForAll:
      args: [object]
      return: >-
        solvers(object).size() == 1 && !has(solvers(object)[0].selector) && certificates.names(object).size() > 0
        && !certificates.names(object).exists(name, name.startsWith('*.'))

    chosenSolvers:
      args: [object]
      return: certificates.names(object).map(name, acmeSolverFor(solvers(object), name, meta.labels(object)))

    # The names of an Ingress or a Certificate for which its issuer has no solver. Left out are those that Let's Encrypt
    # refuses anyway, and all for a private CA without solvers, which may have authorised them beforehand.
    unprovableNames:
      args: [object]
      let:
        isPublic: usesLetsEncrypt(object)
        chosen: chosenSolvers(object)
        unsolved: certificates.names(object).transformList(position, name, !chosen[position].hasValue(), name)
      return: >-
        hasOneSolverForAll(object) || solvers(object).size() == 0 && !isPublic ? []
        : unsolved.filter(name, !isPublic || letsEncrypt.objection(object, name) == '')

    # Whether a Certificate's annotations replace its solver's choice of Ingress or class.
    overridesSolver:
      args: [object]
      return: >-
        object.kind == 'Certificate'
        && meta.annotationKeys(object).exists(key, key.startsWith('acme.cert-manager.io/http01-override-'))

    # The ingressSolvers that make an Ingress of their own, rather than add a path to one.
    standaloneSolvers:
      args: [object]
      return: >-
        editsInPlace(object) || overridesSolver(object) ? []
        : ingressSolvers(object).filter(solver, solver.http01.ingress.?name.orValue('') == '')

    # The class to suggest for a solver: that of the Ingress, else any IngressClass, else nginx.
    likeliestClass:
      args: [object]
      return: >-
        object.kind == 'Ingress' && classes.ownClass(object) != '' ? classes.ownClass(object)
        : (classes.names + ['nginx'])[0]

    # The route of the Ingress that a solver makes, as classes.route gives one. Of the application's Ingress, only
    # solverClassKey and solverClassNameKey count.
    solverRoute:
      args: [object, solver]
      let:
        settings: solver.http01.ingress
        annotations: meta.annotations(object)
        classField: >-
          solverClassKey in annotations ? ''
          : annotations[?solverClassNameKey].or(settings.?ingressClassName).orValue('')
        class: "solverClassNameKey in annotations ? '' : annotations[?solverClassKey].or(settings.?class).orValue('')"
        classBecomesField: class != '' && inVersions(certManager.version, ['1.5.4', '1.6.0..1.6.1'])
        classAnnotation: >-
          settings.?ingressTemplate.metadata.annotations[?classes.ingressClassKey]
            .orValue(classBecomesField ? '' : class)
      return:
        namespace: "object.kind == 'ClusterIssuer' ? '' : meta.namespaceOf(object)"
        className: >-
          classBecomesField ? class : classField != '' || classAnnotation != '' ? classField : classes.defaultName
        classAnnotation: classAnnotation
