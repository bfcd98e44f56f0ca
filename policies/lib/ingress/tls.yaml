apiVersion: portcullis/v1
kind: Library
metadata:
  name: tls
spec:
  summary: Which certificate ingress-nginx serves for which host.
  # prettier-ignore
  imports:
    [annotations, caps, certificate-annotations, certificates, classes, ingress, meta, neighbours, nginx, secrets,
     serving]
  exports: [certifiedElsewhere, defaultCertificateCovers, hostsLeftOut, mayBeIssued, nginxEndsTls, uncoveredHosts]

  functions:
    # A canary's tls section is ignored, and with passthrough the backend brings the certificate.
    nginxEndsTls:
      args: [object]
      return: >-
        ingress.tlsEntries(object).size() > 0 && nginx.serves(object) && !annotations.isCanary(object)
        && !annotations.asksForPassthrough(object)

    # Also a misspelt or outdated request, which has a finding of its own, and other operators that issue for an
    # Ingress.
    mayBeIssued:
      args: [object]
      return: >-
        certificates.areAskedFor(object)
        || meta.annotationKeys(object)
            .exists(key, (certificateAnnotations.isCertManagerLike(key)
              && nearest(meta.keyName(key), ['issuer', 'cluster-issuer']).hasValue())
              || key.startsWith('cert.gardener.cloud/') || key.endsWith('-keyvault-uri'))

    # The hosts for which the controller tries the Secret of a tls entry: those of the rules that the entry lists.
    # A lone entry also answers for those that its wildcards cover, or for all if it lists none. ruleHosts is a set.
    hostsOfEntry:
      args: [entry, ruleHosts, lone]
      let:
        listed: entry.?hosts.orValue([])
      return: >-
        lone ? ruleHosts.filter(host, host != '' && (listed.size() == 0 || coversHost(listed, host)))
        : listed.filter(host, host in ruleHosts)

    # Of those, the ones that the names leave out. An entry that lists no hosts is content to cover one.
    uncoveredHosts:
      args: [entry, ruleHosts, lone, names]
      let:
        hosts: hostsOfEntry(entry, ruleHosts, lone)
        uncovered: hosts.filter(host, !coversHost(names, host))
      return: >-
        entry.?hosts.orValue([]).size() == 0 && uncovered.size() < hosts.size() ? [] : uncovered

    # The hosts for which Ingresses use a Secret of this namespace, and which the names leave out.
    hostsLeftOut:
      args: [object, secretName, names]
      return: >-
        caps.firstFew(cluster.seen('neighbours.byTlsSecret', meta.namespaceOf(object) + '/' + secretName))
          .filter(n, n.issuer == null && n.canaryUnder.size() == 0 && !classes.isForeign(classes.routeClass(n.route)))
          .map(n, n.tls.filter(entry, entry.?secretName.orValue('') == secretName)
              .map(entry, uncoveredHosts(entry, setOf(n.paths.map(p, p.host).distinct()), n.tls.size() == 1, names)
                  .filter(host, !serving.controllersFor(n.route).exists(c, defaultCertificateCovers(c, host)))
                  .map(host, {'ingress': n.id, 'host': host}))).flatten(2)

    # Whether the controller's --default-ssl-certificate may stand in for a host, as it does for a Secret that is
    # unusable.
    defaultCertificateCovers:
      args: [controller, host]
      let:
        id: controller.flags['default-ssl-certificate']
      return: >-
        !controller.flagsKnown
        || (id != ''
          && cluster.seen('secrets.byId', id).all(secret, !secret.readable || coversHost(secret.names, host)))

    # The first Ingress to bring a usable certificate for a host decides for all.
    neighbourCertifies:
      args: [object, host]
      return: >-
        caps.firstFew(cluster.seen('neighbours.byTlsHost', host))
          .exists(n, neighbours.sharesController(object, n) && !neighbours.isOlderThan(object, n)
            && n.tls.exists(entry, host in entry.?hosts.orValue([])
              && cluster.seen('secrets.byId', n.route.namespace + '/' + entry.?secretName.orValue(''))
                  .exists(secret, !secret.readable || coversHost(secret.names, host))))

    certifiedElsewhere:
      args: [object, host]
      return: defaultCertificateCovers(nginx.controller(object), host) || neighbourCertifies(object, host)
