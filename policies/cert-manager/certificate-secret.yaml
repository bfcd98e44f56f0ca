apiVersion: portcullis/v1
kind: Policy
metadata:
  name: certificate-secret
spec:
  summary: Each Secret can be written by only one Certificate.
  description: >-
    An Ingress with an issuer annotation gets a Certificate named after each secretName, unless that name is taken.
  symptom: >-
    Certificates are issued again and again until "too many certificates (5) already issued for this exact set of", or
    one stays at "IncorrectCertificate" with "Secret was issued for"
  imports: [certificates, meta, neighbours, wording]
  let:
    ownName: meta.name(object)
    requestKey: certificates.requestKey(object)
    entries: 'certificates.namesAnIssuer(object) ? certificates.completeTlsEntries(object) : []'
  rules:
    - name: shared-with-certificate
      action: warn
      mirroredBy: [certificate-secret/second-certificate]
      kinds: [Certificate]
      let:
        secret: object.?spec.secretName.orValue('')
        id: request.namespace + '/' + secret
        writer: cluster.seen('certificates.bySecret', id).first()
        # An Ingress leaves a Certificate alone if that has the name of the Secret.
        asking: >-
          ownName == secret ? optional.none()
          : cluster.seen('neighbours.byTlsSecret', id).findFirst(n, n.issuer != null && n.issuer.name != '')
        rival: writer.optMap(c, 'Certificate ' + c.name).or(asking.optMap(n, 'The Certificate of Ingress ' + n.id))
        otherCertificate: rival.value()
        freeName: "ownName + (ownName + '-tls' == secret ? '-2-tls' : '-tls')"
      when: secret != '' && rival.hasValue()
      field: object.spec.secretName
      message: ${otherCertificate} also writes Secret ${secret}, so each would replace the other's certificate.
      fix: 'Write "secretName: ${freeName}", or list all names in one Certificate.'

    - name: second-certificate
      action: warn
      kinds: [Ingress]
      for:
        entry: entries
      let:
        others: >-
          cluster.seen('certificates.bySecret', request.namespace + '/' + entry.secretName)
            .filter(c, c.name != entry.secretName)
        other: others[0]
      when: others.size() > 0
      field: entry.secretName
      message: >-
        Certificate ${other.name} writes Secret ${entry.secretName}, and ${requestKey} makes a second Certificate for
        it.
      fix: Remove the annotation to use that Certificate, or choose another secretName.

    - name: name-taken
      action: warn
      kinds: [Ingress]
      for:
        entry: entries
      let:
        id: request.namespace + '/' + entry.secretName
        writers: cluster.seen('certificates.bySecret', id)
        # The Certificate of that name decides, or else the Ingress that will have made it first.
        namesake: writers.findFirst(c, c.name == entry.secretName && c.ingress != ownName)
        earlier: >-
          cluster.seen('neighbours.byTlsSecret', id)
            .findFirst(n, n.issuer != null && !neighbours.isOlderThan(object, n))
        isTaken: 'writers.size() > 0 ? namesake.hasValue() : earlier.hasValue()'
        otherOwner: >-
          writers.size() == 0 ? 'Ingress ' + earlier.value().id
          : namesake.value().ingress != '' ? 'Ingress ' + request.namespace + '/' + namesake.value().ingress
          : 'Certificate ' + namesake.value().name
        earlierEntries: earlier.value().tls.filter(e, e.?secretName.orValue('') == entry.secretName)
        names: 'writers.size() > 0 ? namesake.value().names : earlierEntries.map(e, e.?hosts.orValue([])).flatten()'
        exact: setOf(names.map(name, name.lowerAscii()))
        wildcards: names.filter(name, name.startsWith('*.'))
        left: entry.hosts.filter(host, !(host in exact) && !coversHost(wildcards, host))
        covered: wording.namesTitle(names)
        hosts: wording.namesTitle(left)
        stem: left[0].replace('*', 'wildcard').replace('.', '-')
      when: isTaken && left.size() > 0
      field: entry.secretName
      message: >-
        ${otherOwner} already decides what Secret ${entry.secretName} holds (${covered}), so ${hosts} gets no
        certificate.
      symptom: >-
        The host gets the "Kubernetes Ingress Controller Fake Certificate"; cert-manager logs "certificate resource is
        not owned by this object"
      fix: 'Give this entry a Secret of its own, as in "secretName: ${stem}-tls".'
