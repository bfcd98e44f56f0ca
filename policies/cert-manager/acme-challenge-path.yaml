apiVersion: portcullis/v1
kind: Policy
metadata:
  name: acme-challenge-path
spec:
  summary: The controller must accept the path of an HTTP-01 challenge, and send requests for it to the solver.
  description: >-
    While the solver has an Ingress of its own, a short catch-all such as /(.*), a rewrite, authentication and HTTPS
    redirects on the application's Ingress do no harm. A server-snippet applies to the whole host.
  symptom: >-
    The Challenge stays pending: "Waiting for HTTP-01 challenge propagation: wrong status code '404', expected '200'" or
    "did not get expected response when querying endpoint"
  kinds: [Issuer, ClusterIssuer, Ingress, Certificate]
  # prettier-ignore
  imports:
    [acme, annotations, cert-manager, certificates, challenges, config, controllers, ingress, issuers, meta, nginx,
     redirects, regex-mode, serving]
  let:
    ingressSolvers: acme.ingressSolvers(object)
    nginxPrefix: annotations.prefix(object)
    solverControllers: >-
      acme.standaloneSolvers(object).map(solver, serving.controllersFor(acme.solverRoute(object, solver))).flatten()
    sharesIngress: >-
      ingressSolvers.exists(solver,
        acme.editsInPlace(object) || solver.http01.ingress.?name.orValue('') == meta.name(object))
    challengeLength: acme.sampleChallengePath.size()
    longPatterns: challenges.longPaths(object).filter(p, nginx.serves(object) && regexMode.appliesTo(object, p.host))
    contested: challenges.contestedHosts(certificates.names(object))
    # Where the object chooses its solver.
    choice: >-
      issuers.isIssuer(object) ? object.spec.acme.solvers
      : object.kind == 'Certificate' ? object.spec.issuerRef
      : object.metadata.annotations[certificates.requestKey(object)]
  when: issuers.isIssuer(object) || issuers.wantsBuiltIn(object) || ingress.unusualPaths(object).size() > 0
  rules:
    - name: exact-path-refused
      action: warn
      replaces: [acme-upgrade/cert-manager-too-new, acme-upgrade/controller-too-strict]
      let:
        sendsExactPaths: certManager.installed.?sendsExactPaths.orValue(false)
        someRefuse: controllers.inSight.exists(c, config.refusesDotsInPaths(c))
        ownControllers: "object.kind == 'Ingress' && sharesIngress ? serving.controllersOf(object) : []"
        refusing: (solverControllers + ownControllers).findFirst(c, config.refusesDotsInPaths(c))
        controller: controllers.title(refusing.value())
      when: ingressSolvers.size() > 0 && someRefuse && sendsExactPaths && refusing.hasValue()
      field: choice
      message: >-
        cert-manager ${certManager.version} answers challenges at an Exact path, and the webhook of ${controller}
        refuses the dot in /.well-known there.
      symptom: >-
        "Error presenting challenge" with "path /.well-known/acme-challenge/... cannot be used with pathType Exact"
      fix: >-
        Upgrade ingress-nginx to 1.12.6, 1.13.2 or later, or set strict-validate-path-type: "false" in its ConfigMap.

    - name: risk-level-too-low
      action: warn
      let:
        someSetLevel: controllers.inSight.exists(c, config.setting(c, 'annotations-risk-level') != '')
        cautious: solverControllers.findFirst(c, config.riskOf('whitelist-source-range', c) > config.riskLevelOf(c))
        controller: controllers.title(cautious.value())
        configMap: cautious.value().configMap
      when: ingressSolvers.size() > 0 && someSetLevel && cautious.hasValue()
      field: choice
      message: >-
        The Ingress that answers a challenge has whitelist-source-range, which ${controller} refuses at
        annotations-risk-level Low.
      fix: 'Set "annotations-risk-level: Medium" in ConfigMap ${configMap}.'

    - name: shadowed
      action: warn
      mirroredBy: [acme-challenge-path/shadowed-by-neighbour]
      kinds: [Ingress]
      for:
        location: atMost(longPatterns, challenges.maxPatterns, 'long regular expressions in this Ingress')
      let:
        length: location.path.size()
        isChallenged: >-
          certificates.lists(object, location.host) && ingressSolvers.size() > 0
          || challenges.isProvedOverHttp(location.host)
      when: regexMode.shadows(location.path, acme.sampleChallengePath) && isChallenged
      field: location.entry.path
      message: >-
        This path matches /.well-known/acme-challenge/ too, and at ${length} characters nginx tries it before the
        challenge's ${challengeLength}.
      fix: Shorten it, split it into several paths, or put (?!\.well-known/) after its first slash.

    - name: shadowed-by-neighbour
      action: warn
      kinds: [Ingress, Certificate]
      for:
        names: 'ingressSolvers.size() > 0 ? certificates.nameLists(object) : []'
        name: names.filter(name, name in contested)
      let:
        shadowing: challenges.shadowingPath(name, size(contested))
        winner: shadowing.value()
        solver: acmeSolverFor(acme.solvers(object), name, meta.labels(object))
      when: shadowing.hasValue() && solver.?http01.ingress.hasValue()
      field: name
      message: >-
        A path of Ingress ${winner.id} will take the challenge for ${name}: it matches /.well-known/acme-challenge/ too,
        and nginx tries the longer path first.
      fix: Shorten ${winner.path} to under ${challengeLength} characters, or use a dns01 solver.

    - name: inherits-annotations
      action: warn
      kinds: [Ingress]
      let:
        # Authentication and HTTPS redirects do no harm: the controller spares the challenge path.
        harmful: annotations.names(object).filter(name, challenges.isHarmedBy(object, name))
        names: harmful.join(' and ')
        advice: >-
          acme.editsInPlace(object) ? 'Remove ' + acme.editInPlaceKey
          : 'Replace name with ingressClassName in the solver of ' + issuers.title(object)
      when: sharesIngress && harmful.size() > 0
      field: 'object.metadata.annotations[acme.editsInPlace(object) ? acme.editInPlaceKey : nginxPrefix + harmful[0]]'
      message: >-
        cert-manager adds the challenge path to this very Ingress, so ${names} will apply to it too, and the solver's
        answer will not get through.
      symptom: >-
        The Challenge stays pending: "wrong status code" 301, 403, 404 or 502, or "did not get expected response when
        querying endpoint"
      fix: ${advice}, so that the solver gets an Ingress of its own.

    - name: answered-by-snippet
      action: warn
      kinds: [Ingress]
      let:
        answersAll: redirects.answersEveryRequest(annotations.value(object, 'server-snippet'))
        isCertified: ingress.namedHosts(object).exists(host, certificates.lists(object, host))
      when: "'server-snippet' in annotations.names(object) && ingressSolvers.size() > 0 && isCertified && answersAll"
      field: object.metadata.annotations[nginxPrefix + 'server-snippet']
      message: >-
        server-snippet answers every request for the host before nginx picks a path, so the challenge never reaches
        its solver.
      fix: >-
        Move the directive to ${nginxPrefix}configuration-snippet, or use ${nginxPrefix}permanent-redirect. Those apply
        only to the paths of this Ingress.
