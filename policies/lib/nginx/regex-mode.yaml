apiVersion: portcullis/v1
kind: Library
metadata:
  name: regex-mode
spec:
  summary: How regular expressions on one Ingress change the paths of its hosts.
  imports: [annotations, caps, ingress, meta, neighbours]
  exports: [isSwitchedOnBy, openEndedNeighbourPaths, pathsOn, plainNeighbourPaths, regexNeighbours, shadows]

  functions:
    # The Ingresses that put a host of this one in regex mode.
    regexNeighbours:
      args: [object, host]
      return: >-
        caps.firstFew(cluster.seen('neighbours.regexByHost', host))
          .filter(n, annotations.prefix(object) in n.regexUnder && neighbours.sharesController(object, n))

    plainNeighbourPaths:
      args: [object, host]
      return: >-
        pathsOn(host,
          caps.firstFew(cluster.seen('neighbours.plainByHost', host)).filter(n, neighbours.sharesController(object, n)))
          .filter(q, q.exact || q.path != '/')

    openEndedNeighbourPaths:
      args: [object, host]
      return: >-
        pathsOn(host, caps.firstFew(cluster.seen('neighbours.openEndedByHost', host))
            .filter(n, annotations.prefix(object) in n.regexUnder && neighbours.sharesController(object, n)))
          .filter(q, ingress.isOpenEnded(q.path))

    pathsOn:
      args: [host, others]
      return: >-
        others.map(n, n.paths.filter(q, q.host == host)
            .map(q, {'id': n.id, 'host': host, 'path': q.path, 'exact': q.exact, 'backend': q.backend})).flatten()

    isSwitchedOnBy:
      args: [object]
      return: >-
        annotations.names(object).size() > 0 && !annotations.isCanary(object)
        && (('use-regex' in annotations.names(object) && meta.isTrue(annotations.value(object, 'use-regex')))
          || ('rewrite-target' in annotations.names(object)
            && ingress.rewritesAPath(object, annotations.value(object, 'rewrite-target'))))

    # In regex mode nginx tries the longest path first, and of equal lengths the later in byte order.
    shadows:
      args: [pattern, path]
      return: >-
        (pattern.size() > path.size() || (pattern.size() == path.size() && pattern > path))
        && pcreFinds('(?i)^' + pattern, path).orValue(false)
