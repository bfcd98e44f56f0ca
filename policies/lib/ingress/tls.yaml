apiVersion: portcullis/v1
kind: Library
metadata:
  name: tls
spec:
  summary: Which certificate ingress-nginx serves for which host.
  # prettier-ignore
  imports:
    [annotations, certificate-annotations, certificates, classes, ingress, meta, neighbours, nginx, secrets, serving]
  # prettier-ignore
  exports:
    [certifiedElsewhere, covers, defaultCertificateCovers, hostsLeftOut, mayBeIssued, nginxEndsTls, uncoveredHosts,
     wildcardFor]

  functions:
    # Whether ingress-nginx serves the certificates of an Ingress's tls entries. It ignores a canary's, and with
    # ssl-passthrough the backend brings its own.
    nginxEndsTls:
      args: [object]
      return: >-
        ingress.tlsEntries(object).size() > 0 && nginx.serves(object) && !annotations.isCanary(object)
        && !annotations.asksForPassthrough(object)

    # Whether an Ingress seems to ask cert-manager or another operator for certificates. A misspelt or outdated request
    # counts, since it has a finding of its own.
    mayBeIssued:
      args: [object]
      return: certificates.areAskedFor(object) || meta.annotationKeys(object).exists(key, mayAskForIssuing(key))

    mayAskForIssuing:
      args: [key]
      let:
        namesIssuer: nearest(meta.keyName(key), ['issuer', 'cluster-issuer']).hasValue()
      return: >-
        (certificateAnnotations.isCertManagerLike(key) && namesIssuer)
        || key.startsWith('cert.gardener.cloud/') || key.endsWith('-keyvault-uri')

    # Whether one of the names stands for a host, as coversHost says. Asked about one list for many hosts in a row, it
    # reads the list only once.
    covers:
      args: [names, host]
      return: host.lowerAscii() in nameSet(names) || wildcardFor(host.lowerAscii()) in nameSet(names)

    nameSet:
      args: [names]
      return: >-
        setOf(names.map(name, (name.endsWith('.') ? name.substring(0, name.size() - 1) : name).lowerAscii()))

    # The wildcard that stands for a host, such as *.example.com for www.example.com. A single label has only itself.
    wildcardFor:
      args: [host]
      return: "host.contains('.') ? '*' + host.substring(host.indexOf('.')) : host"

    # The hosts for which the controller tries the Secret of a tls entry: those of the rules that the entry lists.
    # A lone entry also answers for those that its wildcards cover, or for all if it lists none. ruleHosts is a set.
    hostsOfEntry:
      args: [entry, ruleHosts, lone]
      let:
        listed: entry.?hosts.orValue([])
        listedSet: setOf(listed)
      return: >-
        !lone ? listed.filter(host, host in ruleHosts)
        : ruleHosts.filter(host, host != '' && (listed == [] || host in listedSet || wildcardFor(host) in listedSet))

    # The hosts that a tls entry is used for and that a certificate's names leave out. `ruleHosts` is the set of the
    # Ingress's hosts, and `lone` says that it has no other entry.
    uncoveredHosts:
      args: [entry, ruleHosts, lone, names]
      let:
        hosts: hostsOfEntry(entry, ruleHosts, lone)
        uncovered: hosts.filter(host, !covers(names, host))
      # An entry that lists no hosts is content to cover one.
      return: >-
        entry.?hosts.orValue([]).size() == 0 && uncovered.size() < hosts.size() ? [] : uncovered

    # The hosts for which Ingresses use a Secret of an object's namespace and that a certificate's names leave out, as
    # {ingress, host}. Unknown if more than 4,000 Ingresses rely on the Secret.
    hostsLeftOut:
      args: [object, secretName, names]
      let:
        users: >-
          cluster.seen('neighbours.byTlsSecret', meta.namespaceOf(object) + '/' + secretName)
            .filter(n, takesSecretAsItIs(n))
      # Each costs about 150 steps.
      return: atMost(users, 4000, 'Ingresses that use the Secret').map(n, lossesOf(n, secretName, names)).flatten()

    # cert-manager issues again for an Ingress that asks it to, and other controllers choose certificates their own way.
    takesSecretAsItIs:
      args: [neighbour]
      return: neighbour.issuer == null && neighbour.canaryUnder.size() == 0 && !classes.isForeignRoute(neighbour.route)

    lossesOf:
      args: [neighbour, secretName, names]
      let:
        ruleHosts: setOf(neighbour.paths.map(p, p.host))
        entries: neighbour.tls.filter(entry, entry.?secretName.orValue('') == secretName)
        uncovered: entries.map(entry, uncoveredHosts(entry, ruleHosts, neighbour.tls.size() == 1, names)).flatten()
        controllers: serving.controllersFor(neighbour.route)
      return: >-
        uncovered.filter(host, !controllers.exists(c, defaultCertificateCovers(c, host)))
          .map(host, {'ingress': neighbour.id, 'host': host})

    # Whether a controller's --default-ssl-certificate may stand in for a host whose own Secret is unusable.
    defaultCertificateCovers:
      args: [controller, host]
      let:
        id: controller.flags['default-ssl-certificate']
      return: >-
        !controller.flagsKnown || (id != '' && cluster.seen('secrets.byId', id).all(secret, mayCover(secret, host)))

    mayCover:
      args: [secret, host]
      return: '!secret.readable || covers(secret.names, host)'

    # The first Ingress to bring a usable certificate for a host decides for all.
    neighbourCertifies:
      args: [object, host]
      return: >-
        cluster.seen('neighbours.byTlsHost', host)
          .exists(n, host in hostsCertifiedBy(n) && neighbours.comesFirst(object, n))

    hostsCertifiedBy:
      args: [neighbour]
      return: setOf(neighbour.tls.map(entry, hostsCertifiedIn(entry, neighbour.route.namespace)).flatten())

    hostsCertifiedIn:
      args: [entry, ns]
      let:
        found: cluster.seen('secrets.byId', ns + '/' + entry.?secretName.orValue(''))
      return: entry.?hosts.orValue([]).filter(host, found.exists(secret, mayCover(secret, host)))

    # Whether a host of an Ingress may get its certificate from the controller's default, or from an Ingress that comes
    # first.
    certifiedElsewhere:
      args: [object, host]
      return: defaultCertificateCovers(nginx.controller(object), host) || neighbourCertifies(object, host)
