apiVersion: portcullis/v1
kind: Policy
metadata:
  name: certificate-tls-entry
spec:
  summary: cert-manager makes one Certificate for each tls entry that has both hosts and a secretName of its own.
  description: It takes the names from tls[].hosts, never from the rules.
  symptom: No Certificate appears; the Ingress gets a BadConfig event, "Skipped a TLS block"
  kinds: [Ingress]
  imports: [annotations, certificates, ingress, issuers, meta, neighbours, nginx, secret-sources, tls, wording]
  let:
    namedHosts: ingress.namedHosts(object)
    tlsEntries: ingress.tlsEntries(object)
    annotation: certificates.requestKey(object)
    ownName: meta.name(object)
    someAreComplete: certificates.names(object).size() > 0
    hostList: "'[' + (namedHosts.size() == 0 ? 'HOST' : namedHosts.join(', ')) + ']'"
  when: (certificates.namesAnIssuer(object) || issuers.wantsBuiltIn(object)) && !annotations.isCanary(object)
  rules:
    - name: no-tls
      action: warn
      let:
        # Ingresses of one host often share their annotations, while one of them holds the tls entry.
        isCovered: namedHosts.size() > 0 && namedHosts.all(host, cluster.seen('neighbours.byTlsHost', host).size() > 0)
      when: tlsEntries.size() == 0 && !annotations.asksForPassthrough(object) && !isCovered
      field: object.spec.tls
      message: ${annotation} has no effect, because this Ingress has no tls entry.
      symptom: No Certificate appears, and nothing says why
      fix: 'Add under spec: tls: [{hosts: ${hostList}, secretName: ${ownName}-tls}]'

    - name: no-hosts
      action: warn
      for:
        entry: tlsEntries
      let:
        mended: >-
          tlsEntries.size() == 1 && namedHosts.size() > 0 ? optional.of(namedHosts) : optional.none()
        # Beside complete entries, this is the way to bring a Secret that cert-manager should leave alone.
        bringsSecret: >-
          someAreComplete && has(entry.secretName)
          && !secretSources.isMissing(request.namespace + '/' + entry.secretName)
      when: entry.?hosts.orValue([]).size() == 0 && !bringsSecret
      field: entry.hosts
      value: '${mended}'
      message: This tls entry lists no hosts, so cert-manager skips it. It does not look at the rules.
      fix: 'Add "hosts: ${hostList}" to the entry.'

    - name: no-secret-name
      action: warn
      for:
        entry: tlsEntries
      let:
        # A stray dash makes two entries of one, and the half without hosts has a finding already.
        isHalf: tlsEntries.size() == 2 && !someAreComplete && tlsEntries.exists(other, !has(other.hosts))
        host: entry.hosts[0]
        stem: host.replace('*', 'wildcard').replace('.', '-')
        defaultWillDo: >-
          !nginx.serves(object) || entry.hosts.all(host, tls.defaultCertificateCovers(nginx.controller(object), host))
      when: >-
        entry.?secretName.orValue('') == '' && entry.?hosts.orValue([]).size() > 0 && !isHalf
        && !(someAreComplete && defaultWillDo)
      field: entry.secretName
      message: This tls entry has no secretName, so cert-manager skips it and ${host} gets the default certificate.
      fix: >-
        Add "secretName: ${stem}-tls" to the entry; cert-manager creates the Secret.

    - name: repeated-secret-name
      action: warn
      let:
        used: tlsEntries.map(entry, entry.?secretName.orValue('')).filter(name, name != '')
        unique: used.distinct()
        name: used[lists.range(size(used)).findFirst(i, unique[?i] != optional.of(used[i])).value()]
        repeats: tlsEntries.filter(entry, entry.?secretName.orValue('') == name)
      when: tlsEntries.size() > 1 && unique.size() < used.size()
      field: repeats[1].secretName
      message: Several tls entries have the secretName ${name}, so cert-manager makes no certificate for any entry.
      symptom: No Certificate appears; a BadConfig event says "this secret name must only appear in a single TLS entry"
      fix: Put their hosts in one entry, or give each entry a secretName of its own.

    - name: host-not-listed
      action: warn
      let:
        # A host of another domain, such as an internal one, may be meant for plain HTTP.
        domain: certificates.names(object)[0].find('[.]?[^.]+[.][^.]+$')
        suffix: "domain.startsWith('.') ? domain : '.' + domain"
        listed: setOf(tlsEntries.map(entry, entry.?hosts.orValue([])).flatten())
        unlisted: namedHosts.filter(host, !(host in listed) && ('.' + host).endsWith(suffix))
        uncovered: >-
          unlisted.filter(host, cluster.seen('neighbours.byTlsHost', host).size() == 0
            && !tls.defaultCertificateCovers(nginx.controller(object), host))
        needsTls: tls.nginxEndsTls(object) && annotations.value(object, 'ssl-redirect') != 'false'
        # A listed host without a rule is a wildcard, or a typo that has a finding of its own.
        entriesAreSound: tlsEntries.all(entry, has(entry.hosts)) && listed.all(host, host in ingress.hostSet(object))
        hosts: wording.namesTitle(uncovered)
      when: namedHosts.size() > 1 && someAreComplete && needsTls && uncovered.size() > 0 && entriesAreSound
      field: object.spec.tls
      message: No tls entry lists ${hosts}, so cert-manager leaves that out of the certificate.
      symptom: Browsers get the "Kubernetes Ingress Controller Fake Certificate" for that host
      fix: Add ${hosts} to the hosts of a tls entry.
