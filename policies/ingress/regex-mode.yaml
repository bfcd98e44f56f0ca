apiVersion: portcullis/v1
kind: Policy
metadata:
  name: regex-mode
spec:
  summary: use-regex or rewrite-target on one Ingress turns every path of its host into a regular expression.
  description: >-
    That holds across Ingresses and namespaces. Each path then ignores case and matches any URL that starts with it,
    whatever its pathType, and the longest path text is tried first.
  symptom: Requests reach the wrong backend; an Exact path also matches longer URLs
  kinds: [Ingress]
  imports: [annotations, caps, ingress, meta, neighbours, nginx, regex-mode, wording]
  when: >-
    nginx.serves(object) && !annotations.isCanary(object)
    && (switchesOnRegex || ingress.hosts(object).exists(host, cluster.seen('neighbours.regexByHost', host).size() > 0))
  let:
    switchesOnRegex: regexMode.isSwitchedOnBy(object)
    key: >-
      annotations.prefix(object)
      + (meta.isTrue(annotations.value(object, 'use-regex')) ? 'use-regex' : 'rewrite-target')
    # Where a host is in regex mode already, this Ingress changes nothing.
    switchedHosts: >-
      !switchesOnRegex ? []
      : caps.firstFew(ingress.hosts(object)
          .filter(host, cluster.seen('neighbours.plainByHost', host).size() > 0
            && regexMode.regexNeighbours(object, host).size() == 0))
    shadowable: ingress.paths(object).filter(location, location.path != '/' && (switchesOnRegex || !location.exact))
  rules:
    - name: changes-neighbour
      action: warn
      for:
        host: switchedHosts
      let:
        changes: regexMode.plainNeighbourPaths(object, host).filter(q, q.exact || pcre(q.path).problem != '')
        site: wording.hostTitle(host)
        change: changes[0]
        effect: >-
          changes[0].exact ? 'stops being Exact' : 'is not a valid one and will block every reload'
        example: >-
          changes[0].exact ? ', as ' + changes[0].path + '$' : ''
      when: changes.size() > 0
      field: object.metadata.annotations[key]
      message: >-
        This makes every path of ${site} a regular expression, also ${change.path} of Ingress ${change.id}, which
        ${effect}.
      fix: Give this Ingress a host of its own, or rewrite that path first${example}.
    - name: widens-neighbour
      action: warn
      for:
        host: switchedHosts
      let:
        paths: regexMode.plainNeighbourPaths(object, host)
        # One that ends in a slash matches what it did before, and a pattern is meant to be one.
        widened: paths.filter(q, !q.path.endsWith('/') && !ingress.looksLikePattern(q.path))
        site: wording.hostTitle(host)
        other: widened[0]
      when: >-
        widened.size() > 0
        && !paths.exists(q, q.exact || pcre(q.path).problem != ''
          || caps.firstFew(ingress.openEndedPaths(object)).exists(location, regexMode.shadows(location.path, q.path)))
      field: object.metadata.annotations[key]
      message: >-
        This makes every path of ${site} a regular expression, so ${other.path} of Ingress ${other.id} will ignore case
        and match any URL that starts with it.
      fix: >-
        Give this Ingress a host of its own, or write "path: ${other.path}(/|$)" with "pathType:
        ImplementationSpecific" there.
    - name: no-longer-exact
      action: warn
      for:
        location: 'switchesOnRegex ? [] : ingress.paths(object).filter(location, location.exact)'
      let:
        neighbour: regexMode.regexNeighbours(object, location.host)[0].id
        site: wording.hostTitle(location.host)
      when: regexMode.regexNeighbours(object, location.host).size() > 0
      field: location.entry.pathType
      message: >-
        Ingress ${neighbour} makes every path of ${site} a regular expression, so ${location.path} is not Exact: it
        matches any URL that starts with it, in any case.
      fix: 'Write "path: ${location.path}$" with "pathType: ImplementationSpecific", or use another host.'
    - name: shadowed
      action: warn
      for:
        location: 'shadowable.size() > caps.maxCompared ? shadowable.slice(0, caps.maxCompared) : shadowable'
      let:
        own: >-
          switchesOnRegex
            ? caps.firstFew(ingress.openEndedPaths(object))
                .map(q, {'id': 'this Ingress', 'host': q.host, 'path': q.path, 'backend': ingress.backendOf(q)})
          : []
        winners: >-
          (own + regexMode.openEndedNeighbourPaths(object, location.host))
            .filter(q, q.host == location.host && q.backend != ingress.backendOf(location)
              && regexMode.shadows(q.path, location.path))
        winner: winners[0]
      when: >-
        (own.size() > 0 || cluster.seen('neighbours.openEndedByHost', location.host).size() > 0)
        && !ingress.looksLikePattern(location.path) && winners.size() > 0
      field: location.entry.path
      message: >-
        ${location.path} gets no requests: nginx tries the longest path text first, and ${winner.path} of ${winner.id}
        matches them.
      fix: Make this path the longer one, as in ${location.path}(/|$)(.*), or shorten the other.
    - name: shadows-neighbour
      action: warn
      for:
        location: 'switchesOnRegex ? caps.firstFew(ingress.openEndedPaths(object)) : []'
      let:
        losers: >-
          regexMode.plainNeighbourPaths(object, location.host)
            .filter(q, !q.exact && q.backend != ingress.backendOf(location) && regexMode.shadows(location.path, q.path))
        loser: losers[0]
      when: losers.size() > 0
      field: location.entry.path
      message: >-
        ${location.path} takes the requests of ${loser.path} in Ingress ${loser.id}, because nginx tries the longest
        path text first.
      fix: Shorten this path, or make the other one longer, as in ${loser.path}(/|$)(.*).
