apiVersion: portcullis/v1
kind: Library
metadata:
  name: ingress
spec:
  summary: The hosts, paths and backends that an Ingress lists.
  # prettier-ignore
  exports:
    [backendOf, backendPort, distinctServices, everyPath, firstPathLike, firstTlsEntryFor, hasPath,
     hasRepeatedPaths, hostSet, hosts, isCatchAll, isOpenEnded, locationKey, looksLikePattern, namedHosts,
     openEndedPaths, openEndedPathsOn, paths, rewritesAPath, rules, services, tlsEntries, unusualPaths]

  functions:
    # The items of spec.rules.
    rules:
      args: [object]
      return: object.?spec.rules.orValue([])

    # The hosts of the rules, each once; '' stands for a rule without a host.
    hosts:
      args: [object]
      return: rules(object).map(rule, rule.?host.orValue('')).distinct()

    # The hosts of the rules as a set, in which `in` finds one at once among hundreds.
    hostSet:
      args: [object]
      return: setOf(hosts(object))

    # The hosts that the rules name, each once.
    namedHosts:
      args: [object]
      return: hosts(object).filter(host, host != '')

    # Whether an Ingress has a defaultBackend and no rules.
    isCatchAll:
      args: [object]
      return: rules(object).size() == 0 && object.?spec.defaultBackend.service.hasValue()

    # The items of spec.tls.
    tlsEntries:
      args: [object]
      return: object.?spec.tls.orValue([])

    # The first tls entry with a secretName. The Ingress must have one.
    firstTlsEntryFor:
      args: [object, secretName]
      return: tlsEntriesBySecret(object)[secretName][0]

    tlsEntriesBySecret:
      args: [object]
      return: grouped(tlsEntries(object), tlsEntries(object).map(entry, entry.?secretName.orValue('')))

    # The paths of all rules, as `paths` gives them, with those that cert-manager adds for a challenge.
    everyPath:
      args: [object]
      return: >-
        rules(object)
          .map(rule, rule.?http.paths.orValue([]).map(entry, locationOf(rule.?host.orValue(''), entry))).flatten()

    locationOf:
      args: [host, entry]
      return:
        entry: entry
        host: host
        path: "entry.?path.orValue('') == '' ? '/' : entry.path"
        type: entry.?pathType.orValue('ImplementationSpecific')
        exact: entry.?pathType.orValue('') == 'Exact'

    # The paths of all rules as {host, path, type, exact, entry}, where `entry` is the item of http.paths. Paths that
    # cert-manager adds for a challenge are left out.
    paths:
      args: [object]
      return: everyPath(object).filter(p, !isChallengePath(p))

    # Whether an Ingress has a path on a host, with any pathType.
    hasPath:
      args: [object, host, path]
      return: host + path in hostPathSet(object)

    hostPathSet:
      args: [object]
      return: setOf(paths(object).map(p, p.host + p.path))

    # Whether two paths of an Ingress compete for the same requests.
    hasRepeatedPaths:
      args: [object]
      return: paths(object).size() > 1 && paths(object).map(p, locationKey(p)).distinct().size() < paths(object).size()

    # The first path of an Ingress that competes for the same requests as one of its paths, which may be that path
    # itself.
    firstPathLike:
      args: [object, location]
      return: pathsByLocation(object)[locationKey(location)][0]

    pathsByLocation:
      args: [object]
      return: grouped(paths(object), paths(object).map(p, locationKey(p)))

    # The paths with characters beyond letters, digits, - _ and /. Most Ingresses have none.
    unusualPaths:
      args: [object]
      return: paths(object).filter(p, p.path != '/' && !p.path.matches('^[A-Za-z0-9_/-]*$'))

    # The paths that are patterns from their first character on, such as /(.*).
    openEndedPaths:
      args: [object]
      return: unusualPaths(object).filter(p, isOpenEnded(p.path))

    # The open-ended paths of an Ingress on one host.
    openEndedPathsOn:
      args: [object, host]
      return: openEndedPathsByHost(object)[?host].orValue([])

    openEndedPathsByHost:
      args: [object]
      return: grouped(openEndedPaths(object), openEndedPaths(object).map(p, p.host))

    # The `service` of each backend, the defaultBackend included.
    services:
      args: [object]
      let:
        ofPaths: paths(object).map(p, p.entry.?backend.service).unwrapOpt()
      # For the AWS controller, use-annotation names an action rather than a Service.
      return: (ofPaths + [?object.?spec.defaultBackend.service]).filter(s, s.?port.name.orValue('') != 'use-annotation')

    # The `service` of each backend, once for each Service and port, however many paths lead there.
    distinctServices:
      args: [object]
      let:
        listed: services(object)
        titles: listed.map(service, backendTitle(service))
        byTitle: grouped(listed, titles)
      # distinct() compares each map with all the others, which is the quicker way only for a few.
      return: 'listed.size() <= 20 ? listed.distinct() : titles.distinct().map(title, byTitle[title][0])'

    isChallengePath:
      args: [location]
      return: >-
        location.path.startsWith('/.well-known/acme-challenge/')
        && location.entry.?backend.service.name.orValue('').startsWith('cm-acme-http-solver-')

    # Whether a rewrite-target changes at least one path of an Ingress.
    rewritesAPath:
      args: [object, target]
      return: target != '' && everyPath(object).exists(p, pathIsRewritten(p, target))

    # The port of a backend's `service`: its name, or its number as text.
    backendPort:
      args: [service]
      return: >-
        service.?port.name.orValue('') != '' ? service.port.name : string(service.?port.number.orValue(0))

    # Where a path leads, as SERVICE:PORT; '' if its backend is not a Service.
    backendOf:
      args: [location]
      return: location.entry.?backend.service.optMap(service, backendTitle(service)).orValue('')

    backendTitle:
      args: [service]
      return: service.?name.orValue('') + ':' + backendPort(service)

    # A key that is equal for two paths that compete for the same requests. ImplementationSpecific counts as Prefix, as
    # it does for ingress-nginx.
    locationKey:
      args: [location]
      return: pathKey(location)

    # Whether a path looks like a glob, a regular expression or a {placeholder}. The brackets and dollars that real URLs
    # hold do not count.
    looksLikePattern:
      args: [path]
      return: path.matches(r'[*?|^\\[]|\.\+|\$$|/\{[A-Za-z]')

    # Whether a path is a pattern from its first character on, as /(.*) is, so that it can swallow shorter paths.
    isOpenEnded:
      args: [path]
      return: path.size() > 1 && path.substring(1, 2) in ['(', '?', '.', '*', '['] && !path.startsWith('/.well-known/')
