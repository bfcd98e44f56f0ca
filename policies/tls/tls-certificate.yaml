apiVersion: portcullis/v1
kind: Policy
metadata:
  name: tls-certificate
spec:
  summary: The certificate in a TLS Secret must cover the hosts that it is used for.
  symptom: >-
    Browsers get the "Kubernetes Ingress Controller Fake Certificate"; the controller logs "x509: certificate is valid
    for" and "does not contain a Common Name or Subject Alternative Name for server"
  imports: [certificates, ingress, secrets, tls, wording]
  rules:
    - name: host-not-covered
      action: warn
      replaces: [tls-certificate/secret-drops-host, tls-certificate/certificate-omits-host]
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
