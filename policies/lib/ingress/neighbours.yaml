apiVersion: portcullis/v1
kind: Library
metadata:
  name: neighbours
spec:
  summary: The other Ingresses that share a host, a path, a Service or a Secret.
  imports: [certificates, classes, ingress, meta, nginx, prefixes, serving]
  # prettier-ignore
  exports:
    [all, byHost, byLocation, byNamespace, byPasswordSecret, byService, byTlsHost, byTlsSecret, catchAlls, isOlderThan,
     issuedByNamespace, openEndedByHost, plainByHost, regexByHost, sharesController, sourceFiltered, withSnippets]

  functions:
    # What the indexes of this module keep of an Ingress. They cannot know its controller's prefix, so each setting
    # is a list of the prefixes under which it is made.
    summary:
      args: [object]
      return:
        id: meta.id(object)
        name: meta.name(object)
        created: meta.creationTime(object)
        route: classes.route(object)
        canaryUnder: prefixesSetting(object, 'canary', true)
        regexUnder: >-
          prefixesSetting(object, 'use-regex', true)
          + prefixesSetting(object, 'rewrite-target', false)
              .filter(prefix, ingress.rewritesAPath(object, meta.annotations(object)[prefix + 'rewrite-target']))
        passthroughUnder: prefixesSetting(object, 'ssl-passthrough', true)
        paths: >-
          ingress.paths(object)
            .map(p, {'host': p.host, 'path': p.path, 'exact': p.exact, 'backend': ingress.backendOf(p)})
        backends: >-
          ingress.services(object).map(s, {'name': s.?name.orValue(''), 'port': ingress.backendPort(s)}).distinct()
        tls: ingress.tlsEntries(object)
        issuer: 'certificates.areAskedFor(object) ? certificates.ownIssuerRef(object) : null'

    # What an Ingress does to the paths of its hosts: 'regex', 'plain', or 'canary' for nothing.
    pathMode:
      args: [object]
      let:
        own: summary(object)
      return: >-
        own.canaryUnder.size() > 0 ? 'canary' : own.regexUnder.size() > 0 ? 'regex' : 'plain'

    # The Secrets from which an Ingress reads an htpasswd file, as NAMESPACE/NAME.
    passwordFiles:
      args: [object]
      return: >-
        prefixesSetting(object, 'auth-secret', false)
          .filter(prefix, prefix + 'auth-type' in meta.annotations(object)
            && meta.annotations(object)[?prefix + 'auth-secret-type'].orValue('') != 'auth-map')
          .map(prefix, meta.qualifiedName(meta.namespaceOf(object), meta.annotations(object)[prefix + 'auth-secret']))

    # In `scan` and on UPDATE the Ingress under review may be the one that came first, and wins.
    isOlderThan:
      args: [object, neighbour]
      return: >-
        meta.creationTime(object) != '' && neighbour.created != '' && meta.creationTime(object) < neighbour.created

    # Whether another Ingress ends up in the same nginx.conf as the one under review.
    sharesController:
      args: [object, neighbour]
      let:
        route: neighbour.route
        # A manifest that is not stored yet will be given the class that this one was given.
        awaitsClass: >-
          classes.routeClass(route) == '' && cluster.isFromFile('Ingress', route.namespace, neighbour.name)
          && known(classes.ownClass(object) == classes.defaultName || classes.names == [classes.ownClass(object)])
              .orValue(false)
      return: >-
        (serving.controllersOf(object).size() == 0 ? classes.routeClass(route) == classes.ownClass(object)
          : serving.takesClass(nginx.controller(object), route)
            && serving.watchesNamespace(nginx.controller(object), route.namespace))
        || awaitsClass

    # The prefixes under which an Ingress sets an annotation to a value, for indexes, which cannot know the
    # controller's.
    prefixesSetting:
      args: [object, name, mustBeTrue]
      return: >-
        meta.annotationKeys(object)
          .filter(key, key.endsWith('/' + name)
            && (mustBeTrue ? meta.isTrue(meta.annotations(object)[key]) : meta.annotations(object)[key] != ''))
          .map(key, meta.keyPrefix(key) + '/')

  indexes:
    # The Ingresses that have a location, by its locationKey.
    byLocation:
      kinds: [Ingress]
      keys: ingress.paths(object).map(p, ingress.locationKey(p))
      value: summary(object)

    # Those with a rule for a host; '' is the default host.
    byHost:
      kinds: [Ingress]
      keys: ingress.hosts(object)
      value: summary(object)

    # Those with a tls entry for a host.
    byTlsHost:
      kinds: [Ingress]
      keys: ingress.tlsEntries(object).map(entry, entry.?hosts.orValue([])).flatten()
      value: summary(object)

    # Those that put a host in regex mode.
    regexByHost:
      kinds: [Ingress]
      when: pathMode(object) == 'regex'
      keys: ingress.hosts(object)
      value: summary(object)

    # Those of them that have an open-ended path on the host.
    openEndedByHost:
      kinds: [Ingress]
      when: pathMode(object) == 'regex'
      keys: ingress.openEndedPaths(object).map(p, p.host)
      value: summary(object)

    # Those without regular expressions that have a path other than / on a host.
    plainByHost:
      kinds: [Ingress]
      when: pathMode(object) == 'plain'
      keys: ingress.paths(object).filter(p, p.exact || p.path != '/').map(p, p.host)
      value: summary(object)

    # Those that send requests to a Service, by its NAMESPACE/NAME.
    byService:
      kinds: [Ingress]
      keys: ingress.services(object).map(service, meta.namespaceOf(object) + '/' + service.?name.orValue(''))
      value: summary(object)

    # Those that take a certificate from a Secret, by its NAMESPACE/NAME.
    byTlsSecret:
      kinds: [Ingress]
      keys: >-
        ingress.tlsEntries(object).filter(entry, has(entry.secretName))
          .map(entry, meta.namespaceOf(object) + '/' + entry.secretName)
      value: summary(object)

    # Those that take an htpasswd file from a Secret, by its NAMESPACE/NAME.
    byPasswordSecret:
      kinds: [Ingress]
      keys: passwordFiles(object)
      value: summary(object)

    # Those of a namespace that ask cert-manager for certificates.
    issuedByNamespace:
      kinds: [Ingress]
      when: certificates.areAskedFor(object)
      keys: meta.namespaceOf(object)
      value: summary(object)

    # Those of a namespace, without cert-manager's solvers.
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

    # Those with a defaultBackend and no rules.
    catchAlls:
      kinds: [Ingress]
      when: ingress.isCatchAll(object)
      value: summary(object)

    # Those that filter requests by client address.
    sourceFiltered:
      kinds: [Ingress]
      when: meta.annotationKeys(object).exists(key, prefixes.restrictsSources(object, key))
      value: summary(object)

    # Those with a snippet under the standard prefix.
    withSnippets:
      kinds: [Ingress]
      when: prefixes.standardNames(object).exists(name, name.endsWith('-snippet'))
      value: summary(object)
