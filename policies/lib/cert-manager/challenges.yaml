apiVersion: portcullis/v1
kind: Library
metadata:
  name: challenges
spec:
  summary: How HTTP-01 challenges are reached, and the paths and Services that keep requests from them.
  # prettier-ignore
  imports:
    [acme, annotations, certificates, controllers, entrances, ingress, issuers, meta, neighbours, prefixes, redirects,
     regex-mode, services, serving]
  # prettier-ignore
  exports:
    [bypassedBy, contestedHosts, doorFor, httpSolversOf, httpSolversOfSecrets, isHarmedBy, isProvedOverHttp, longPaths,
     maxIngresses, maxPatterns, mayBeBypassed, shadowingPath]

  data:
    # The most long paths that one rule can try as patterns, at about 5,000 steps each.
    maxPatterns: 100
    # Comparing two selectors costs about 30 steps, of a rule's 1,000,000.
    maxSelectorsCompared: 20000
    # The most Ingresses for which one rule can look for a bypass, at up to 300 steps each.
    maxIngresses: 3000

  functions:
    # The solvers that prove some of the names over HTTP.
    httpSolversFor:
      args: [issuer, ns, names]
      let:
        solvers: issuers.named(issuer, ns).?spec.acme.solvers.orValue([])
        chosen: names.map(name, [?acmeSolverFor(solvers, name, {})]).flatten()
      return: >-
        !solvers.exists(solver, has(solver.http01)) ? []
        : chosen.filter(solver, solver.?http01.ingress.hasValue()).distinct()

    # The HTTP-01 solvers of the Certificates that write the Secrets of some tls entries.
    httpSolversOfSecrets:
      args: [ns, entries]
      let:
        writers: entries.map(e, cluster.seen('certificates.bySecret', ns + '/' + e.?secretName.orValue(''))).flatten()
      return: writers.map(c, httpSolversFor(c.issuer, ns, c.names)).flatten()

    # The HTTP-01 solvers that prove the hosts of a neighbouring Ingress.
    httpSolversOf:
      args: [neighbour]
      let:
        ns: neighbour.route.namespace
      return: >-
        neighbour.issuer == null ? httpSolversOfSecrets(ns, neighbour.tls)
        : httpSolversFor(neighbour.issuer, ns, neighbour.tls.map(entry, entry.?hosts.orValue([])).flatten())

    # Whether some other Ingress has a host certified over HTTP.
    isProvedOverHttp:
      args: [host]
      let:
        others: atMost(cluster.seen('neighbours.byTlsHost', host), 5000, 'Ingresses with a tls entry for one host')
      return: others.exists(n, httpSolversOf(n).size() > 0)

    # Whether one of an Ingress's nginx annotations spoils a challenge whose path is added to that Ingress.
    isHarmedBy:
      args: [object, name]
      let:
        text: annotations.value(object, name)
        rewrites: name == 'rewrite-target' && text != '' && !text.matches('^[$](request_)?uri$')
        redirectsAll: name in ['permanent-redirect', 'temporal-redirect'] && text != ''
        answersAll: name == 'configuration-snippet' && redirects.answersEveryRequest(text)
        shutsOut: >-
          name in ['whitelist-source-range', 'allowlist-source-range']
          && prefixes.restrictsSources(object, annotations.prefix(object) + name)
        changesProtocol: name == 'backend-protocol' && text.upperAscii() in ['HTTPS', 'GRPC', 'GRPCS', 'FCGI']
      return: rewrites || redirectsAll || answersAll || shutsOut || changesProtocol

    # The paths of an Ingress that are long enough for nginx to try them before a challenge's, were they patterns.
    longPaths:
      args: [object]
      return: ingress.unusualPaths(object).filter(p, p.path.size() >= acme.sampleChallengePath.size())

    # The hosts on which another Ingress may have a shadowingPath, of those given, as a set.
    contestedHosts:
      args: [hosts]
      return: setOf(hosts.filter(host, cluster.seen('longPathsByHost', host).size() > 0))

    # A regular expression of another Ingress that takes the challenges for a host, as an optional {id, host, path}.
    # `hostCount` says for how many hosts the rule asks.
    shadowingPath:
      args: [host, hostCount]
      let:
        nearby: atMost(cluster.seen('longPathsByHost', host).flatten(), 20000 / hostCount, 'long paths near one host')
        long: atMost(nearby.filter(p, p.host == host), maxPatterns / hostCount, 'long paths to try on one host')
        shadowing: long.filter(p, regexMode.shadows(p.path, acme.sampleChallengePath))
        suspects: setOf(shadowing.map(p, p.id))
        winner: >-
          cluster.seen('neighbours.openEndedByHost', host)
            .findFirst(n, n.id in suspects && serving.controllersFor(n.route).size() > 0)
      return: shadowing.findFirst(p, winner.?id == optional.of(p.id))

    # Whether any Service of a namespace could bypass a controller. Ask this first: it is false in most clusters.
    mayBeBypassed:
      args: [ns]
      return: >-
        cluster.seen('services.port80ByNamespace', ns).size() > 0
        && (cluster.seen('port80Holders', ns).size() > 0 || controllers.inSight.exists(c, !hasOwnAddress(c)))

    # The Service that seems to be the way in to the pods behind an Ingress, past its controller, as an optional.
    # `backends` have a name each, and `ingressCount` says for how many Ingresses the rule asks.
    doorFor:
      args: [route, backends, ingressCount]
      let:
        names: setOf(backends.map(backend, backend.?name.orValue('')))
        found: names.map(name, cluster.seen('services.byId', route.namespace + '/' + name)).flatten()
        doors: found.map(service, doorsTo(service, maxSelectorsCompared / ingressCount / size(found))).flatten()
      return: doors.findFirst(door, bypasses(door, serving.controllersFor(route), door.name in names))

    # The Services that offer port 80 of the same pods as a Service, which may be one of them.
    doorsTo:
      args: [service, limit]
      let:
        alike: labelKeys(service).map(key, cluster.seen('doorsByLabel', key)).flatten()
      return: >-
        atMost(alike, limit, 'Services on port 80 that share a label with one backend')
          .filter(door, selectSamePods(door, service))

    # An Ingress with HTTP-01 challenges whose controller a Service seems to bypass, as an optional neighbour.
    bypassedBy:
      args: [service]
      let:
        others: >-
          atMost(cluster.seen('services.byNamespace', service.namespace), maxSelectorsCompared,
            'Services in this namespace')
        twins: others.filter(other, selectSamePods(service, other))
        direct: 'mayBypass(service, true) ? ingressesOf([service]) : []'
        indirect: 'mayBypass(service, false) ? ingressesOf(twins) : []'
        candidates: atMost(direct + indirect, maxIngresses, 'Ingresses for the pods of this Service')
      return: >-
        candidates.findFirst(n, n.tls.size() > 0 && httpSolversOf(n).size() > 0
          && bypasses(service, serving.controllersFor(n.route), n.backends.exists(b, b.name == service.name)))

    ingressesOf:
      args: [backends]
      return: backends.map(s, cluster.seen('neighbours.byService', s.namespace + '/' + s.name)).flatten()

    mayBypass:
      args: [service, isBackend]
      return: controllers.inSight.exists(c, bypasses(service, [c], isBackend))

    # Whether a Service that offersPort80 seems to be the way in to its pods, rather than the controllers that serve
    # them. A backend of type NodePort is a common leftover, so that alone is not enough while they have a way in.
    bypasses:
      args: [service, served, isBackend]
      let:
        looksLikeFrontDoor: '!isBackend || service.ports.exists(p, p.?port.orValue(0) == 443)'
        isNeeded: '!served.exists(c, hasOwnAddress(c) || !looksLikeFrontDoor && entrances.of(c).size() > 0)'
      return: >-
        served.size() > 0 && (holdsPort80(service) || isNeeded) && !served.exists(c, entrances.exposes(service, c))

    hasOwnAddress:
      args: [controller]
      return: >-
        controller.hostNetwork || 80 in controller.hostPorts
        || entrances.of(controller).exists(s, s.hasAddress || s.externalIPs)

    holdsPort80:
      args: [service]
      return: service.externalIPs || service.ports.exists(p, p.?nodePort.orValue(0) == 80)

    selectSamePods:
      args: [a, b]
      return: (hasLabels(a.selector, b.selector) || hasLabels(b.selector, a.selector)) && b.selector.size() > 0

    labelKeys:
      args: [service]
      return: service.selector.transformList(key, value, service.namespace + '/' + key + '=' + string(value))

  indexes:
    # The longPaths of each Ingress that has an open-ended path, by their hosts.
    longPathsByHost:
      kinds: [Ingress]
      when: longPaths(object).size() > 0 && ingress.openEndedPaths(object).size() > 0
      keys: longPaths(object).map(p, p.host)
      value: "longPaths(object).map(p, {'id': meta.id(object), 'host': p.host, 'path': p.path})"

    # The Services that offer port 80, by each NAMESPACE/KEY=VALUE of their selector.
    doorsByLabel:
      kinds: [Service]
      when: services.offersPort80(services.summary(object))
      keys: labelKeys(services.summary(object))
      value: services.summary(object)

    # The Services of a namespace that have port 80 of the nodes or of an external address to themselves.
    port80Holders:
      kinds: [Service]
      when: services.offersPort80(services.summary(object)) && holdsPort80(services.summary(object))
      keys: meta.namespaceOf(object)
      value: 'true'
