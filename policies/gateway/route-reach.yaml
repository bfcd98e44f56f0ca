apiVersion: portcullis/v1
kind: Policy
metadata:
  name: route-reach
spec:
  summary: A route must reach a listener for each way in which its hosts are called.
  kinds: [HTTPRoute, GRPCRoute, TLSRoute]
  imports: [certificates, gateways, routes, services, traefik, wording]
  let:
    references: object.?spec.parentRefs.orValue([])
    parents: routes.attachedParents(object)
  when: '!certificates.isSolverRoute(object)'
  rules:
    - name: no-parent
      action: note
      when: references.size() == 0 && object.?spec.useDefaultGateways.orValue('None') == 'None'
      field: object.spec.parentRefs
      message: This route names no parent, so it gets requests only if another route delegates to it.
      symptom: 404, and the route gets no status at all
      fix: 'Add under spec: parentRefs: [{name: GATEWAY, namespace: NAMESPACE}]'

    - name: not-a-parent
      action: warn
      for:
        reference: references
      let:
        target: gateways.parentTarget(object, reference)
        # Some implementations let a route delegate to another.
        isUnheardOf: target.group == gateways.apiGroup && !(target.kind in ['Gateway', 'ListenerSet', 'HTTPRoute'])
        advice: >-
          target.kind == 'Service' ? 'For a service mesh, add group: "". Else name a Gateway.'
          : 'Name a Gateway, and leave out group and kind.'
      when: isUnheardOf || (target.group == '' && target.kind == 'Gateway')
      field: reference
      message: No controller takes a ${target.kind} of group "${target.group}" for a parent.
      symptom: 404, and the route gets no status at all
      fix: ${advice}

    - name: missing-service
      action: warn
      for:
        reference: references
      let:
        target: gateways.parentTarget(object, reference)
      when: >-
        target.kind == 'Service' && target.group in ['', 'core']
        && !services.named(target.namespace, target.name).hasValue()
      field: reference.name
      message: There is no Service ${target.name} in namespace ${target.namespace} whose requests this could steer.
      symptom: The mesh ignores the route
      fix: Correct the name or the namespace, or create the Service.

    - name: hostname-left-out
      action: note
      let:
        listeners: parents.map(parent, routes.listenersOn(object, parent)).flatten()
        leftOut: >-
          routes.hostnames(object).filter(name, !listeners.exists(one, hostnamesMeet(name, one.?hostname.orValue(''))))
        names: wording.namesTitle(leftOut)
        seesAllParents: parents.size() == routes.claims(object).map(claim, claim.title).distinct().size()
      when: routes.hostnames(object).size() > 1 && parents.size() > 0 && seesAllParents && leftOut.size() > 0
      field: object.spec.hostnames
      message: No listener that takes this route is for ${names}, so those requests never reach it.
      symptom: 404 for that host, while the route is Accepted
      fix: Add a listener for it, or remove it here.

    - name: http-only
      action: warn
      kinds: [HTTPRoute]
      for:
        parent: parents
      let:
        parentTitle: gateways.title(parent)
        unused: routes.idleListeners(object, parent)
        secure: unused[0]
        isPlain: routes.listenersOn(object, parent).all(one, one.protocol == 'HTTP')
        hasBackends: routes.rules(object).exists(rule, has(rule.backendRefs))
        claim: routes.claims(object).findFirst(one, one.title == parentTitle).value()
      when: isPlain && hasBackends && unused.size() > 0
      field: claim.reference
      message: This route is attached only to plain HTTP, and no route is on listener ${secure.name} of ${parentTitle}.
      symptom: https://${secure.hostname} gives 404, while http:// works
      fix: 'Add a parentRef like this one with "sectionName: ${secure.name}".'

    - name: closer-listener
      action: warn
      kinds: [HTTPRoute]
      for:
        parent: parents
      let:
        parentTitle: gateways.title(parent)
        own: routes.listenersOn(object, parent)
        rival: >-
          routes.idleListeners(object, parent)
            .findFirst(one, !(one in own) && own.exists(other, other.port == one.port))
        closer: rival.value()
        claim: routes.claims(object).findFirst(one, one.title == parentTitle).value()
      # Traefik lets the routes of every listener answer.
      when: rival.hasValue() && gateways.controllerOf(parent) != traefik.gatewayController
      field: claim.reference
      message: Listener ${closer.name} of ${parentTitle} takes every request for ${closer.hostname}, and has no route.
      symptom: https://${closer.hostname} gives 404, while the route is Accepted
      fix: 'Add a parentRef like this one with "sectionName: ${closer.name}".'
