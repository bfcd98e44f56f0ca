apiVersion: portcullis/v1
kind: Policy
metadata:
  name: tls-certificate
spec:
  summary: The certificate in a TLS Secret must cover the hosts that it is used for.
  symptom: >-
    Browsers get the "Kubernetes Ingress Controller Fake Certificate"; the controller logs "x509: certificate is valid
    for" and "does not contain a Common Name or Subject Alternative Name for server"
  imports: [certificates, ingress, meta, neighbours, secrets, tls, wording]
  rules:
    - name: host-not-covered
      action: warn
      kinds: [Ingress]
      # cert-manager issues again when the hosts of its Ingress change.
      for:
        entry: 'tls.nginxEndsTls(object) && !tls.mayBeIssued(object) ? ingress.tlsEntries(object) : []'
      let:
        id: request.namespace + '/' + entry.?secretName.orValue('')
        requested: >-
          cluster.seen('certificates.bySecret', id).map(c, {'title': 'Certificate ' + c.name, 'names': c.names})
        stored: >-
          cluster.seen('secrets.byId', id).filter(s, s.readable && s.misplacedLeaf == '')
            .map(s, {'title': 'The certificate in Secret ' + s.name, 'names': s.names})
        # What a Certificate asks for is what the Secret will hold.
        sources: requested + stored
        source: sources[0]
        uncovered: >-
          tls.uncoveredHosts(entry, ingress.hostSet(object), ingress.tlsEntries(object).size() == 1, source.names)
            .filter(host, !tls.certifiedElsewhere(object, host))
        firstHost: uncovered[0]
        tooDeep: source.names.exists(name, name.startsWith('*.') && ('.' + firstHost).endsWith(name.substring(1)))
        hint: "tooDeep ? ' A wildcard stands for exactly one label.' : ''"
        covered: wording.namesTitle(source.names)
        hosts: wording.namesTitle(uncovered)
      when: sources.size() > 0 && uncovered.size() > 0
      field: entry.secretName
      message: ${source.title} is for ${covered}, not for ${hosts}.${hint}
      fix: Use a certificate that names ${firstHost}, or correct the host.
    - name: secret-drops-host
      action: warn
      kinds: [Secret]
      let:
        users: cluster.seen('neighbours.byTlsSecret', request.namespace + '/' + meta.name(object))
        losses: tls.hostsLeftOut(object, meta.name(object), secrets.certifiedNames(object))
        covered: wording.namesTitle(secrets.certifiedNames(object))
        loss: losses[0]
      when: >-
        users.size() > 0 && secrets.chain(object).size() > 0 && secrets.misplacedLeaf(object) == '' && losses.size() > 0
      field: "object.?stringData[?'tls.crt'].hasValue() ? object.stringData['tls.crt'] : object.data['tls.crt']"
      message: This certificate is for ${covered}, but Ingress ${loss.ingress} uses it for ${loss.host}.
      fix: Use a certificate that names ${loss.host}, or give that Ingress another Secret.
    - name: certificate-omits-host
      action: warn
      kinds: [Certificate]
      let:
        secretName: object.?spec.secretName.orValue('')
        losses: tls.hostsLeftOut(object, secretName, certificates.names(object))
        covered: wording.namesTitle(certificates.names(object))
        loss: losses[0]
      when: certificates.names(object).size() > 0 && losses.size() > 0
      field: object.spec.dnsNames
      message: This Certificate is for ${covered}, but Ingress ${loss.ingress} uses its Secret for ${loss.host}.
      fix: Add ${loss.host} to dnsNames, or give that Ingress another Secret.
