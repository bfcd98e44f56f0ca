apiVersion: portcullis/v1
kind: Library
metadata:
  name: carry-over
spec:
  summary: What does not carry over from ingress-nginx by itself. `portcullis compare` lists it.
  # prettier-ignore
  imports:
    [acme, annotation-names, annotations, certificates, config, ingress, neighbours, nginx, prefixes,
     traefik-providers]
  exports: [ofController, ofIngress, topics]

  data:
    # The subjects of the list, the most serious first. `names` finds their annotations and settings. Those that are
    # `isUncompared` lie outside the routing model.
    topics:
      - title: Password
        names: ^auth-(type|secret|realm)
        advice: Attach the new proxy's basic authentication. Converters drop it.
      - title: External sign-in
        names: ^(global-)?auth-(url|signin|method|resp|req|cache|keep|proxy|always)|^satisfy|^enable-global-auth
        advice: Attach the new proxy's external authentication. Converters drop it.
      - title: Client addresses
        names: list-source-range$|^block-cidrs$
        advice: Attach the new proxy's list of addresses, and check that it sees the client's own.
      - title: Client certificate
        names: ^auth-tls-
        advice: Ask for it on the listener. In Gateway API it holds for a whole port, not for a host.
      - title: Rate limit or firewall
        names: ^limit-|modsecurity|owasp|^global-rate-limit
        advice: Attach the new proxy's own, if it has one.
      - title: Snippet
        names: -snippet$
        advice: Read each, and write what it does anew. No other proxy runs them.
      - title: Certificate
        advice: Move the issuer's annotation to the Gateway or the new Ingress, or write a Certificate.
      - title: ACME solver
        advice: Give the issuer's solver the new class, or a gatewayHTTPRoute, when DNS moves.
      - title: Rewrite
        names: ^(rewrite-target|x-forwarded-prefix)$
        advice: Use a URLRewrite filter. It has no $1, so turn /app(/|$)(.*) into ReplacePrefixMatch.
      - title: Regular expressions
        names: ^use-regex$
        advice: Every path of such a host ignores case and matches longer names. Elsewhere they are as written.
      - title: Canary
        names: canary
        advice: Use weights and header matches in one HTTPRoute. As a plain Ingress it competes with the main one.
      - title: Redirect
        names: ^(permanent|temporal)-redirect|^app-root$|^from-to-www-redirect$
        advice: Add a rule with a RequestRedirect filter.
      - title: Redirect to HTTPS
        names: ssl-redirect$|^preserve-trailing-slash$
        advice: Add a route with a RequestRedirect filter on the HTTP listener, or redirect the entry point.
      - title: Wildcard or alias
        names: ^server-alias$
        advice: List each alias as a hostname. In Gateway API a wildcard covers every depth, not one label.
      - title: Default backend
        names: ^default-backend
        advice: Add a rule for the path /.
      - title: TLS passthrough
        names: ^ssl-passthrough$
        advice: Use a TLSRoute on a listener in the mode Passthrough.
      - title: TCP and UDP services
        isUncompared: true
        advice: Use a TCPRoute or a UDPRoute, or a Service of type LoadBalancer.
      - title: Backend protocol
        names: ^backend-protocol$|^proxy-ssl-|^fastcgi-
        isUncompared: true
        advice: Use a BackendTLSPolicy, a GRPCRoute, or the Service's appProtocol.
      - title: Timeouts and sizes
        names: timeout|-size$|buffer|^proxy-next-upstream
        isUncompared: true
        advice: Set them anew. Other proxies have other defaults, and may end a long request early.
      - title: Headers and CORS
        names: cors|header|^upstream-vhost$|^proxy-(cookie|redirect)|^hsts
        isUncompared: true
        advice: Use the header and CORS filters of the route.
      - title: Session affinity
        names: ^affinity|^session-cookie|^upstream-hash-by|^load-balance$
        isUncompared: true
        advice: Use the new proxy's session persistence.
      - title: Other settings
        names: .
        isUncompared: true
        advice: Look each up in the new proxy's manual.

  functions:
    topicOf:
      args: [name]
      return: topics.findFirst(topic, has(topic.names) && name.matches(topic.names)).value().title

    item:
      args: [topic, cause]
      return: { topic: topic, cause: cause }

    # What an Ingress of ingress-nginx relies on, as {items, unreadByTraefik}. An item is {topic, cause}.
    ofIngress:
      args: [object]
      let:
        names: >-
          prefixes.namesUnder(object, annotations.prefix(object))
            .filter(name, name in annotationNames.knownAnnotations && annotations.value(object, name) != 'false')
        hosts: ingress.hosts(object)
        inRegexMode: hosts.map(host, cluster.seen('neighbours.regexByHost', host)).flatten()
        isOwnPattern: "'use-regex' in names || 'rewrite-target' in names"
        redirects: has(object.spec.tls) && annotations.value(object, 'ssl-redirect') != 'false'
        isProvedHere: certificates.areAskedFor(object) && known(acme.ingressSolvers(object)).orValue([]).size() > 0
      return:
        items: >-
          names.map(name, item(topicOf(name), name))
          + (certificates.areAskedFor(object) ? [item('Certificate', certificates.requestKey(object))] : [])
          + (isProvedHere ? [item('ACME solver', 'http01.ingress')] : [])
          + (inRegexMode.size() > 0 && !isOwnPattern ? [item('Regular expressions', 'by ' + inRegexMode[0].id)] : [])
          + (redirects ? [item('Redirect to HTTPS', 'tls')] : [])
          + hosts.map(host, host.startsWith('*.'), item('Wildcard or alias', host))
          + (has(object.spec.defaultBackend) ? [item('Default backend', 'defaultBackend')] : [])
        unreadByTraefik: "names.filter(name, !traefikProviders.reads({'line': ''}, name))"

    # What the controller of an Ingress relies on, as {topic, cause}, as far as its flags and settings are kept.
    ofController:
      args: [object]
      let:
        controller: nginx.controller(object)
        settings: "controller.configMap == '' ? {} : known(config.settings(controller)).orValue({})"
        flagTopics: >-
          {'default-ssl-certificate': 'Certificate', 'default-backend-service': 'Default backend',
            'tcp-services-configmap': 'TCP and UDP services', 'udp-services-configmap': 'TCP and UDP services'}
      return: >-
        settings.filter(name, !(settings[name] in ['', 'false']) && !name.matches('annotation|^strict-|^allow-'))
          .map(name, item(topicOf(name), name))
        + flagTopics.filter(flag, controller.flags[?flag].orValue('') != '')
          .map(flag, item(flagTopics[flag], '--' + flag))
