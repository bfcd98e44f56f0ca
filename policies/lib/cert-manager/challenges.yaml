apiVersion: portcullis/v1
kind: Library
metadata:
  name: challenges
spec:
  summary: How the HTTP-01 challenges of other Ingresses are reached, and what bypasses them.
  imports: [acme, caps, certificates, entrances, issuers, neighbours, services, serving]
  exports: [bypassesController, bypassesIngress, httpSolversOf, httpSolversOfSecrets, isProvedOverHttp]

  functions:
    # The solvers that prove some of the names over HTTP.
    httpSolversFor:
      args: [issuer, ns, names]
      let:
        solvers: issuers.named(issuer, ns).?spec.acme.solvers.orValue([])
      return: >-
        caps.firstFew(names).map(name, [?acme.solverFor(solvers, name, {})]).flatten().distinct()
          .filter(solver, solver.?http01.ingress.hasValue())

    # Those behind the Certificates that someone wrote for the Secrets of tls entries.
    httpSolversOfSecrets:
      args: [ns, entries]
      return: >-
        caps.firstFew(entries)
          .map(entry, cluster.seen('certificates.bySecret', ns + '/' + entry.?secretName.orValue(''))).flatten()
          .map(c, httpSolversFor(c.issuer, ns, c.names)).flatten()

    # Those of a neighbouring Ingress.
    httpSolversOf:
      args: [neighbour]
      let:
        ns: neighbour.route.namespace
      return: >-
        neighbour.issuer == null ? httpSolversOfSecrets(ns, neighbour.tls)
        : httpSolversFor(neighbour.issuer, ns, neighbour.tls.map(entry, entry.?hosts.orValue([])).flatten())

    bypassesIngress:
      args: [service, neighbour]
      return: bypassesController(service, neighbour.route, neighbour.backends.map(backend, backend.name))

    # Whether some other Ingress has the host certified over HTTP.
    isProvedOverHttp:
      args: [host]
      return: caps.firstFew(cluster.seen('neighbours.byTlsHost', host)).exists(n, httpSolversOf(n).size() > 0)

    # Whether a Service that offersPort80 seems to be the way in to the pods behind an Ingress's backends. A backend of
    # type NodePort is a common leftover, so that alone is not enough while the controller has a way in of its own.
    bypassesController:
      args: [service, route, backendNames]
      let:
        controllers: serving.controllersFor(route)
        isBackend: service.name in backendNames
        samePods: >-
          isBackend
          || caps.firstFew(backendNames)
              .exists(name, cluster.seen('services.byId', service.namespace + '/' + name)
                  .exists(backend, backend.selector.size() > 0
                    && (hasLabels(backend.selector, service.selector)
                      || hasLabels(service.selector, backend.selector))))
        holdsPort80: service.externalIPs || service.ports.exists(p, p.?nodePort.orValue(0) == 80)
        looksLikeFrontDoor: '!isBackend || service.ports.exists(p, p.?port.orValue(0) == 443)'
        hasOwnAddress: >-
          controllers.exists(c,
            c.hostNetwork || 80 in c.hostPorts || entrances.of(c).exists(s, s.hasAddress || s.externalIPs))
        hasEntrance: controllers.exists(c, entrances.of(c).size() > 0)
      return: >-
        samePods && controllers.size() > 0 && !controllers.exists(c, entrances.exposes(service, c))
        && (holdsPort80 || (!hasOwnAddress && (looksLikeFrontDoor || !hasEntrance)))
