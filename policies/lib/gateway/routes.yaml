apiVersion: portcullis/v1
kind: Library
metadata:
  name: routes
spec:
  summary: The parents, rules and backends of an HTTPRoute, a GRPCRoute or a TLSRoute, and the routes beside it.
  imports: [gateways, meta]
  # prettier-ignore
  exports:
    [attachedParents, backendRefs, claims, controllersOf, filters, hasOthersFor, hostnames, idleListeners,
     isForMeshOnly, listenersOn, loopOn, matches, parentsOf, rules, shadowsOn]

  kinds:
    HTTPRoute: { group: gateway.networking.k8s.io, versions: [v1, v1beta1], plural: httproutes, scope: Namespaced }
    GRPCRoute: { group: gateway.networking.k8s.io, versions: [v1, v1alpha2], plural: grpcroutes, scope: Namespaced }
    TLSRoute:
      { group: gateway.networking.k8s.io, versions: [v1, v1alpha3, v1alpha2], plural: tlsroutes, scope: Namespaced }

  data:
    # The most other routes that one rule weighs against a route, at about 300 steps each.
    maxRivals: 2000

  functions:
    # The items of spec.rules.
    rules:
      args: [object]
      return: dyn(object).?spec.rules.orValue([])

    # The matches of all rules.
    matches:
      args: [object]
      return: rules(object).map(rule, rule.?matches.orValue([])).flatten()

    # The filters of all rules and of their backends.
    filters:
      args: [object]
      let:
        owners: rules(object) + rules(object).map(rule, rule.?backendRefs.orValue([])).flatten()
      return: owners.map(owner, owner.?filters.orValue([])).flatten()

    # The references to the backends that get requests, each once: those of the rules, and those that filters mirror to
    # or ask for a sign-in.
    backendRefs:
      args: [object]
      let:
        all: >-
          rules(object).map(rule, rule.?backendRefs.orValue([])).flatten().filter(one, one.?weight.orValue(1) != 0)
          + filters(object).map(one, one.?requestMirror.backendRef.or(one.?externalAuth.backendRef)).unwrapOpt()
      return: gateways.eachOnce(all, all.map(one, backendKey(one)))

    backendKey:
      args: [reference]
      return: >-
        [?reference.?kind, ?reference.?namespace, ?reference.?name, string(reference.?port.orValue(0))].join(' ')

    # The hostnames of a route; [''] if it takes any.
    hostnames:
      args: [object]
      return: "dyn(object).?spec.hostnames.orValue([]).size() == 0 ? [''] : dyn(object).spec.hostnames"

    # The parentRefs that name a Gateway or a ListenerSet, as {reference, target, title}.
    claims:
      args: [object]
      return: >-
        dyn(object).?spec.parentRefs.orValue([]).map(reference, claimOf(object, reference))
          .filter(claim, gateways.isListenerOwner(claim.target) && claim.target.group.startsWith('gateway.networking.'))

    claimOf:
      args: [object, reference]
      let:
        target: gateways.parentTarget(object, reference)
      return: { reference: reference, target: target, title: gateways.targetTitle(target) }

    # Whether a route has parents, and none of them has listeners. Those of a service mesh are Services.
    isForMeshOnly:
      args: [object]
      return: claims(object).size() == 0 && dyn(object).?spec.parentRefs.orValue([]).size() > 0

    parentTitles:
      args: [object]
      return: claims(object).map(claim, claim.title).distinct()

    # The summaries of the parents in sight that take a route, each once.
    attachedParents:
      args: [object]
      return: >-
        parentTitles(object).map(title, cluster.seen('gateways.byTitle', title)).flatten()
          .filter(parent, listenersOn(object, parent).size() > 0)

    # The controllerName of each parent that takes a route; '' for one whose class is not in sight.
    controllersOf:
      args: [object]
      return: attachedParents(object).map(parent, gateways.controllerOf(parent))

    # The listeners of a parent that take a route.
    listenersOn:
      args: [route, parent]
      let:
        labels: gateways.labelsFor(parent, meta.namespaceOf(route))
        attachments: >-
          claims(route).filter(claim, claim.title == gateways.title(parent))
            .map(claim, routeAttachment(route, claim.reference, parent, labels))
      return: attachments.map(one, one.obstacle == '', one.listeners).flatten()

    attached:
      args: [route, parent]
      return: { route: route, listeners: 'listenersOn(route, parent)' }

    # Some lists of routes as one list of {route, listeners}, each route once.
    attachedAll:
      args: [lists, parent]
      let:
        all: atMost(lists.flatten(), maxRivals * 4, 'matches of other routes to compare')
        distinct: gateways.eachOnce(all, all.map(route, gateways.title(route)))
      return: atMost(distinct, maxRivals, 'other routes for one hostname').map(route, attached(route, parent))

    hostKeys:
      args: [parentTitle, names]
      return: names.map(hostname, parentTitle + ' ' + hostname)

    matchKeys:
      args: [object, parentTitle]
      let:
        titles: matchTitles(object)
      return: hostKeys(parentTitle, hostnames(object)).map(key, titles.map(title, key + ' ' + title)).flatten()

    # Whether another HTTPRoute names a parent and has this very hostname.
    hasOthersFor:
      args: [parent, hostname]
      return: cluster.seen('byHost', gateways.title(parent) + ' ' + hostname).size() > 0

    # The attachedParents of a route. For files, which often leave a Gateway out, also a bare one for each such.
    parentsOf:
      args: [object, request]
      let:
        unseen: >-
          claims(object).filter(claim, request.origin == 'file' && cluster.seen('gateways.byTitle', claim.title) == [])
      return: >-
        attachedParents(object) + unseen.map(claim, {'kind': dyn(claim.target.kind), 'spec': dyn({}),
          'metadata': dyn({'namespace': claim.target.namespace, 'name': claim.target.name})})

    # The HTTPS listeners of a parent that have one of a route's very hostnames, and no other HTTPRoute. A listener with
    # a wildcard may be there for other hosts.
    idleListeners:
      args: [object, parent]
      return: >-
        gateways.listeners(parent).filter(one, one.protocol == 'HTTPS' && has(one.hostname)
          && one.hostname in hostnames(object) && !hasOthersOn(parent, one))

    hasOthersOn:
      args: [parent, listener]
      let:
        wildcard: "'*.' + listener.hostname.substring(listener.hostname.indexOf('.') + 1)"
        keys: hostKeys(gateways.title(parent), [listener.hostname, wildcard, ''])
      return: keys.exists(key, cluster.find('byHost', key).exists(route, listener in listenersOn(route, parent)))

    # What shadowedMatches gives for a route on one of its parents.
    shadowsOn:
      args: [object, parent]
      let:
        rivals: matchKeys(object, gateways.title(parent)).map(key, cluster.seen('byMatch', key))
      return: shadowedMatches(attached(object, parent), attachedAll(rivals, parent))

    # What redirectLoop gives for a route on one of its parents. Few routes redirect, so the loop is sought among those,
    # and the rest are read only to confirm it. Any of them could end a loop that changes the path.
    loopOn:
      args: [object, parent]
      let:
        parentTitle: gateways.title(parent)
        own: attached(object, parent)
        redirects: filters(object).map(filter, filter.?requestRedirect).unwrapOpt()
        destinations: hostKeys(parentTitle, redirects.map(redirect, redirect.?hostname).unwrapOpt())
        suspected: >-
          redirectLoop(parent, own, attachedAll(destinations.map(key, cluster.seen('redirectsByHost', key)), parent))
        keys: hostKeys(parentTitle, suspected.value().hostnames)
        rivals: >-
          has(suspected.value().filter.path) ? keys.map(key, cluster.find('byHost', key))
          : keys.map(key, cluster.seen('byHost', key))
      return: >-
        redirects.size() == 0 || !suspected.hasValue() ? optional.none()
        : redirectLoop(parent, own, attachedAll(rivals, parent))

  indexes:
    byMatch:
      kinds: [HTTPRoute, GRPCRoute, TLSRoute]
      keys: parentTitles(object).map(title, matchKeys(object, title)).flatten()
      value: gateways.summary(object)

    byHost:
      kinds: [HTTPRoute]
      keys: parentTitles(object).map(title, hostKeys(title, hostnames(object))).flatten()
      value: gateways.summary(object)

    redirectsByHost:
      kinds: [HTTPRoute]
      when: filters(object).exists(filter, has(filter.requestRedirect))
      keys: parentTitles(object).map(title, hostKeys(title, hostnames(object))).flatten()
      value: gateways.summary(object)
