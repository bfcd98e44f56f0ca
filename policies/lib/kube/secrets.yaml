apiVersion: portcullis/v1
kind: Library
metadata:
  name: secrets
spec:
  summary: The keys of Secrets, and the names in their certificates.
  imports: [meta, wording]
  exports: [advice, byId, certifiedNames, chain, hint, keys, misplacedLeaf]

  functions:
    # The keys of a Secret, with those of stringData, which only the API server merges into data.
    keys:
      args: [object]
      return: object.?data.orValue({}).map(key, key) + object.?stringData.orValue({}).map(key, key)

    # The certificates in a Secret's tls.crt; empty if it has none or one cannot be read.
    chain:
      args: [object]
      let:
        pem: object.?stringData[?'tls.crt'].or(object.?data[?'tls.crt'])
      return: pem.optMap(text, certificates(text)).orValue([])

    # The names and addresses that a Secret's first certificate is for. The common name counts only if there are no
    # alternative names.
    certifiedNames:
      args: [object]
      let:
        leaf: chain(object)[0]
        names: "leaf.dnsNames.size() > 0 ? leaf.dnsNames : [leaf.commonName].filter(name, name != '')"
      return: 'chain(object).size() == 0 ? [] : names + leaf.ipAddresses'

    # A name of the server's certificate, if it stands behind a CA's in a Secret; else ''.
    misplacedLeaf:
      args: [object]
      let:
        all: chain(object)
        startsWithCa: >-
          all[0].dnsNames.size() == 0 && (all[0].isCA || all.exists(c, c.issuedBy == 0 && c.subject != c.issuer))
        # A self-signed certificate may claim to be a CA's, but has names.
        leaf: all.slice(1, all.size()).findFirst(c, !c.isCA || c.dnsNames.size() > 0)
      return: "all.size() > 1 && startsWithCa ? leaf.optMap(c, c.dnsNames[?0].orValue(c.subject)).orValue('') : ''"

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

    # A sentence, after a space, that points at the Secret that a missing NAMESPACE/NAME was probably meant for; or ''.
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
