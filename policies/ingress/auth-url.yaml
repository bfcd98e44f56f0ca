apiVersion: portcullis/v1
kind: Policy
metadata:
  name: auth-url
spec:
  summary: nginx must be able to resolve the host of auth-url, and it uses no search domains.
  symptom: >-
    500 Internal Server Error; the controller logs "could not be resolved (3: Host not found)" and "auth request
    unexpected status: 502"
  kinds: [Ingress]
  imports: [annotations, meta, namespaces, nginx, services]
  let:
    controller: nginx.controller(object)
    nginxTitle: nginx.title(object)
    key: annotations.prefix(object) + 'auth-url'
    annotation: object.metadata.annotations[key]
    url: meta.annotations(object)[key].trim()
    authority: url.find('^[A-Za-z$_]+://[^/?]+')
    host: authority.substring(authority.indexOf('://') + 3).split(':')[0]
    labels: host.lowerAscii().split('.')
    # The labels before .svc: SERVICE.NAMESPACE, or POD.SERVICE.NAMESPACE.
    inCluster: labels.indexOf('svc')
    looksLikeNamespace: labels[1].contains('-') && !labels[1].startsWith('xn--')
    isNamespace: labels[1] in ['default', request.namespace] || cluster.seen('namespaces.labels', labels[1]).size() > 0
    startsWithService: cluster.seen('services.byId', labels[1] + '/' + labels[0]).size() > 0
    # A namespace such as dev or app is also a top-level domain, so there it takes the Service to tell.
    endsInNamespace: startsWithService || looksLikeNamespace || (labels[1].size() > 3 && isNamespace)
    isShort: >-
      (labels.size() == 1 && host != 'localhost') || (labels.size() == 2 && endsInNamespace) || host.endsWith('.svc')
    # The Service that was meant, wherever it is.
    meantName: 'labels[inCluster < 2 ? 0 : inCluster - 2]'
    home: services.home(meantName, request.namespace)
    fullName: >-
      host + (labels.size() == 1 ? '.' + home.orValue(request.namespace) : '') + (host.endsWith('.svc') ? '' : '.svc')
      + '.cluster.local'
    isFull: host.contains('.svc.cluster.local')
    service: labels[inCluster - 1] + '/' + labels[inCluster - 2]
    usesNodeResolver: >-
      nginx.isInSight(object)
      && (controller.dnsPolicy == 'Default' || (controller.hostNetwork && controller.dnsPolicy == 'ClusterFirst'))
    # With auth-keepalive the name is resolved when nginx starts, by the C library, which does use search domains.
    hasFixedHost: >-
      authority != '' && !host.contains('$') && !host.contains('..') && !host.startsWith('[')
      && annotations.value(object, 'auth-keepalive') in ['', '0']
  when: "'auth-url' in annotations.names(object) && url != '' && !('auth-url' in annotations.invalidNames(object))"
  rules:
    - name: not-a-url
      action: warn
      let:
        example: >-
          url.startsWith('/') ? 'https://$host' + url
          : url.contains('://') ? 'http://SERVICE.' + request.namespace + '.svc.cluster.local/auth'
          : (url.contains('.svc') ? 'http://' : 'https://') + url
      when: authority == '' || host.contains('..')
      field: annotation
      message: auth-url is "${url}", but needs a scheme and a whole host name.
      symptom: 503 on every path; the controller logs "url scheme is empty", "url host is empty" or "invalid url host"
      fix: Write a whole URL, such as "${example}".
    - name: short-name
      action: warn
      let:
        fullUrl: url.replace('://' + host, '://' + fullName, 1)
      when: hasFixedHost && isShort
      field: annotation
      message: nginx cannot resolve ${host}, because it ignores the search domains that let pods use short names.
      fix: Write the full name, as in "${fullUrl}".
    - name: garbled-name
      action: warn
      let:
        ending: labels.slice(2, labels.size()).join('.')
        fullUrl: url.replace(host, labels[0] + '.' + labels[1] + '.svc.cluster.local', 1)
        isGarbled: ending in ['cluster.local', 'svc.cluster', 'cluster.svc.local', 'service.cluster.local']
      when: hasFixedHost && labels.size() > 2 && !isShort && !isFull && isGarbled && startsWithService
      field: annotation
      message: ${host} ends in ${ending}, but the names of Services end in svc.cluster.local.
      fix: Set it to "${fullUrl}".
    - name: missing-service
      action: warn
      let:
        cause: >-
          inCluster < 2 ? 'it lacks the namespace.'
          : 'there is no Service ' + service + '.' + services.hint(labels[inCluster - 1], labels[inCluster - 2])
        advice: >-
          home.optMap(ns, 'Set it to "' + url.replace(host, meantName + '.' + ns + '.svc.cluster.local', 1) + '"')
            .orValue('Write SERVICE.NAMESPACE.svc.cluster.local, for a Service that exists')
      when: >-
        hasFixedHost && isFull
        && (inCluster < 2 || cluster.find('services.byId', service, labels[inCluster - 1]).size() == 0)
      field: annotation
      message: >-
        ${host} does not resolve: ${cause}
      fix: ${advice}.
    - name: missing-port
      action: warn
      for:
        found: "hasFixedHost && isFull && inCluster == 2 ? cluster.seen('services.byId', service) : []"
      let:
        writtenPort: authority.find(':[0-9]+$').replace(':', '')
        port: "writtenPort != '' ? writtenPort : url.startsWith('https') ? '443' : '80'"
        ports: services.portsTitle(found)
        meant: (services.portsNamed(found, port) + found.ports)[0].port
        mended: url.replace(authority, authority.split('://')[0] + '://' + host + ':' + string(meant), 1)
        # The pods of a headless Service are reached directly, at any port.
        forwardsPorts: "!found.headless && found.type != 'ExternalName' && found.ports.size() > 0"
      when: forwardsPorts && !found.ports.exists(p, string(p.?port.orValue(0)) == port)
      field: annotation
      message: 'auth-url leads to port ${port} of Service ${service}, whose ports are ${ports}.'
      symptom: 500 Internal Server Error, often after a wait; the controller logs "auth request unexpected status"
      fix: Set it to "${mended}".
    - name: node-resolver
      action: warn
      mirroredBy: [host-network-dns/cluster-first]
      let:
        onHost: "controller.hostNetwork ? ' on the host network' : ''"
      when: hasFixedHost && isFull && usesNodeResolver
      field: annotation
      message: >-
        ${host} is known only to cluster DNS, but ${nginxTitle} asks its node's resolver: it has dnsPolicy
        ${controller.dnsPolicy}${onHost}.
      fix: 'Set "dnsPolicy: ClusterFirstWithHostNet" in the controller''s pod template.'
