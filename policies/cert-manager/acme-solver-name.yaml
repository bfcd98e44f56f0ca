apiVersion: portcullis/v1
kind: Policy
metadata:
  name: acme-solver-name
spec:
  summary: The name in an HTTP-01 solver is an Ingress to add the challenge to, not a class.
  description: >-
    cert-manager looks for it in the Certificate's namespace. An issuer often comes before its Ingresses, so there the
    name is doubted only if it is that of a class.
  symptom: The Challenge stays pending with "Error presenting challenge", which says that the Ingress was "not found"
  kinds: [Issuer, ClusterIssuer, Ingress, Certificate]
  imports: [acme, certificates, classes, controllers, issuers, meta, neighbours]
  for:
    solver: acme.ingressSolvers(object).filter(s, s.http01.ingress.?name.orValue('') != '')
  let:
    issuerTitle: issuers.wantedTitle(object)
    name: solver.http01.ingress.name
    isClass: >-
      name == 'nginx' || classes.controllerOf(name) != ''
      || controllers.inSight.exists(c, c.flags['ingress-class'] == name)
    present: >-
      object.kind == 'ClusterIssuer' ? cluster.find('neighbours.all')
      : cluster.find('neighbours.byNamespace', request.namespace)
    classSetting: "acme.solverClassField + ': ' + (isClass ? name : acme.likeliestClass(object))"
    overridden: >-
      acme.editsInPlace(object) || acme.overridesSolver(object) || acme.solverClassKey in meta.annotations(object)
      || acme.solverClassNameKey in meta.annotations(object)
    ownNames: "object.kind == 'Ingress' ? [meta.name(object)] : []"
    isPresent: name in ownNames || atMost(present, 100000, 'Ingresses').exists(n, n.name == name)
  when: '!overridden && (isClass || !issuers.isIssuer(object)) && !isPresent'
  rules:
    - name: class-as-name
      action: warn
      mirroredBy: [acme-solver-name/missing-ingress]
      kinds: [Issuer, ClusterIssuer]
      field: solver.http01.ingress.name
      message: '"name: ${name}" asks cert-manager to edit an Ingress called ${name}. There is none; ${name} is a class.'
      fix: Write "${classSetting}" in its place.

    - name: missing-ingress
      action: warn
      kinds: [Ingress, Certificate]
      let:
        # These serve only a hint, so the first 100 will do.
        nearby: present.slice(0, math.least(size(present), 100)).map(n, n.name)
        hint: "isClass ? ' That is the name of a class.' : didYouMean(name, nearby + ownNames)"
      field: >-
        object.kind == 'Certificate' ? object.spec.issuerRef
        : object.metadata.annotations[certificates.requestKey(object)]
      message: >-
        The solver of ${issuerTitle} adds the challenge to an Ingress called ${name}, and namespace ${request.namespace}
        has none.${hint}
      fix: 'In that solver, write "${classSetting}" in place of "name: ${name}".'
