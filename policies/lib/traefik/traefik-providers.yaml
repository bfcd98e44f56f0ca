apiVersion: portcullis/v1
kind: Library
metadata:
  name: traefik-providers
spec:
  summary: Which Ingresses Traefik's two providers take, and what the one for ingress-nginx reads in each release.
  imports: [classes, traefik]
  exports: [compatibleFor, isEarly, isKnown, opensWithoutSecret, plainFor, plainController, reads]

  data:
    # The spec.controller of the plain provider's IngressClass.
    plainController: traefik.io/ingress-controller
    # The last line of releases whose provider for ingress-nginx is known. Only a new line has ever read more.
    lastKnownLine: '3.7'
    # The annotations that it has read since it came, in 3.5.
    # prettier-ignore
    earlyAnnotations:
      [affinity, auth-realm, auth-response-headers, auth-secret, auth-secret-type, auth-type, auth-url,
       backend-protocol, cors-allow-credentials, cors-allow-headers, cors-allow-methods, cors-allow-origin,
       cors-expose-headers, cors-max-age, enable-cors, force-ssl-redirect, proxy-ssl-name, proxy-ssl-secret,
       proxy-ssl-server-name, proxy-ssl-verify, service-upstream, session-cookie-domain, session-cookie-max-age,
       session-cookie-name, session-cookie-path, session-cookie-samesite, session-cookie-secure, ssl-passthrough,
       ssl-redirect, use-regex]
    # Those that it reads since 3.7. It also parses the ones for ModSecurity, which then have no effect.
    # prettier-ignore
    laterAnnotations:
      [affinity-canary-behavior, allowlist-source-range, app-root, auth-method, auth-signin, auth-snippet,
       auth-tls-pass-certificate-to-upstream, auth-tls-secret, auth-tls-verify-client, canary, canary-by-cookie,
       canary-by-header, canary-by-header-pattern, canary-by-header-value, canary-weight, canary-weight-total,
       client-body-buffer-size, configuration-snippet, custom-headers, custom-http-errors, default-backend,
       enable-access-log, enable-global-auth, from-to-www-redirect, limit-burst-multiplier, limit-connections,
       limit-rpm, limit-rps, permanent-redirect, permanent-redirect-code, proxy-body-size, proxy-buffer-size,
       proxy-buffering, proxy-buffers-number, proxy-connect-timeout, proxy-http-version, proxy-max-temp-file-size,
       proxy-next-upstream, proxy-next-upstream-timeout, proxy-next-upstream-tries, proxy-read-timeout,
       proxy-request-buffering, proxy-send-timeout, rewrite-target, server-alias, server-snippet,
       session-cookie-expires, temporal-redirect, temporal-redirect-code, upstream-hash-by, upstream-vhost,
       whitelist-source-range, x-forwarded-prefix]

  functions:
    # The Traefiks whose plain provider, kubernetesIngress, takes a route as classes.route gives it.
    plainFor:
      args: [route]
      return: >-
        traefik.all.filter(server, (server.inFile || traefik.hasProvider(server, 'kubernetesingress'))
          && takesPlainly(server, route))

    takesPlainly:
      args: [server, route]
      let:
        class: traefik.option(server, 'providers.kubernetesingress.ingressclass')
        watched: traefik.option(server, 'providers.kubernetesingress.namespaces')
        takesField: classes.controllerOf(route.className) == plainController && class in ['', route.className]
        takesAnnotation: route.classAnnotation == class || (class == '' && route.classAnnotation == 'traefik')
        isWatched: watched == '' || route.namespace in [''] + watched.split(',')
      return: "isWatched && (route.className != '' ? takesField : takesAnnotation)"

    # The Traefiks whose options make their provider for ingress-nginx, kubernetesIngressNGINX, take a route.
    compatibleFor:
      args: [route]
      return: >-
        traefik.all.filter(server, !server.inFile && traefik.hasProvider(server, 'kubernetesingressnginx')
          && takesCompatibly(server, route))

    takesCompatibly:
      args: [server, route]
      let:
        class: setting(server, 'ingressclass').orValue('nginx')
        owner: classes.controllerOf(route.className)
        # Where the IngressClasses are unknown, the one of its own name is taken to be its own.
        isUnseen: "!known(cluster.find('classes.controllerByName', class)).hasValue()"
        takesField: >-
          owner.lowerAscii() == setting(server, 'controllerclass').orValue('k8s.io/ingress-nginx')
          || route.className == class && (owner == '' ? isUnseen : isOn(server, 'ingressclassbyname'))
        isWatched: route.namespace in ['', setting(server, 'watchnamespace').orValue(route.namespace)]
      return: >-
        isWatched && (route.className != '' ? takesField
          : route.classAnnotation != '' ? route.classAnnotation == class : isOn(server, 'watchingresswithoutclass'))

    setting:
      args: [server, name]
      return: optional.ofNonZeroValue(traefik.option(server, 'providers.kubernetesingressnginx.' + name))

    isOn:
      args: [server, name]
      return: setting(server, name) == optional.of('true')

    # Whether a Traefik is of 3.6 or before.
    isEarly:
      args: [server]
      return: inVersions(server.line + '.0', '..3.6')

    # Whether it is certain which annotations a Traefik reads.
    isKnown:
      args: [server]
      return: inVersions(server.line + '.0', '..' + lastKnownLine)

    # Whether a Traefik reads an annotation, given without its prefix. One that is not known counts as the last that is.
    reads:
      args: [server, name]
      return: name in earlyAnnotations || (name in laterAnnotations && !isEarly(server))

    # Whether a Traefik serves an Ingress to all while its auth-secret is missing.
    opensWithoutSecret:
      args: [server]
      return: isEarly(server) || inVersions(server.version, '..3.7.4')
