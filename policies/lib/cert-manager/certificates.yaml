apiVersion: portcullis/v1
kind: Library
metadata:
  name: certificates
spec:
  summary: What an Ingress or a Certificate asks of cert-manager.
  imports: [cert-manager, ingress, meta]
  # prettier-ignore
  exports:
    [areAskedFor, bySecret, bySecretName, clusterIssuerKey, completeTlsEntries, copiedBySecretName, isSolver, issuerKey,
     nameLists, names, namesAnIssuer, ownIssuerRef, owningIngress, requestKey, tlsAcmeKey, writtenByNamespace]

  data:
    issuerKey: cert-manager.io/issuer
    clusterIssuerKey: cert-manager.io/cluster-issuer
    tlsAcmeKey: kubernetes.io/tls-acme

  functions:
    namesAnIssuer:
      args: [object]
      return: issuerKey in meta.annotations(object) || clusterIssuerKey in meta.annotations(object)

    areAskedFor:
      args: [object]
      return: namesAnIssuer(object) || meta.isTrue(meta.annotations(object)[?tlsAcmeKey].orValue(''))

    # The annotation of an Ingress that makes it ask.
    requestKey:
      args: [object]
      return: >-
        clusterIssuerKey in meta.annotations(object) ? clusterIssuerKey
        : issuerKey in meta.annotations(object) ? issuerKey
        : tlsAcmeKey

    # As the object itself says it. The name is empty where it leaves the choice to cert-manager.
    ownIssuerRef:
      args: [object]
      return: >-
        object.kind == 'Certificate'
          ? certManager.issuerRef(dyn(object).?spec.issuerRef.name, dyn(object).?spec.issuerRef.kind,
            dyn(object).?spec.issuerRef.group)
        : clusterIssuerKey in meta.annotations(object)
          ? certManager.issuerRef(meta.annotations(object)[?clusterIssuerKey], optional.of('ClusterIssuer'),
            optional.none())
        : certManager.issuerRef(meta.annotations(object)[?issuerKey],
          meta.annotations(object)[?'cert-manager.io/issuer-kind'],
          meta.annotations(object)[?'cert-manager.io/issuer-group'])

    # The Ingress for which cert-manager made this Certificate, or ''.
    owningIngress:
      args: [object]
      return: >-
        object.metadata.?ownerReferences.orValue([]).filter(owner, owner.kind == 'Ingress').map(owner, owner.name)[?0]
          .orValue('')

    # cert-manager skips the others.
    completeTlsEntries:
      args: [object]
      return: ingress.tlsEntries(object).filter(entry, has(entry.hosts) && entry.?secretName.orValue('') != '')

    # The lists in which the object has the names to be certified.
    nameLists:
      args: [object]
      return: >-
        object.kind == 'Certificate' ? [dyn(object).?spec.dnsNames.orValue([])]
        : completeTlsEntries(object).map(entry, entry.hosts)

    names:
      args: [object]
      return: nameLists(object).flatten()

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

    # Whether a Certificate asks a replicator to copy its Secret to other namespaces.
    isCopied:
      args: [object]
      return: >-
        object.?spec.secretTemplate.annotations.orValue({}).exists(key,
          key.startsWith('reflector.') || key.startsWith('replicator.') || key.startsWith('kubed.'))

    # The Ingress, Service or Pod that answers a challenge. Anyone can copy these marks, so no denial may rest on them.
    isSolver:
      args: [object]
      return: >-
        object.metadata.?labels[?'acme.cert-manager.io/http01-solver'].orValue('') == 'true'
        && (object.metadata.?generateName.orValue('') + object.metadata.?name.orValue(''))
            .startsWith('cm-acme-http-solver-')
        && (object.kind != 'Ingress' || ingress.paths(dyn(object)).size() == 0)

  indexes:
    # The Certificates that write a Secret, by its NAMESPACE/NAME.
    bySecret:
      kinds: [Certificate]
      keys: meta.namespaceOf(object) + '/' + summary(object).secret
      value: summary(object)

    # Those that write a Secret of a name, in any namespace.
    bySecretName:
      kinds: [Certificate]
      keys: summary(object).secret
      value: summary(object)

    # Those of them whose Secret a replicator copies to other namespaces.
    copiedBySecretName:
      kinds: [Certificate]
      when: isCopied(object)
      keys: summary(object).secret
      value: summary(object)

    # Those of a namespace that no Ingress made.
    writtenByNamespace:
      kinds: [Certificate]
      when: owningIngress(object) == ''
      keys: meta.namespaceOf(object)
      value: summary(object)
