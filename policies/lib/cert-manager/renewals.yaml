apiVersion: portcullis/v1
kind: Library
metadata:
  name: renewals
spec:
  summary: The certificates whose next renewal goes through an Ingress.
  imports: [acme, certificates, gateways, meta]
  exports: [throughIngresses, userOf]

  let:
    # The solvers that answer through an Ingress, as {issuer, solver}. `issuer` has its kind, metadata and all solvers.
    throughIngresses: >-
      cluster.seen('acmeIssuers').map(issuer, issuer.solvers.filter(solver, solver.?http01.ingress.hasValue())
        .map(solver, {'issuer': dyn(issuer), 'solver': dyn(solver)})).flatten()

  functions:
    # The first object that has a name proved by one of `throughIngresses`, as an optional {title, namespace}. With a
    # namespace other than '', only its objects count.
    userOf:
      args: [choice, ns]
      let:
        issuer: choice.issuer
        key: issuerKey(issuer.kind, meta.namespaceOf(issuer), meta.name(issuer))
      return: >-
        cluster.seen('byIssuer', key).findFirst(user, ns in ['', user.namespace]
          && user.names.exists(name, acmeSolverFor(issuer.solvers, name, user.labels) == optional.of(choice.solver)))

    issuerKey:
      args: [kind, ns, name]
      return: "kind == 'ClusterIssuer' ? name : ns + '/' + name"

  indexes:
    acmeIssuers:
      kinds: [Issuer, ClusterIssuer]
      when: object.?spec.acme.hasValue()
      value:
        kind: object.kind
        metadata: "{'namespace': meta.namespaceOf(object), 'name': meta.name(object)}"
        solvers: object.spec.acme.?solvers.orValue([])

    # What asks an issuer for names, and leaves the choice of the class to its solvers.
    byIssuer:
      kinds: [Certificate, Ingress, Gateway, ListenerSet]
      let:
        issuer: certificates.ownIssuerRef(object)
        choosesClass: >-
          acme.editsInPlace(object) || acme.overridesSolver(object)
          || [acme.solverClassKey, acme.solverClassNameKey].exists(key, key in meta.annotations(object))
      when: (object.kind == 'Certificate' || certificates.namesAnIssuer(object)) && !choosesClass
      keys: issuerKey(issuer.kind, meta.namespaceOf(object), issuer.name)
      value:
        title: gateways.title(object)
        namespace: meta.namespaceOf(object)
        names: certificates.names(object)
        labels: meta.labels(object)
