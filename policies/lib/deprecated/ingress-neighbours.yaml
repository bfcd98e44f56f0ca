apiVersion: portcullis/v1
kind: Library
metadata:
  name: ingress-neighbours
spec:
  deprecated: true
  summary: How to find the Ingresses that share a host, a path, a Service or a Secret.
  imports: [meta, neighbours, regex-mode]
  data:
    # Of the Ingresses that share one host or Service, so many are looked at: a review must not slow down with the
    # cluster.
    maxNeighbours: 20
  let:
    creationTime: meta.creationTime(object)
  functions:
    # The Ingresses that put a host of this one in regex mode.
    regexNeighbours:
      args: [host]
      return: >-
        firstFew(cluster.seen('ingresses', 'regex ' + host))
          .filter(n, nginxPrefix in n.regexUnder && sharesController(n))
    plainNeighbourPaths: { args: [host], return: 'regexMode.plainNeighbourPaths(object, host)' }
    openEndedNeighbourPaths: { args: [host], return: 'regexMode.openEndedNeighbourPaths(object, host)' }
    pathsOn:
      args: [host, others]
      return: >-
        others.map(n, n.paths.filter(q, q.host == host)
          .map(q, {'id': n.id, 'host': host, 'path': q.path, 'exact': q.exact, 'backend': q.backend})).flatten()
    firstFew:
      args: [found]
      return: >-
        found.size() > maxNeighbours ? found.slice(0, maxNeighbours) : found
    isOlderThan: { args: [neighbour], return: 'neighbours.isOlderThan(object, neighbour)' }
    # Whether another Ingress ends up in the same nginx.conf as the one under review.
    sharesController:
      args: [neighbour]
      let:
        route: neighbour.route
        # A manifest that is not stored yet will be given the class that this one was given.
        awaitsClass: >-
          routeClass(route) == '' && neighbour.created == ''
          && known(ownClass == defaultClassName || ingressClassNames == [ownClass]).orValue(false)
      return: >-
        (servingControllers.size() == 0 ? routeClass(route) == ownClass
         : takesClass(nginx, route) && watchesNamespace(nginx, route.namespace))
        || awaitsClass
    prefixesSetting: { args: [name, mustBeTrue], return: 'neighbours.prefixesSetting(object, name, mustBeTrue)' }
  indexes:
    # Keys start with what they find:
    #   exact HOST/PATH, prefix HOST/PATH   the owners of a location
    #   host HOST, tls HOST                 those with a rule, or a tls entry, for the host
    #   regex HOST                          those that put the host in regex mode
    #   open HOST                           those of them with an open-ended path there
    #   plain HOST                          the others, if they have a path but / there
    #   service NS/NAME, secret NS/NAME     the users of a Service or TLS Secret
    #   auth NS/NAME                        the users of a password Secret
    #   issued NS                           those that ask cert-manager for certificates
    #   in NS, all                          those of a namespace, and all, but for cert-manager's solvers
    #   catch-all                           those with a defaultBackend and no rules
    #   source-ranges                       those that filter by client address
    #   snippets                            those with a snippet under the standard prefix
    ingresses:
      kinds: [Ingress]
      let:
        ns: object.metadata.namespace
        canaryUnder: prefixesSetting('canary', true)
        regexUnder: >-
          prefixesSetting('use-regex', true)
          + prefixesSetting('rewrite-target', false)
            .filter(prefix, rewritesAPath(annotations[prefix + 'rewrite-target']))
        passwordFiles: >-
          prefixesSetting('auth-secret', false)
            .filter(prefix, prefix + 'auth-type' in annotations
              && annotations[?prefix + 'auth-secret-type'].orValue('') != 'auth-map')
            .map(prefix, qualifiedName(ns, annotations[prefix + 'auth-secret']))
      keys: >-
        (ingressPaths.map(p, locationKey(p))
         + ingressHosts.map(host, 'host ' + host)
         + tlsEntries.map(entry, entry.?hosts.orValue([]).map(host, 'tls ' + host)).flatten()
         + (canaryUnder.size() > 0 ? []
            : regexUnder.size() > 0 ? ingressHosts.map(host, 'regex ' + host) + openEndedPaths.map(p, 'open ' + p.host)
            : ingressPaths.filter(p, p.exact || p.path != '/').map(p, 'plain ' + p.host))
         + ingressServices.map(service, 'service ' + ns + '/' + service.?name.orValue(''))
         + tlsEntries.filter(entry, has(entry.secretName)).map(entry, 'secret ' + ns + '/' + entry.secretName)
         + passwordFiles.map(secret, 'auth ' + secret)
         + (isCatchAll ? ['catch-all'] : [])
         + (asksForCertificates ? ['issued ' + ns] : [])
         + (isSolver(object) ? [] : ['in ' + ns, 'all'])
         + (annotationKeys.exists(key, key.startsWith(standardPrefix) && key.endsWith('-snippet')) ? ['snippets'] : [])
         + (annotationKeys.exists(key, restrictsSources(key)) ? ['source-ranges'] : [])).distinct()
      value:
        id: ns + '/' + object.metadata.name
        created: creationTime
        route: ingressRoute(object)
        canaryUnder: canaryUnder
        regexUnder: regexUnder
        passthroughUnder: prefixesSetting('ssl-passthrough', true)
        paths: >-
          ingressPaths.map(p, {'host': p.host, 'path': p.path, 'exact': p.exact, 'backend': backendOf(p)})
        backends: ingressServices.map(s, s.?name.orValue('') + ':' + backendPort(s)).distinct()
        tls: tlsEntries
        issuer: >-
          asksForCertificates ? ownIssuerRef : null
