apiVersion: portcullis/v1
kind: Policy
metadata:
  name: acme-gateway-solver
spec:
  summary: Where a Gateway serves a name, its HTTP-01 challenge needs a solver whose route an HTTP listener takes.
  description: The solver's route is made in the namespace of the Certificate, and has the name as its hostname.
  symptom: >-
    The Challenge stays pending: "Waiting for HTTP-01 challenge propagation: wrong status code '404', expected '200'"
  kinds: [Gateway, ListenerSet, Certificate]
  imports: [acme, cert-manager, certificates, gateway-solvers, gateways, issuers]
  let:
    isCertificate: object.kind == 'Certificate'
    choices: gatewaySolvers.choices(object, certificates.names(object))
    byRoute: choices.filter(choice, has(choice.solver.http01.gatewayHTTPRoute))
    issuerTitle: issuers.wantedTitle(object)
    # Where the object chooses its issuer.
    place: 'isCertificate ? dyn(object).spec.issuerRef : object.metadata.annotations[certificates.requestKey(object)]'
  when: issuers.wantsBuiltIn(object) && acme.isUsed(object)
  rules:
    - name: ingress-solver
      action: warn
      let:
        parents: >-
          !isCertificate ? [dyn(object)]
          : cluster.seen('gateways.bySecret', request.namespace + '/' + dyn(object).spec.?secretName.orValue(''))
        lost: >-
          choices.findFirst(choice, has(choice.solver.http01.ingress)
            && gatewaySolvers.isBypassed(object, choice.name, choice.solver, parents))
        name: lost.value().name
        parentTitle: gateways.title(parents[0])
        parent: parents[0].metadata
      when: parents.size() > 0 && lost.hasValue()
      field: place
      message: >-
        ${issuerTitle} answers the challenge for ${name} through an Ingress, but that name leads to ${parentTitle}.
      fix: >-
        Use an issuer with the solver {http01: {gatewayHTTPRoute: {parentRefs: [{kind: ${parents[0].kind}, name:
        ${parent.name}, namespace: ${parent.namespace}}]}}}, or with dns01.

    - name: no-listener
      action: warn
      let:
        lost: byRoute.findFirst(choice, gatewaySolvers.obstacleFor(object, choice.name, choice.solver) != '')
        name: lost.value().name
        obstacle: gatewaySolvers.obstacleFor(object, name, lost.value().solver)
      when: lost.hasValue()
      field: place
      message: 'No listener takes the route by which ${issuerTitle} proves ${name}: ${obstacle}.'
      fix: >-
        In the solver's parentRefs, name a Gateway with its namespace. Give that an HTTP listener at port 80 for ${name}
        that admits namespace ${request.namespace}.

    - name: not-enabled
      action: warn
      kinds: [Certificate]
      when: certManager.ignores('Gateway') && byRoute.size() > 0
      field: place
      message: ${issuerTitle} answers challenges through a route, but cert-manager is not told to use Gateway API.
      symptom: The Challenge stays pending with "gateway api is not enabled"
      fix: 'Start it with --enable-gateway-api. In its chart: config.enableGatewayAPI=true'
