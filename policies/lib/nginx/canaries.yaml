apiVersion: portcullis/v1
kind: Library
metadata:
  name: canaries
spec:
  summary: The primary Ingresses that a canary of ingress-nginx stands beside.
  imports: [annotations, ingress, neighbours]
  exports: [isPrimary, offerOn, overlapAt]

  functions:
    # Whether a neighbour has the same controller as an Ingress, and is no canary to that controller.
    isPrimary:
      args: [object, neighbour]
      return: '!(annotations.prefix(object) in neighbour.canaryUnder) && neighbours.sharesController(object, neighbour)'

    # The other Ingresses of the controller that have one of an Ingress's paths too, as {location, primaries, canaries}.
    overlapAt:
      args: [object, location]
      let:
        prefix: annotations.prefix(object)
        others: >-
          cluster.find('neighbours.byLocation', ingress.locationKey(location))
            .filter(n, neighbours.sharesController(object, n))
      return:
        location: location
        primaries: others.filter(n, !(prefix in n.canaryUnder))
        canaries: others.filter(n, prefix in n.canaryUnder)

    # A space and a sentence that lists the paths of the first primary on a host; '' if the host has no primary.
    offerOn:
      args: [object, host]
      let:
        primary: cluster.seen('neighbours.byHost', host).findFirst(n, isPrimary(object, n))
        paths: "neighbours.pathsOn(primary.value(), host).map(q, q.path + (q.exact ? ' (Exact)' : ''))"
      return: primary.optMap(n, ' ' + n.id + ' has ' + paths.join(', ') + '.').orValue('')
