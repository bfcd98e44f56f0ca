apiVersion: portcullis/v1
kind: Policy
metadata:
  name: tls-host
spec:
  summary: ingress-nginx uses a tls entry only for hosts that have a rule.
  description: >-
    A certificate may name more than one Ingress serves, so a host is left alone if it is an alias, a www redirect, the
    host of another Ingress, or half of a pair such as example.com and *.example.com.
  symptom: Browsers get the "Kubernetes Ingress Controller Fake Certificate" for that host, and often 404
  kinds: [Ingress]
  imports: [annotations, caps, certificates, ingress, meta, neighbours, nginx, tls, wording]
  for:
    entry: 'tls.nginxEndsTls(object) ? ingress.tlsEntries(object) : []'
  let:
    namedHosts: ingress.namedHosts(object)
  rules:
    - name: no-rule
      action: warn
      for:
        host: entry.?hosts.orValue([]).filter(host, !(host in ingress.hostSet(object)))
      let:
        otherNames: >-
          annotations.value(object, 'server-alias').split(',').map(alias, alias.trim())
          + (meta.isTrue(annotations.value(object, 'from-to-www-redirect'))
            ? namedHosts.map(other, other.startsWith('www.') ? other.substring(4) : 'www.' + other)
            : [])
        isWildcardSet: >-
          entry.hosts.exists(name, name.startsWith('*.')) && namedHosts.exists(other, coversHost(entry.hosts, other))
        withoutTls: caps.firstFew(namedHosts).filter(other, !coversHost(entry.hosts, other))
        # Requests for the host still arrive, under the controller's default certificate.
        hasCatchAll: "'' in ingress.hostSet(object) || ingress.isCatchAll(object)"
        rulesSeen: >-
          ingress.isCatchAll(object) ? 'A defaultBackend alone gets the default certificate.'
          : namedHosts.size() == 0 ? 'A rule without a host gets the default certificate.'
          : 'The rules are for ' + wording.namesTitle(namedHosts) + '.'
        advice: >-
          withoutTls.size() > 0 ? 'List ' + nearest(host, withoutTls).orValue(withoutTls[0]) + ' here instead, or add'
          : 'Add'
      when: >-
        !coversHost(namedHosts + otherNames, host) && !isWildcardSet
        && !annotations.value(object, 'server-alias').contains('~')
        && cluster.seen('neighbours.byHost', host).size() == 0
        && !(hasCatchAll && tls.defaultCertificateCovers(nginx.controller(object), host))
      field: host
      message: No rule has the host ${host}, so this certificate is never served for it. ${rulesSeen}
      fix: >-
        ${advice} a rule with "host: ${host}".
    - name: no-host
      action: warn
      # With an issuer, certificate-tls-entry reports it. A default certificate may well be this one.
      when: >-
        namedHosts.size() == 0 && entry.?hosts.orValue([]).size() == 0 && has(entry.secretName)
        && !certificates.areAskedFor(object) && nginx.controller(object).flagsKnown
        && nginx.controller(object).flags['default-ssl-certificate'] == ''
      field: entry.hosts
      message: >-
        Neither this entry nor a rule names a host, so Secret ${entry.secretName} is never served. Requests for no known
        host get the controller's default certificate.
      symptom: Browsers get the "Kubernetes Ingress Controller Fake Certificate"
      fix: >-
        Give the rule a host, and list it here. For clients that connect by address, start the controller with
        --default-ssl-certificate=${request.namespace}/${entry.secretName}
