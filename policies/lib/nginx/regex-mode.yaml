apiVersion: portcullis/v1
kind: Library
metadata:
  name: regex-mode
spec:
  summary: How regular expressions on one Ingress change the paths of its hosts.
  imports: [annotations, ingress, neighbours]
  exports: [appliesTo, isSwitchedOnBy, openEndedPathsOn, plainNeighbourPaths, regexNeighbour, shadows, triable]

  data:
    # The most paths that are compiled as patterns, at up to a few thousand steps each.
    maxPatterns: 100
    # The most tries of a pattern on a path, at about 40 steps each.
    maxTries: 10000

  functions:
    # Whether an Ingress puts its hosts in regex mode, by use-regex or rewrite-target.
    isSwitchedOnBy:
      args: [object]
      let:
        rewrites: >-
          'rewrite-target' in annotations.names(object)
          && ingress.rewritesAPath(object, annotations.value(object, 'rewrite-target'))
      return: (annotations.isOn(object, 'use-regex') || rewrites) && !annotations.isCanary(object)

    # Whether a host of an Ingress is in regex mode, by its own doing or a neighbour's.
    appliesTo:
      args: [object, host]
      return: isSwitchedOnBy(object) || regexNeighbour(object, host).hasValue()

    # The first neighbour that puts a host of an Ingress in regex mode, as an optional.
    regexNeighbour:
      args: [object, host]
      return: cluster.seen('neighbours.regexByHost', host).findFirst(n, switchesOnFor(object, n))

    switchesOnFor:
      args: [object, neighbour]
      return: annotations.prefix(object) in neighbour.regexUnder && neighbours.sharesController(object, neighbour)

    # The paths on a host that regex mode would change, of the neighbours that do not ask for it. Unknown if there are
    # more than 4,000 such neighbours.
    plainNeighbourPaths:
      args: [object, host]
      let:
        others: cluster.seen('neighbours.plainByHost', host).filter(n, neighbours.sharesController(object, n))
      return: pathsOn(host, atMost(others, 4000, 'Ingresses on one host')).filter(q, q.exact || q.path != '/')

    # The open-ended paths that nginx tries as patterns on a host of an Ingress, its own and its neighbours', as
    # {id, path, backend}.
    openEndedPathsOn:
      args: [object, host]
      let:
        own: 'isSwitchedOnBy(object) ? ingress.openEndedPathsOn(object, host) : []'
      return: >-
        own.map(p, {'id': 'this Ingress', 'path': p.path, 'backend': ingress.backendOf(p)})
        + openEndedNeighbourPaths(object, host)

    # The open-ended paths on a host, of the neighbours that put it in regex mode.
    openEndedNeighbourPaths:
      args: [object, host]
      let:
        others: cluster.seen('neighbours.openEndedByHost', host).filter(n, switchesOnFor(object, n))
      return: pathsOn(host, others).filter(q, ingress.isOpenEnded(q.path))

    # The paths that some neighbours have on a host, as {id, host, path, exact, backend}.
    pathsOn:
      args: [host, others]
      return: others.map(n, neighbours.pathsOn(n, host).map(q, withOwner(q, n))).flatten()

    withOwner:
      args: [q, neighbour]
      return: { id: neighbour.id, host: q.host, path: q.path, exact: q.exact, backend: q.backend }

    # The open-ended paths as they are, or unknown if there are too many to try each on that number of other paths.
    triable:
      args: [patterns, pathCount]
      let:
        limit: math.least(maxPatterns, maxTries / pathCount)
      return: "pathCount == 0 ? [] : atMost(patterns, limit, 'open-ended paths to try on the other paths of a host')"

    # Whether one path takes the requests of another in regex mode. nginx tries the longest path first, and of equal
    # lengths the later in byte order.
    shadows:
      args: [pattern, path]
      return: pathShadows(pattern, path)
