apiVersion: portcullis/v1
kind: Library
metadata:
  name: ingress
spec:
  summary: The hosts, paths and backends that an Ingress lists.
  imports: [caps]
  # prettier-ignore
  exports:
    [backendOf, backendPort, distinctServices, everyPath, hasRepeatedPaths, hostSet, hosts, isCatchAll, isOpenEnded,
     locationKey, looksLikePattern, namedHosts, openEndedPaths, paths, rewritesAPath, rules, services, tlsEntries,
     unusualPaths]

  functions:
    rules:
      args: [object]
      return: object.?spec.rules.orValue([])

    hosts:
      args: [object]
      return: rules(object).map(rule, rule.?host.orValue('')).distinct()

    # The same as the keys of a map, to look one up at once among hundreds.
    hostSet:
      args: [object]
      return: setOf(hosts(object))

    namedHosts:
      args: [object]
      return: hosts(object).filter(host, host != '')

    isCatchAll:
      args: [object]
      return: rules(object).size() == 0 && object.?spec.defaultBackend.service.hasValue()

    tlsEntries:
      args: [object]
      return: object.?spec.tls.orValue([])

    # `entry` is the item of spec.rules[].http.paths. ingress-nginx treats ImplementationSpecific as Prefix.
    everyPath:
      args: [object]
      return: >-
        rules(object)
          .map(rule, rule.?http.paths.orValue([])
              .map(entry, {'entry': entry, 'host': rule.?host.orValue(''),
                'path': entry.?path.orValue('') == '' ? '/' : entry.path,
                'type': entry.?pathType.orValue('ImplementationSpecific'),
                'exact': entry.?pathType.orValue('') == 'Exact'})).flatten()

    # Without those that cert-manager adds for a challenge.
    paths:
      args: [object]
      return: everyPath(object).filter(p, !isChallengePath(p))

    hasRepeatedPaths:
      args: [object]
      return: paths(object).size() > 1 && paths(object).map(p, locationKey(p)).distinct().size() < paths(object).size()

    # Those with characters beyond letters, digits, - _ and /. Most Ingresses have none.
    unusualPaths:
      args: [object]
      return: paths(object).filter(p, p.path != '/' && !p.path.matches('^[A-Za-z0-9_/-]*$'))

    openEndedPaths:
      args: [object]
      return: unusualPaths(object).filter(p, isOpenEnded(p.path))

    # The `service` of each backend. For the AWS controller, use-annotation names an action rather than a Service.
    services:
      args: [object]
      return: >-
        (paths(object).filter(p, p.entry.?backend.service.hasValue()).map(p, p.entry.backend.service)
          + [?object.?spec.defaultBackend.service]).filter(service, service.?port.name.orValue('') != 'use-annotation')

    # Each once, however many paths lead to it.
    distinctServices:
      args: [object]
      return: >-
        services(object).size() == 1 || services(object).size() > caps.maxCompared ? services(object)
        : services(object).distinct()

    isChallengePath:
      args: [location]
      return: >-
        location.path.startsWith('/.well-known/acme-challenge/')
        && location.entry.?backend.service.name.orValue('').startsWith('cm-acme-http-solver-')

    rewritesAPath:
      args: [object, target]
      return: target != '' && everyPath(object).exists(p, p.path != target)

    # The port's name, or its number as text.
    backendPort:
      args: [service]
      return: >-
        service.?port.name.orValue('') != '' ? service.port.name : string(service.?port.number.orValue(0))

    backendOf:
      args: [location]
      return: location.entry.?backend.service.optMap(s, s.?name.orValue('') + ':' + backendPort(s)).orValue('')

    # Equal for two paths that compete for one location in nginx.conf.
    locationKey:
      args: [location]
      return: >-
        (location.exact ? 'exact ' : 'prefix ') + location.host + location.path

    # Globs, regular expressions and {placeholders}, but not the brackets and dollars that real URLs hold.
    looksLikePattern:
      args: [path]
      return: path.matches(r'[*?|^\\[]|\.\+|\$$|/\{[A-Za-z]')

    # Matches from its first character on, as /(.*) does, so it can swallow shorter paths.
    isOpenEnded:
      args: [path]
      return: path.size() > 1 && path.substring(1, 2) in ['(', '?', '.', '*', '['] && !path.startsWith('/.well-known/')
