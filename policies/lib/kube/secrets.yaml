apiVersion: portcullis/v1
kind: Library
metadata:
  name: secrets
spec:
  summary: The keys of Secrets, and the names in their certificates.
  imports: [meta, wording]
  exports: [advice, byId, certifiedNames, chain, hint, keys, misplacedLeaf]

  functions:
    # Of the Secret under review. stringData is merged into data only by the API server.
    keys:
      args: [object]
      return: object.?data.orValue({}).map(key, key) + object.?stringData.orValue({}).map(key, key)

    chain:
      args: [object]
      return: >-
        'tls.crt' in keys(object)
          ? certificates(object.?stringData[?'tls.crt'].or(object.?data[?'tls.crt']).orValue(''))
        : []

    # A client falls back to the common name only if there are no alternative names.
    certifiedNames:
      args: [object]
      return: >-
        chain(object).size() == 0 ? []
        : chain(object)[0].dnsNames.size() > 0 ? chain(object)[0].dnsNames + chain(object)[0].ipAddresses
        : [chain(object)[0].commonName].filter(name, name != '') + chain(object)[0].ipAddresses

    # The server's certificate, if it stands behind a CA's. A self-signed one may claim to be a CA, but has names.
    misplacedLeaf:
      args: [object]
      return: >-
        chain(object).size() > 1 && chain(object)[0].dnsNames.size() == 0
          && (chain(object)[0].isCA || chain(object).exists(c, c.issuedBy == 0 && c.subject != c.issuer))
          ? chain(object).slice(1, chain(object).size()).filter(c, !c.isCA || c.dnsNames.size() > 0)
              .map(c, c.dnsNames[?0].orValue(c.subject))[?0].orValue('')
        : ''

    # What the indexes keep of a Secret: its keys and the names in its certificate, never its data.
    summary:
      args: [object]
      return:
        namespace: meta.namespaceOf(object)
        name: meta.name(object)
        keys: keys(object)
        readable: chain(object).size() > 0
        names: certifiedNames(object)
        misplacedLeaf: misplacedLeaf(object)

    # Helm keeps a Secret for every revision, and nothing refers to those.
    isHelmRelease:
      args: [object]
      return: object.?type.orValue('') == 'helm.sh/release.v1'

    hint:
      args: [id]
      return: >-
        wording.whereElse(meta.keyName(id), cluster.seen('byName', meta.keyName(id)),
          cluster.seen('byNamespace', meta.keyPrefix(id)))

    # The start of a fix that goes on with the command that creates the Secret.
    advice:
      args: [id]
      let:
        namesakes: cluster.seen('byName', meta.keyName(id))
        meant: wording.likeliestName(meta.keyName(id), cluster.seen('byNamespace', meta.keyPrefix(id)))
      return: >-
        namesakes.size() > 0 ? 'Copy it from namespace ' + namesakes[0].namespace + ', or run'
        : meant.optMap(other, 'Use Secret ' + other + ', or run').orValue('Run')

  indexes:
    # The summary of a Secret, by NAMESPACE/NAME.
    byId:
      kinds: [Secret]
      when: '!isHelmRelease(object)'
      keys: meta.id(object)
      value: summary(object)

    # The Secrets of a name, in any namespace.
    byName:
      kinds: [Secret]
      when: '!isHelmRelease(object)'
      keys: meta.name(object)
      value: summary(object)

    # The Secrets of a namespace.
    byNamespace:
      kinds: [Secret]
      when: '!isHelmRelease(object)'
      keys: meta.namespaceOf(object)
      value: summary(object)
