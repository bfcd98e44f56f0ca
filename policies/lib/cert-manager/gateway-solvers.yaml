apiVersion: portcullis/v1
kind: Library
metadata:
  name: gateway-solvers
spec:
  summary: Whether the solver of an HTTP-01 challenge can be reached through a Gateway.
  imports: [acme, cert-manager, classes, gateways, meta, neighbours]
  exports: [choices, isBypassed, obstacleFor]

  functions:
    # The names of a Gateway, a ListenerSet or a Certificate that are proved over HTTP, as {name, solver}.
    choices:
      args: [object, names]
      return: >-
        names.map(name, {'name': name, 'solver': acmeSolverFor(acme.solvers(object), name, meta.labels(object))})
          .filter(choice, choice.solver.?http01.hasValue())
          .map(choice, {'name': choice.name, 'solver': choice.solver.value()})

    # Whether requests for a name that some Gateways serve miss the Ingress that a solver makes. They do not while an
    # Ingress has the name too, or if one proxy serves both.
    isBypassed:
      args: [object, name, solver, parents]
      let:
        class: classes.routeClass(acme.solverRoute(object, solver))
        ingressSide: class + ' ' + classes.controllerOf(class)
        gatewaySide: >-
          parents.map(one, gateways.controllerOf(one) + ' ' + dyn(one).spec.?gatewayClassName.orValue('')).join(' ')
        isOneProxy: >-
          classes.otherControllerWords.exists(word,
            gatewaySide.contains(word) && (class == '' || ingressSide.contains(word)))
      return: cluster.seen('neighbours.byHost', name).size() == 0 && !isOneProxy

    # Why no listener takes the route that a solver makes for a name, as a clause; '' if one does or may.
    obstacleFor:
      args: [object, name, solver]
      let:
        route: >-
          {'kind': 'HTTPRoute', 'metadata': {'namespace': meta.namespaceOf(object)}, 'spec': {'hostnames': [name]}}
        references: solver.http01.gatewayHTTPRoute.?parentRefs.orValue([]) + addedParents(object)
        obstacles: references.map(reference, obstacleAt(object, route, reference))
      return: "references.size() == 0 ? 'it has no parentRefs' : '' in obstacles ? '' : obstacles[0]"

    # From 1.20, the object that asks for the certificate is a parent too, or a ListenerSet's Gateway if it says so.
    addedParents:
      args: [object]
      let:
        fallsBack: meta.isTrue(meta.annotations(object)[?'acme.cert-manager.io/http01-parentreffallback'].orValue(''))
      return: >-
        object.kind == 'Certificate' || inVersions(certManager.version, '..1.19') ? []
        : object.kind == 'ListenerSet' && fallsBack ? [dyn(object).spec.parentRef]
        : [dyn({'kind': object.kind, 'name': meta.name(object)})]

    obstacleAt:
      args: [object, route, reference]
      let:
        target: gateways.parentTarget(route, reference)
        title: gateways.targetTitle(target)
        found: 'title == gateways.title(object) ? optional.of(dyn(object)) : gateways.named(target)'
        parent: found.value()
        plain: gateways.listeners(parent).filter(listener, listener.protocol == 'HTTP')
        attachment: >-
          routeAttachment(route, reference, {'metadata': parent.metadata, 'spec': {'listeners': plain}},
            gateways.labelsFor(parent, route.metadata.namespace))
        hint: "has(reference.namespace) ? '' : ', which is what a parentRef without a namespace means here'"
      return: >-
        !gateways.isListenerOwner(target) ? ''
        : !found.hasValue() ? 'there is no ' + title + hint
        : attachment.obstacle == '' ? ''
        : plain.size() == 0 ? title + ' has no HTTP listener'
        : attachment.obstacle == 'hostname' ? title + ' has no HTTP listener for that name'
        : attachment.obstacle == 'namespace'
        ? 'the HTTP listener of ' + title + ' does not admit namespace ' + route.metadata.namespace
        : 'no HTTP listener of ' + title + ' fits the parentRef and takes HTTPRoutes'
