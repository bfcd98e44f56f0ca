apiVersion: portcullis/v1
kind: Library
metadata:
  name: takeovers
spec:
  summary: The paths of protected Ingresses that a route, or an Ingress of another proxy, would serve instead.
  imports: [classes, controls, gateways, ingress, meta, neighbours, prefixes, routes]
  exports: [byIngress, byRoute, isNear, lostIn]

  functions:
    # Whether a protected Ingress has one of some hosts, or may, where they are wildcards or ''.
    isNear:
      args: [hosts]
      return: >-
        hosts.exists(host, host == '' || host.startsWith('*.') || cluster.seen('protectedByHost', host).size() > 0)

    # What a route takes over at a parent, as a list of {host, path, owner, rule, isWider}. `owner` is the Ingress.
    byRoute:
      args: [object, parent]
      let:
        listenerHosts: routes.listenersOn(object, parent).map(listener, listener.?hostname.orValue(''))
        hostnames: "routes.hostnames(object) == [''] ? listenerHosts.distinct() : routes.hostnames(object)"
        wide: hostnames.filter(name, name == '' || name.startsWith('*.'))
        own: claimsOfRoute(object, true)
        # Under a wildcard, only the hosts of its own backends matter, unless they have routes of their own.
        reached: >-
          (wide.size() == 0 ? [] : sharingBackends(own)).map(one, one.paths.map(path, path.host)).flatten()
            .filter(host, wide.exists(name, hostnamesMeet(name, host)) && !routes.hasOthersFor(parent, host))
        hosts: (hostnames + reached).distinct().filter(host, cluster.seen('protectedByHost', host).size() > 0)
      return: >-
        hosts.map(host, handovers(host, gateways.title(parent), own,
          routeClaimsAt(gateways.title(parent) + ' ' + host, stemsAround(own, host)))).flatten()

    # What an Ingress takes over, in the form of byRoute. `rule` is the item of its paths.
    byIngress:
      args: [object]
      let:
        class: classes.ownClass(object)
        hosts: ingress.hosts(object).filter(host, cluster.seen('protectedByHost', host).size() > 0)
      return: >-
        hosts.map(host, handovers(host, class, claimsOfIngress(object, host),
          ingressClaimsAt(host, stemsAround(claimsOfIngress(object, host), host)).filter(one, one.class == class)))
          .flatten()

    sharingBackends:
      args: [claims]
      return: >-
        claims.map(one, one.services).flatten().distinct().map(id, cluster.seen('protectedByService', id)).flatten()

    # A host may have thousands of paths. Only these can decide a request that some claims would take over.
    stemsAround:
      args: [claims, host]
      let:
        shared: sharingBackends(claims).map(one, one.paths.filter(path, path.host == host)).flatten()
      return: setOf((claims + shared).map(one, pathStems(one.path)).flatten()).map(stem, stem)

    routeClaimsAt:
      args: [place, stems]
      return: >-
        stems.map(stem, cluster.seen('routesByStem', place + stem)
          .map(route, claimsOfRoute(route, false).filter(one, pathStem(one.path) == stem)).flatten()).flatten()

    ingressClaimsAt:
      args: [host, stems]
      return: >-
        stems.map(stem, cluster.seen('ingressesByStem', host + stem).filter(other, other.canaryUnder.size() == 0)
          .map(other, neighbours.pathsOn(other, host).filter(one, pathStem(one.path) == stem).map(one, {
            'path': dyn(one.path), 'exact': dyn(one.exact), 'id': dyn(other.id),
            'class': dyn(classes.routeClass(other.route)),
            'service': dyn(other.route.namespace + '/' + one.backend.split(':')[0])})).flatten()).flatten()

    serviceId:
      args: [route, reference]
      return: reference.?namespace.orValue(meta.namespaceOf(route)) + '/' + reference.?name.orValue('')

    # A claim has the `services` that it leads to only if it is of the object under review.
    claimsOfRoute:
      args: [route, isOwn]
      return: >-
        routes.rules(route).map(rule, (rule.?matches.orValue([]).size() == 0 ? [{}] : rule.matches).map(match, {
          'path': dyn(match.?path.value.orValue('/')), 'exact': dyn(match.?path.type.orValue('') == 'Exact'),
          'isPartial': dyn(match.exists(key, key != 'path')), 'rule': dyn(rule),
          'services': dyn(isOwn ? rule.?backendRefs.orValue([]).map(one, serviceId(route, one)) : [])})).flatten()

    claimsOfIngress:
      args: [object, host]
      return: >-
        ingress.paths(object).filter(one, one.host == host).map(one, {
          'path': dyn(one.path), 'exact': dyn(one.exact), 'rule': dyn(one.entry),
          'services': dyn([meta.namespaceOf(object) + '/' + ingress.backendOf(one).split(':')[0]])})

    # A claim takes over a path if it is the same path, or overlaps it and leads to the same Service. An inner way in
    # is often left open on purpose, beside a protected public one.
    handovers:
      args: [host, wayIn, own, others]
      let:
        old: ingressClaimsAt(host, stemsAround(own, host))
        guardedClasses: old.filter(one, cluster.seen('protectedById', one.id).size() > 0).map(one, one.class).distinct()
      return: >-
        guardedClasses.filter(class, !wayIn.matches(classes.innerWords) || class.matches(classes.innerWords))
          .map(class, pathHandovers(old.filter(one, one.class == class), own + others)).flatten()
          .filter(one, one.to.?services.orValue([]).size() > 0)
          .filter(one, one.isSamePath || one.from.service in one.to.services && !isLeftOpen(host, one.to.path))
          .map(one, cluster.seen('protectedById', one.from.id).map(owner,
            {'host': dyn(host), 'path': dyn(one.from.path), 'owner': dyn(owner), 'rule': one.to.rule,
              'isWider': dyn(pathStem(one.to.path).size() < pathStem(one.from.path).size())})).flatten()

    # Whether a pattern of an Ingress without protection takes a path.
    isLeftOpen:
      args: [host, path]
      return: >-
        atMost(cluster.seen('openPatterns', host).flatten(), 200, 'patterns of one host')
          .exists(pattern, pcreFinds('(?i)^' + pattern, path).orValue(true))

    # The controls of a takeover's Ingress that some guards do not provide, and that an object does not ask for itself.
    lostIn:
      args: [takeover, guards, object]
      let:
        asked: takeover.owner.asked
        lost: asked.filter(one, !controls.isProvided(one.control, guards))
        own: controls.askedBy(object).map(one, one.control)
      return: 'takeover.owner.needsOne && lost.size() < asked.size() ? [] : lost.filter(one, !(one.control in own))'

    # A server-snippet may be about any path of the host.
    summary:
      args: [object]
      return:
        id: meta.id(object)
        paths: "ingress.paths(object).map(one, {'host': one.host, 'path': one.path})"
        asked: controls.askedBy(object).filter(one, one.name != 'server-snippet')
        needsOne: prefixes.standardValue(object, 'satisfy') == 'any'

    isProtected:
      args: [object]
      return: >-
        controls.askedBy(object).exists(one, one.name != 'server-snippet')
        && !classes.isForeign(classes.ownClass(object))

  indexes:
    protectedByHost:
      kinds: [Ingress]
      when: isProtected(object)
      keys: ingress.hosts(object)
      value: 'true'

    protectedById:
      kinds: [Ingress]
      when: isProtected(object)
      keys: meta.id(object)
      value: summary(object)

    protectedByService:
      kinds: [Ingress]
      when: isProtected(object)
      keys: ingress.services(object).map(service, meta.namespaceOf(object) + '/' + service.?name.orValue(''))
      value: summary(object)

    openPatterns:
      kinds: [Ingress]
      let:
        patterns: ingress.paths(object).filter(one, one.path.matches('[(|[]') && pathStem(one.path).matches('[(|[]'))
      when: patterns.size() > 0 && !isProtected(object)
      keys: patterns.map(one, one.host)
      value: patterns.map(one, one.path)

    ingressesByStem:
      kinds: [Ingress]
      keys: ingress.paths(object).map(one, one.host + pathStem(one.path))
      value: neighbours.summary(object)

    routesByStem:
      kinds: [HTTPRoute]
      let:
        stems: claimsOfRoute(object, false).map(one, pathStem(one.path))
        places: routes.claims(object).map(claim, routes.hostnames(object).map(host, claim.title + ' ' + host)).flatten()
      keys: places.map(place, stems.map(stem, place + stem)).flatten()
      value: gateways.summary(object)
