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
  imports: [annotations, certificates, ingress, neighbours, nginx, tls, wording]
  for:
    entry: 'tls.nginxEndsTls(object) ? ingress.tlsEntries(object) : []'
  let:
    controller: nginx.controller(object)
    namedHosts: ingress.namedHosts(object)
  rules:
    - name: no-rule
      action: warn
      for:
        host: entry.?hosts.orValue([]).filter(host, !(host in ingress.hostSet(object)))
      let:
        aliases: annotations.value(object, 'server-alias')
        wwwTwins: "namedHosts.map(other, other.startsWith('www.') ? other.substring(4) : 'www.' + other)"
        redirected: "annotations.isOn(object, 'from-to-www-redirect') ? wwwTwins : []"
        servedNames: namedHosts + aliases.split(',').map(alias, alias.trim()) + redirected
        isServed: >-
          tls.covers(servedNames, host) || aliases.contains('~') || cluster.seen('neighbours.byHost', host).size() > 0
        # The names by which a tls entry can stand for the host of a rule.
        namesOfRules: setOf(namedHosts + namedHosts.map(other, tls.wildcardFor(other)))
        isWildcardSet: entry.hosts.exists(name, name.startsWith('*.')) && entry.hosts.exists(name, name in namesOfRules)
        # Only the advice needs these, so the first 20 hosts will do.
        withoutTls: >-
          namedHosts.slice(0, math.least(20, namedHosts.size())).filter(other, !coversHost(entry.hosts, other))
        # Requests for the host still arrive, under the controller's default certificate.
        hasCatchAll: "'' in ingress.hostSet(object) || ingress.isCatchAll(object)"
        rulesSeen: >-
          ingress.isCatchAll(object) ? 'A defaultBackend alone gets the default certificate.'
          : namedHosts.size() == 0 ? 'A rule without a host gets the default certificate.'
          : 'The rules are for ' + wording.namesTitle(namedHosts) + '.'
        advice: >-
          withoutTls.size() > 0 ? 'List ' + nearest(host, withoutTls).orValue(withoutTls[0]) + ' here instead, or add'
          : 'Add'
      when: '!isServed && !isWildcardSet && !(hasCatchAll && tls.defaultCertificateCovers(controller, host))'
      field: host
      message: No rule has the host ${host}, so this certificate is never served for it. ${rulesSeen}
      fix: >-
        ${advice} a rule with "host: ${host}".
    - name: no-host
      action: warn
      let:
        mayBeDefault: "!controller.flagsKnown || controller.flags['default-ssl-certificate'] != ''"
      # With an issuer, certificate-tls-entry reports it.
      when: >-
        namedHosts.size() == 0 && entry.?hosts.orValue([]).size() == 0 && has(entry.secretName)
        && !certificates.areAskedFor(object) && !mayBeDefault
      field: entry.hosts
      message: >-
        Neither this entry nor a rule names a host, so Secret ${entry.secretName} is never served. Requests for no known
        host get the controller's default certificate.
      symptom: Browsers get the "Kubernetes Ingress Controller Fake Certificate"
      fix: >-
        Give the rule a host, and list it here. For clients that connect by address, start the controller with
        --default-ssl-certificate=${request.namespace}/${entry.secretName}
