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
  imports: [caps, certificates, meta, neighbours, wording]
  let:
    ownName: meta.name(object)
    requestKey: certificates.requestKey(object)
  rules:
    - name: shared-with-certificate
      action: warn
      kinds: [Certificate]
      let:
        secret: object.?spec.secretName.orValue('')
        id: request.namespace + '/' + secret
        # An Ingress leaves a Certificate alone if that has the name of the Secret.
        rivals: >-
          cluster.seen('certificates.bySecret', id).map(c, 'Certificate ' + c.name)
          + (ownName == secret ? []
            : caps.firstFew(cluster.seen('neighbours.byTlsSecret', id))
                .filter(n, n.issuer != null && n.issuer.name != '').map(n, 'The Certificate of Ingress ' + n.id))
        rival: rivals[0]
        freeName: "ownName + (ownName + '-tls' == secret ? '-2-tls' : '-tls')"
      when: secret != '' && rivals.size() > 0
      field: object.spec.secretName
      message: ${rival} also writes Secret ${secret}, so each would replace the other's certificate.
      fix: 'Write "secretName: ${freeName}", or list all names in one Certificate.'
    - name: second-certificate
      action: warn
      kinds: [Ingress]
      for:
        entry: 'certificates.namesAnIssuer(object) ? certificates.completeTlsEntries(object) : []'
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
        entry: 'certificates.namesAnIssuer(object) ? certificates.completeTlsEntries(object) : []'
      let:
        id: request.namespace + '/' + entry.secretName
        writers: cluster.seen('certificates.bySecret', id)
        # The Certificate of that name, or else the Ingresses that will have made it first.
        owners: >-
          writers.size() > 0
            ? writers.filter(c, c.name == entry.secretName && c.ingress != ownName)
                .map(c, {'title': c.ingress != '' ? 'Ingress ' + request.namespace + '/' + c.ingress
                  : 'Certificate ' + c.name,
                  'names': c.names})
          : caps.firstFew(cluster.seen('neighbours.byTlsSecret', id))
              .filter(n, n.issuer != null && !neighbours.isOlderThan(object, n))
              .map(n, {'title': 'Ingress ' + n.id, 'names': n.tls.filter(e,
                e.?secretName.orValue('') == entry.secretName).map(e, e.?hosts.orValue([])).flatten()})
        left: entry.hosts.filter(host, !coversHost(owners[0].names, host))
        owner: owners[0]
        covered: wording.namesTitle(owners[0].names)
        hosts: wording.namesTitle(left)
        stem: left[0].replace('*', 'wildcard').replace('.', '-')
      when: owners.size() > 0 && left.size() > 0
      field: entry.secretName
      message: >-
        ${owner.title} already decides what Secret ${entry.secretName} holds (${covered}), so ${hosts} gets no
        certificate.
      symptom: >-
        The host gets the "Kubernetes Ingress Controller Fake Certificate"; cert-manager logs "certificate resource is
        not owned by this object"
      fix: 'Give this entry a Secret of its own, as in "secretName: ${stem}-tls".'
