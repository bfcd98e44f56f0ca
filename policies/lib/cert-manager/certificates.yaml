apiVersion: portcullis/v1
kind: Library
metadata:
  name: certificates
spec:
  summary: What an Ingress, a Gateway or a Certificate asks of cert-manager.
  imports: [cert-manager, gateways, ingress, meta]
  # prettier-ignore
  exports:
    [areAskedFor, bySecret, bySecretName, clusterIssuerKey, completeTlsEntries, copiedBySecretName, gatewaysBySecret,
     isMadeByShim, isSolver, isSolverRoute, issuedListeners, issuerKey, listenerFor, lists, nameLists, names,
     namesAnIssuer, ownIssuerRef, owningIngress, requestKey, tlsAcmeKey, tlsListeners]

  data:
    # The annotation by which an Ingress names an Issuer, or an issuer of another kind.
    issuerKey: cert-manager.io/issuer
    # The annotation by which an Ingress names a ClusterIssuer.
    clusterIssuerKey: cert-manager.io/cluster-issuer
    # The annotation by which an Ingress asks for cert-manager's default issuer.
    tlsAcmeKey: kubernetes.io/tls-acme

  functions:
    # Whether an Ingress has an annotation that names an issuer.
    namesAnIssuer:
      args: [object]
      return: issuerKey in meta.annotations(object) || clusterIssuerKey in meta.annotations(object)

    # Whether an Ingress asks cert-manager for certificates, from a named issuer or the default one. A Gateway must name
    # one.
    areAskedFor:
      args: [object]
      return: >-
        namesAnIssuer(object)
        || object.kind == 'Ingress' && meta.isTrue(meta.annotations(object)[?tlsAcmeKey].orValue(''))

    # The annotation by which an Ingress asks for certificates, if it does.
    requestKey:
      args: [object]
      return: >-
        clusterIssuerKey in meta.annotations(object) ? clusterIssuerKey
        : issuerKey in meta.annotations(object) ? issuerKey
        : tlsAcmeKey

    # The issuer that an Ingress or a Certificate names, as {name, kind, group}. The name is '' where it leaves the
    # choice to cert-manager.
    ownIssuerRef:
      args: [object]
      let:
        written: dyn(object).?spec.issuerRef
        annotations: meta.annotations(object)
        ofCertificate: certManager.issuerRef(written.?name, written.?kind, written.?group)
        clusterWide: >-
          certManager.issuerRef(annotations[?clusterIssuerKey], optional.of('ClusterIssuer'), optional.none())
        ofAnyKind: >-
          certManager.issuerRef(annotations[?issuerKey], annotations[?'cert-manager.io/issuer-kind'],
            annotations[?'cert-manager.io/issuer-group'])
      return: "object.kind == 'Certificate' ? ofCertificate : clusterIssuerKey in annotations ? clusterWide : ofAnyKind"

    # The name of the Ingress for which cert-manager made a Certificate, or ''.
    owningIngress:
      args: [object]
      return: ownerAmong(object, ['Ingress'])

    # Whether cert-manager made a Certificate for an Ingress, a Gateway or a ListenerSet.
    isMadeByShim:
      args: [object]
      return: ownerAmong(object, ['Ingress', 'Gateway', 'ListenerSet']) != ''

    ownerAmong:
      args: [object, kinds]
      return: object.metadata.?ownerReferences.orValue([]).findFirst(owner, owner.kind in kinds).?name.orValue('')

    # The listeners of a Gateway or a ListenerSet that end TLS, and that cert-manager is not told to ignore.
    tlsListeners:
      args: [object]
      let:
        ignored: >-
          meta.annotations(object)[?'cert-manager.io/ignore-tls-listeners'].orValue('').replace(' ', '').split(',')
      return: >-
        gateways.listeners(object).filter(one, one.?protocol.orValue('') in ['HTTPS', 'TLS']
          && one.?tls.mode.orValue('') != 'Passthrough' && !(one.?name.orValue('') in ignored))

    # The TLS listeners that have a hostname and Secrets of their own namespace. cert-manager skips the others.
    issuedListeners:
      args: [object]
      let:
        ns: meta.namespaceOf(object)
      return: >-
        tlsListeners(object).filter(one, has(one.hostname) && gateways.certificateRefs(one).size() > 0
          && one.tls.certificateRefs.all(reference, reference.?namespace.orValue(ns) == ns))

    # The first of the issuedListeners with a hostname. There must be one.
    listenerFor:
      args: [object, hostname]
      return: issuedListeners(object).findFirst(listener, listener.hostname == hostname).value()

    # The tls entries of an Ingress that have hosts and a secretName. cert-manager skips the others.
    completeTlsEntries:
      args: [object]
      return: ingress.tlsEntries(object).filter(entry, has(entry.hosts) && entry.?secretName.orValue('') != '')

    # The lists in which an Ingress or a Certificate has the names to be certified. Loop over these where a finding must
    # point at one name. A Gateway's names have no place.
    nameLists:
      args: [object]
      return: >-
        object.kind == 'Certificate' ? [dyn(object).?spec.dnsNames.orValue([])]
        : object.kind == 'Ingress' ? completeTlsEntries(dyn(object)).map(entry, entry.hosts)
        : [issuedListeners(object).map(listener, listener.hostname).distinct()]

    # The names that an Ingress or a Certificate wants certified.
    names:
      args: [object]
      return: nameLists(object).flatten()

    # Whether a name is among the `names` of an Ingress or a Certificate, exactly as it is written.
    lists:
      args: [object, name]
      return: name in nameSet(object)

    nameSet:
      args: [object]
      return: setOf(names(object))

    # What the indexes keep of a Certificate.
    summary:
      args: [object]
      return:
        namespace: meta.namespaceOf(object)
        name: meta.name(object)
        secret: object.?spec.secretName.orValue('')
        issuer: ownIssuerRef(object)
        names: object.?spec.dnsNames.orValue([]) + [?object.?spec.commonName]
        ingress: owningIngress(object)
        gateway: ownerAmong(object, ['Gateway', 'ListenerSet'])

    # Whether a Certificate asks a replicator to copy its Secret to other namespaces.
    isCopied:
      args: [object]
      return: >-
        object.?spec.secretTemplate.annotations.orValue({}).exists(key,
          key.startsWith('reflector.') || key.startsWith('replicator.') || key.startsWith('kubed.'))

    # Whether an object is the Ingress, Service or Pod that answers a challenge. Anyone can copy these marks, so no
    # denial may rest on them.
    isSolver:
      args: [object]
      let:
        anyName: object.metadata.?generateName.orValue('') + meta.name(object)
      return: >-
        object.metadata.?labels[?'acme.cert-manager.io/http01-solver'].orValue('') == 'true'
        && anyName.startsWith('cm-acme-http-solver-')
        && (object.kind != 'Ingress' || ingress.paths(dyn(object)).size() == 0)

    # Whether a route is the one that answers a challenge. Its faults are told at the object that asks for the
    # certificate.
    isSolverRoute:
      args: [object]
      return: meta.labels(object)[?'acme.cert-manager.io/http01-solver'] == optional.of('true')

  indexes:
    # The titles of the Gateways and ListenerSets for which cert-manager makes a Secret, by its NAMESPACE/NAME.
    gatewaysBySecret:
      kinds: [Gateway, ListenerSet]
      when: namesAnIssuer(object)
      keys: >-
        issuedListeners(object).map(listener, listener.tls.certificateRefs).flatten()
          .map(reference, meta.namespaceOf(object) + '/' + reference.?name.orValue(''))
      value: gateways.title(object)

    # The Certificates that write a Secret, by its NAMESPACE/NAME, as {namespace, name, secret, issuer, names, ingress,
    # gateway}. The last two are the names of an owner, or ''.
    bySecret:
      kinds: [Certificate]
      keys: meta.namespaceOf(object) + '/' + summary(object).secret
      value: summary(object)

    # The Certificates that write a Secret of a name, in any namespace.
    bySecretName:
      kinds: [Certificate]
      keys: summary(object).secret
      value: summary(object)

    # The Certificates whose Secret a replicator copies to other namespaces, by the Secret's name.
    copiedBySecretName:
      kinds: [Certificate]
      when: isCopied(object)
      keys: summary(object).secret
      value: summary(object)
