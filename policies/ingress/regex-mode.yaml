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
  imports: [annotations, ingress, meta, neighbours, nginx, regex-mode, wording]
  when: nginx.serves(object) && !annotations.isCanary(object) && (switchesOnRegex || hasRegexNeighbours)
  let:
    switchesOnRegex: regexMode.isSwitchedOnBy(object)
    hasRegexNeighbours: ingress.hosts(object).exists(host, cluster.seen('neighbours.regexByHost', host).size() > 0)
    key: >-
      annotations.prefix(object)
      + (meta.isTrue(annotations.value(object, 'use-regex')) ? 'use-regex' : 'rewrite-target')
    annotation: object.metadata.annotations[key]
    # The hosts that this Ingress has in regex mode and shares with an Ingress of plain paths.
    sharedHosts: >-
      switchesOnRegex ? ingress.hosts(object).filter(host, cluster.seen('neighbours.plainByHost', host).size() > 0) : []
    # Where a host is in regex mode already, this Ingress changes nothing.
    switchedHosts: sharedHosts.filter(host, !regexMode.regexNeighbour(object, host).hasValue())
  rules:
    - name: changes-neighbour
      action: warn
      for:
        host: switchedHosts
      let:
        changed: regexMode.plainNeighbourPaths(object, host).findFirst(q, q.exact || pcre(q.path).problem != '')
        change: changed.value()
        site: wording.hostTitle(host)
        effect: "change.exact ? 'stops being Exact' : 'is not a valid one and will block every reload'"
        example: "change.exact ? ', as ' + change.path + '$' : ''"
      when: changed.hasValue()
      field: annotation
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
        widened: paths.findFirst(q, !q.path.endsWith('/') && !ingress.looksLikePattern(q.path))
        other: widened.value()
        site: wording.hostTitle(host)
        # changes-neighbour and shadows-neighbour report these, which are worse.
        changesOne: paths.exists(q, q.exact || pcre(q.path).problem != '')
        patterns: regexMode.triable(ingress.openEndedPathsOn(object, host), paths.size())
        shadowsOne: patterns.exists(pattern, paths.exists(q, regexMode.shadows(pattern.path, q.path)))
      when: widened.hasValue() && !changesOne && !shadowsOne
      field: annotation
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
        cause: regexMode.regexNeighbour(object, location.host)
        neighbour: cause.value().id
        site: wording.hostTitle(location.host)
      when: cause.hasValue()
      field: location.entry.pathType
      message: >-
        Ingress ${neighbour} makes every path of ${site} a regular expression, so ${location.path} is not Exact: it
        matches any URL that starts with it, in any case.
      fix: 'Write "path: ${location.path}$" with "pathType: ImplementationSpecific", or use another host.'
    - name: shadowed
      action: warn
      for:
        location: shadowable
      let:
        candidates: ingress.paths(object).filter(p, p.path != '/' && (switchesOnRegex || !p.exact))
        shadowable: candidates.filter(p, !ingress.looksLikePattern(p.path))
        patterns: regexMode.triable(regexMode.openEndedPathsOn(object, location.host), shadowable.size())
        backend: ingress.backendOf(location)
        taker: patterns.findFirst(q, q.backend != backend && regexMode.shadows(q.path, location.path))
        winner: taker.value()
      when: taker.hasValue()
      field: location.entry.path
      message: >-
        ${location.path} gets no requests: nginx tries the longest path text first, and ${winner.path} of ${winner.id}
        matches them.
      fix: Make this path the longer one, as in ${location.path}(/|$)(.*), or shorten the other.
    - name: shadows-neighbour
      action: warn
      for:
        host: sharedHosts.filter(host, ingress.openEndedPathsOn(object, host).size() > 0)
        location: regexMode.triable(ingress.openEndedPathsOn(object, host), prefixPaths.size())
      let:
        prefixPaths: regexMode.plainNeighbourPaths(object, host).filter(q, !q.exact)
        backend: ingress.backendOf(location)
        taken: prefixPaths.findFirst(q, q.backend != backend && regexMode.shadows(location.path, q.path))
        loser: taken.value()
      when: taken.hasValue()
      field: location.entry.path
      message: >-
        ${location.path} takes the requests of ${loser.path} in Ingress ${loser.id}, because nginx tries the longest
        path text first.
      fix: Shorten this path, or make the other one longer, as in ${loser.path}(/|$)(.*).
