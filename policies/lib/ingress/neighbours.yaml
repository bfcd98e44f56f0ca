apiVersion: portcullis/v1
kind: Library
metadata:
  name: neighbours
spec:
  summary: The other Ingresses that share a host, a path, a Service or a Secret.
  imports: [certificates, classes, ingress, meta, nginx, serving]
  # prettier-ignore
  exports:
    [all, byHost, byLocation, byNamespace, byService, byTlsHost, byTlsSecret, catchAlls, comesFirst, isOlderThan,
     leadsAlike, openEndedByHost, pathsOn, plainByHost, regexByHost, sharesController, summary, usesBackend]

  functions:
    # What the indexes of this module keep of an Ingress. They cannot know its controller's prefix, so each setting
    # is a list of the prefixes under which it is made.
    summary:
      args: [object]
      let:
        paths: >-
          ingress.paths(object)
            .map(p, {'host': p.host, 'path': p.path, 'exact': p.exact, 'backend': ingress.backendOf(p)})
        rewritesUnder: >-
          prefixesSetting(object, 'rewrite-target', false)
            .filter(prefix, ingress.rewritesAPath(object, meta.annotations(object)[prefix + 'rewrite-target']))
      return:
        id: meta.id(object)
        name: meta.name(object)
        created: meta.creationTime(object)
        route: classes.route(object)
        canaryUnder: prefixesSetting(object, 'canary', true)
        regexUnder: prefixesSetting(object, 'use-regex', true) + rewritesUnder
        passthroughUnder: prefixesSetting(object, 'ssl-passthrough', true)
        paths: paths
        # This costs memory, so it is kept only where a search of all paths for each host would be slow.
        pathsByHost: 'ingress.hosts(object).size() > 10 ? grouped(paths, paths.map(p, p.host)) : null'
        backends: >-
          ingress.distinctServices(object).map(s, {'name': s.?name.orValue(''), 'port': ingress.backendPort(s)})
        tls: ingress.tlsEntries(object)
        issuer: 'certificates.areAskedFor(object) ? certificates.ownIssuerRef(object) : null'

    # The paths of a neighbour on one host, as {host, path, exact, backend}.
    pathsOn:
      args: [neighbour, host]
      return: >-
        neighbour.pathsByHost == null ? neighbour.paths.filter(p, p.host == host)
        : neighbour.pathsByHost[?host].orValue([])

    # Whether a neighbour sends requests to a Service of its namespace, at a port's name or its number as text.
    usesBackend:
      args: [neighbour, name, port]
      return: name + ':' + port in backendSet(neighbour)

    backendSet:
      args: [neighbour]
      return: setOf(neighbour.backends.map(backend, backend.name + ':' + backend.port))

    # Whether a neighbour has the host and path of a location, and names the same Service and port for them.
    leadsAlike:
      args: [neighbour, location]
      return: location.host + location.path + ' ' + ingress.backendOf(location) in pathSet(neighbour)

    pathSet:
      args: [neighbour]
      return: setOf(neighbour.paths.map(p, p.host + p.path + ' ' + p.backend))

    # What an Ingress does to the paths of its hosts: 'regex', 'plain', or 'canary' for nothing.
    pathMode:
      args: [object]
      let:
        own: summary(object)
      return: >-
        own.canaryUnder.size() > 0 ? 'canary' : own.regexUnder.size() > 0 ? 'regex' : 'plain'

    # Whether an object was created before a neighbour. In `scan` and on UPDATE, the one under review may be the older.
    isOlderThan:
      args: [object, neighbour]
      return: >-
        meta.creationTime(object) != '' && neighbour.created != '' && meta.creationTime(object) < neighbour.created

    # Whether a neighbour ends up in the same nginx.conf as an Ingress.
    sharesController:
      args: [object, neighbour]
      let:
        route: neighbour.route
        class: classes.ownClass(object)
        isServedAlike: >-
          serving.controllersOf(object).size() == 0 ? classes.routeClass(route) == class
          : serving.servesRoute(nginx.controller(object), route)
        # A manifest that is not stored yet will be given the class that this one was given.
        awaitsClass: >-
          classes.routeClass(route) == '' && cluster.isFromFile('Ingress', route.namespace, neighbour.name)
          && known(class == classes.defaultName || classes.names == [class]).orValue(false)
      return: isServedAlike || awaitsClass

    # Whether a neighbour wins where it competes with an Ingress: it has the same controller, and is not the younger.
    comesFirst:
      args: [object, neighbour]
      return: '!isOlderThan(object, neighbour) && sharesController(object, neighbour)'

    # The prefixes under which an Ingress gives an annotation a value, or switches it on.
    prefixesSetting:
      args: [object, name, mustBeTrue]
      let:
        written: meta.annotations(object)
        keys: meta.annotationKeys(object).filter(key, key.endsWith('/' + name))
      return: >-
        keys.filter(key, mustBeTrue ? meta.isTrue(written[key]) : written[key] != '')
          .map(key, meta.keyPrefix(key) + '/')

  indexes:
    # The Ingresses that have a path, by its ingress.locationKey. Every index of this module gives neighbours: {id,
    # name, created, route, paths, backends, tls, issuer, canaryUnder, regexUnder, passthroughUnder}.
    byLocation:
      kinds: [Ingress]
      keys: ingress.paths(object).map(p, ingress.locationKey(p))
      value: summary(object)

    # The Ingresses with a rule for a host; '' is the default host.
    byHost:
      kinds: [Ingress]
      keys: ingress.hosts(object)
      value: summary(object)

    # The Ingresses with a tls entry for a host.
    byTlsHost:
      kinds: [Ingress]
      keys: ingress.tlsEntries(object).map(entry, entry.?hosts.orValue([])).flatten()
      value: summary(object)

    # The Ingresses that put a host in regex mode.
    regexByHost:
      kinds: [Ingress]
      when: pathMode(object) == 'regex'
      keys: ingress.hosts(object)
      value: summary(object)

    # The Ingresses that put a host in regex mode and have an open-ended path on it.
    openEndedByHost:
      kinds: [Ingress]
      when: pathMode(object) == 'regex'
      keys: ingress.openEndedPaths(object).map(p, p.host)
      value: summary(object)

    # The Ingresses without regular expressions that have an Exact path, or one other than /, on a host.
    plainByHost:
      kinds: [Ingress]
      when: pathMode(object) == 'plain'
      keys: ingress.paths(object).filter(p, p.exact || p.path != '/').map(p, p.host)
      value: summary(object)

    # The Ingresses that send requests to a Service, by its NAMESPACE/NAME.
    byService:
      kinds: [Ingress]
      keys: ingress.services(object).map(service, meta.namespaceOf(object) + '/' + service.?name.orValue(''))
      value: summary(object)

    # The Ingresses that take a certificate from a Secret, by its NAMESPACE/NAME.
    byTlsSecret:
      kinds: [Ingress]
      keys: >-
        ingress.tlsEntries(object).filter(entry, has(entry.secretName))
          .map(entry, meta.namespaceOf(object) + '/' + entry.secretName)
      value: summary(object)

    # The Ingresses of a namespace, without cert-manager's solvers.
    byNamespace:
      kinds: [Ingress]
      when: '!certificates.isSolver(object)'
      keys: meta.namespaceOf(object)
      value: summary(object)

    # Every Ingress but cert-manager's solvers.
    all:
      kinds: [Ingress]
      when: '!certificates.isSolver(object)'
      value: summary(object)

    # The Ingresses with a defaultBackend and no rules.
    catchAlls:
      kinds: [Ingress]
      when: ingress.isCatchAll(object)
      value: summary(object)
