apiVersion: portcullis/v1
kind: Library
metadata:
  name: annotation-names
spec:
  summary: The annotations of ingress-nginx 0.9.0 to 1.15.1, as its parsers read them.
  imports: [annotation-values, meta, releases]
  # prettier-ignore
  exports:
    [annotationSynonyms, counterpart, dependentAnnotations, intended, isReadBy, isUnreadableSize, knownAnnotations,
     meant, misplacedName, nameProblem, referringAnnotations, removedAnnotations, requestAnnotations, singleDirectives,
     symptomWithout, takes, typeOf]

  data:
    # The annotations that ingress-nginx reads, by their name without the prefix.
    # type       a key of annotationTypes
    # risk       as annotations-risk-level weighs it; Low if absent
    # since      the first release that can have it; 0.9.0 if absent
    # typeSince  earlier releases accept other values than the type says
    # invalid    what a bad value does with annotation validation on, and off; ignored if absent
    knownAnnotations:
      affinity: { type: affinity, invalid: [ignored, unchecked] }
      affinity-canary-behavior: { type: affinityCanary, since: 0.49.0, invalid: [ignored, unchecked] }
      affinity-mode: { type: affinityMode, risk: Medium, since: 0.26.0, invalid: [ignored, unchecked] }
      allowlist-source-range: { type: cidrList, risk: Medium, since: 1.9.0, invalid: [unavailable, unavailable] }
      app-root: { type: path, risk: Medium, typeSince: 1.9.5 }
      auth-always-set-cookie: { type: bool, since: 1.2.1, invalid: [featureOff, ignored] }
      auth-cache-duration: { type: wordList, risk: Medium, since: 0.25.1, invalid: [featureOff, unavailable] }
      auth-cache-key: { type: variable, risk: Medium, since: 0.25.1, invalid: [ignored, unchecked] }
      auth-keepalive: { type: int, since: 1.2.0 }
      auth-keepalive-requests: { type: int, since: 1.2.0 }
      auth-keepalive-share-vars: { type: bool, since: 1.9.0 }
      auth-keepalive-timeout: { type: int, since: 1.2.0 }
      auth-method: { type: httpMethod, typeSince: 1.14.3, invalid: [unavailable, unchecked] }
      auth-proxy-set-headers: { type: token, risk: Medium, since: 0.26.0, invalid: [ignored, unavailable] }
      auth-realm: { type: words, risk: Medium, invalid: [refused, unchecked] }
      auth-request-redirect:
        { type: url, risk: Medium, since: 0.11.0, typeSince: 1.11.3, invalid: [featureOff, unchecked] }
      auth-response-headers: { type: headerList, risk: Medium, invalid: [unavailable, unavailable] }
      auth-secret: { type: token, risk: Medium, invalid: [unavailable, unavailable] }
      auth-secret-type: { type: authSecretType, since: 0.26.0, invalid: [refused, unavailable] }
      auth-signin: { type: urlWithVariables, risk: High, typeSince: 1.9.5, invalid: [ignored, unchecked] }
      auth-signin-redirect-param:
        { type: url, risk: Medium, since: 0.42.0, typeSince: 1.11.3, invalid: [ignored, unchecked] }
      auth-snippet: { type: text, risk: Critical, since: 0.21.0 }
      auth-tls-error-page: { type: errorPage, risk: High, typeSince: 1.11.4, invalid: [refused, unchecked] }
      auth-tls-match-cn: { type: commonName, risk: High, since: 1.2.0, typeSince: 1.9.6, invalid: [refused, unchecked] }
      auth-tls-pass-certificate-to-upstream: { type: bool, invalid: [refused, ignored] }
      auth-tls-secret: { type: token, risk: Medium, invalid: [refused, unavailable] }
      auth-tls-verify-client: { type: verifyClient, risk: Medium, typeSince: 1.11.2 }
      auth-tls-verify-depth: { type: int }
      auth-type: { type: authType, invalid: [refused, unavailable] }
      auth-url: { type: urlWithVariables, risk: High, typeSince: 1.9.5, invalid: [refused, unavailable] }
      backend-protocol: { type: backendProtocol, since: 0.18.0, invalid: [ignored, unchecked] }
      canary: { type: bool, since: 0.21.0 }
      canary-by-cookie: { type: token, risk: Medium, since: 0.21.0, invalid: [ignored, unchecked] }
      canary-by-header: { type: token, risk: Medium, since: 0.21.0, invalid: [ignored, unchecked] }
      canary-by-header-pattern: { type: regexChars, risk: Medium, since: 0.31.0, invalid: [ignored, unchecked] }
      canary-by-header-value: { type: token, risk: Medium, since: 0.23.0, invalid: [ignored, unchecked] }
      canary-weight: { type: int, since: 0.21.0 }
      canary-weight-total: { type: int, since: 1.1.1 }
      client-body-buffer-size: { type: size, invalid: [refused, ignored] }
      configuration-snippet: { type: text, risk: Critical }
      connection-proxy-header: { type: connection, since: 0.11.0, invalid: [refused, unchecked] }
      cors-allow-credentials: { type: bool }
      cors-allow-headers: { type: headerList, risk: Medium }
      cors-allow-methods: { type: corsMethods, risk: Medium }
      cors-allow-origin: { type: corsOrigins, risk: Medium, typeSince: 1.12.0 }
      cors-expose-headers: { type: corsExpose, risk: Medium, since: 0.40.0 }
      cors-max-age: { type: int, since: 0.10.0 }
      custom-headers: { type: token, risk: Medium, since: 1.10.1, invalid: [ignored, unavailable] }
      custom-http-errors: { type: statusList, since: 0.21.0, invalid: [refused, ignored] }
      default-backend: { type: serviceName, invalid: [refused, ignored] }
      denylist-source-range: { type: cidrList, risk: Medium, since: 1.6.4, invalid: [unavailable, unavailable] }
      disable-proxy-intercept-errors: { type: bool, since: 1.9.5 }
      enable-access-log: { type: bool, since: 0.12.0 }
      enable-cors: { type: bool }
      enable-global-auth: { type: bool, since: 0.25.0 }
      enable-modsecurity: { type: bool, since: 0.21.0 }
      enable-opentelemetry: { type: bool, since: 1.7.0 }
      enable-owasp-core-rules: { type: bool, since: 0.21.0 }
      enable-rewrite-log: { type: bool, since: 0.14.0 }
      fastcgi-index: { type: fileName, risk: Medium, since: 0.25.1, invalid: [refused, unchecked] }
      fastcgi-params-configmap: { type: token, risk: Medium, since: 0.25.1, invalid: [refused, unavailable] }
      force-ssl-redirect: { type: bool, risk: Medium }
      from-to-www-redirect: { type: bool, invalid: [refused, ignored] }
      http2-push-preload: { type: bool, since: 0.22.0, invalid: [refused, ignored] }
      limit-allowlist: { type: cidrList, since: 1.9.0, invalid: [refused, featureOff] }
      limit-burst-multiplier: { type: int, since: 0.40.0 }
      limit-connections: { type: int, invalid: [refused, ignored] }
      limit-rate: { type: int }
      limit-rate-after: { type: int }
      limit-rpm: { type: int, invalid: [refused, ignored] }
      limit-rps: { type: int, invalid: [refused, ignored] }
      limit-whitelist: { type: cidrList, invalid: [refused, featureOff] }
      load-balance: { type: loadBalance, since: 0.12.0, invalid: [refused, unchecked] }
      mirror-host: { type: serverName, risk: High, since: 1.2.1, invalid: [ignored, unchecked] }
      mirror-request-body: { type: onOff, since: 0.25.1 }
      mirror-target: { type: serverName, risk: High, since: 0.29.0, invalid: [ignored, unchecked] }
      modsecurity-snippet: { type: text, risk: Critical, since: 0.21.0 }
      modsecurity-transaction-id: { type: variable, risk: High, since: 0.21.0, invalid: [ignored, unchecked] }
      opentelemetry-operation-name: { type: word, risk: Medium, since: 1.7.0, invalid: [refused, unchecked] }
      opentelemetry-trust-incoming-span: { type: bool, since: 1.7.0 }
      permanent-redirect: { type: redirect, risk: Medium, typeSince: 1.11.3, invalid: [refused, unchecked] }
      permanent-redirect-code: { type: int, since: 0.18.0, invalid: [refused, featureOff] }
      preserve-trailing-slash: { type: bool, risk: Medium, since: 0.47.0 }
      proxy-body-size: { type: size, risk: Medium }
      proxy-buffer-size: { type: size, invalid: [ignored, unchecked] }
      proxy-buffering: { type: onOff, since: 0.11.0, invalid: [ignored, unchecked] }
      proxy-buffers-number: { type: int, since: 0.23.0 }
      proxy-busy-buffers-size: { type: size, since: 1.13.0, invalid: [ignored, unchecked] }
      proxy-connect-timeout: { type: int }
      proxy-cookie-domain: { type: cookieDomain, risk: Medium, typeSince: 1.14.4, invalid: [ignored, unchecked] }
      proxy-cookie-path: { type: url, risk: Medium, typeSince: 1.11.3, invalid: [ignored, unchecked] }
      proxy-http-version: { type: httpVersion, since: 0.25.1, invalid: [ignored, unchecked] }
      proxy-max-temp-file-size: { type: size, since: 0.26.0 }
      proxy-next-upstream: { type: nextUpstream, risk: Medium, invalid: [ignored, unchecked] }
      proxy-next-upstream-timeout: { type: int, since: 0.25.0 }
      proxy-next-upstream-tries: { type: int, since: 0.13.0 }
      proxy-read-timeout: { type: int }
      proxy-redirect-from: { type: url, risk: Medium, typeSince: 1.11.3, invalid: [ignored, unchecked] }
      proxy-redirect-to: { type: url, risk: Medium, typeSince: 1.11.3, invalid: [ignored, unchecked] }
      proxy-request-buffering: { type: onOff, invalid: [ignored, unchecked] }
      proxy-send-timeout: { type: int }
      proxy-ssl-ciphers: { type: proxyCiphers, risk: Medium, since: 0.26.0, invalid: [ignored, unchecked] }
      proxy-ssl-name: { type: serverName, risk: High, since: 0.31.0, invalid: [ignored, unchecked] }
      proxy-ssl-protocols: { type: tlsProtocols, since: 0.26.0 }
      proxy-ssl-secret: { type: token, risk: Medium, since: 0.26.0, invalid: [refused, unavailable] }
      proxy-ssl-server-name: { type: onOff, since: 0.34.0 }
      proxy-ssl-verify: { type: onOff, since: 0.26.0 }
      proxy-ssl-verify-depth: { type: int, since: 0.26.0 }
      relative-redirects: { type: bool, since: 1.13.0, invalid: [refused, ignored] }
      rewrite-target: { type: path, risk: Medium, typeSince: 1.9.5, invalid: [ignored, unchecked] }
      satisfy: { type: satisfy, since: 0.23.0 }
      server-alias: { type: serverNameList, risk: High, invalid: [refused, unchecked] }
      server-snippet: { type: text, risk: Critical }
      service-upstream: { type: bool }
      session-cookie-change-on-failure: { type: bool, since: 0.25.0 }
      session-cookie-conditional-samesite-none: { type: bool, since: 0.29.0 }
      session-cookie-domain: { type: token, risk: Medium, since: 1.4.0, invalid: [ignored, unchecked] }
      session-cookie-expires: { type: seconds, risk: Medium, since: 0.21.0 }
      session-cookie-max-age: { type: seconds, risk: Medium, since: 0.21.0 }
      session-cookie-name: { type: token, risk: Medium, invalid: [ignored, unchecked] }
      session-cookie-path: { type: url, risk: Medium, since: 0.21.0, typeSince: 1.11.3, invalid: [ignored, unchecked] }
      session-cookie-samesite: { type: samesite, since: 0.29.0, typeSince: 1.9.5, invalid: [ignored, unchecked] }
      session-cookie-secure: { type: bool, since: 1.0.1 }
      ssl-ciphers: { type: ciphers, since: 0.11.0, typeSince: 1.12.2, invalid: [refused, unchecked] }
      ssl-passthrough: { type: bool, invalid: [refused, ignored] }
      ssl-prefer-server-ciphers: { type: bool, since: 0.33.0 }
      ssl-redirect: { type: bool }
      stream-snippet: { type: text, risk: Critical, since: 1.1.1 }
      temporal-redirect: { type: redirect, risk: Medium, typeSince: 1.11.3, invalid: [refused, ignored] }
      temporal-redirect-code: { type: int, since: 1.12.0, invalid: [refused, featureOff] }
      upstream-hash-by: { type: variable, risk: High, invalid: [refused, unchecked] }
      upstream-hash-by-subset: { type: bool, since: 0.22.0, invalid: [refused, featureOff] }
      upstream-hash-by-subset-size: { type: int, since: 0.22.0, invalid: [refused, featureOff] }
      upstream-vhost: { type: serverName, invalid: [refused, unchecked] }
      use-port-in-redirects: { type: bool }
      use-regex: { type: bool, since: 0.20.0 }
      whitelist-source-range: { type: cidrList, risk: Medium, invalid: [unavailable, unavailable] }
      x-forwarded-prefix:
        { type: spacedPath, risk: Medium, since: 0.10.0, typeSince: 1.9.5, invalid: [refused, unchecked] }
    # The annotations that ingress-nginx no longer reads.
    # last     the last release that can have it
    # instead  the annotation that took its place, and the value that does the same
    removedAnnotations:
      add-base-url: { last: 0.21.0 }
      base-url-scheme: { last: 0.21.0 }
      enable-influxdb: { last: 1.7.0 }
      enable-opentracing: { last: 1.9.6, instead: enable-opentelemetry }
      global-rate-limit: { last: 1.11.8 }
      global-rate-limit-ignored-cidrs: { last: 1.11.8 }
      global-rate-limit-key: { last: 1.11.8 }
      global-rate-limit-window: { last: 1.11.8 }
      grpc-backend: { last: 0.20.0, instead: backend-protocol, value: GRPC }
      influxdb-host: { last: 1.7.0 }
      influxdb-measurement: { last: 1.7.0 }
      influxdb-port: { last: 1.7.0 }
      influxdb-server-name: { last: 1.7.0 }
      lua-resty-waf: { last: 0.26.1 }
      lua-resty-waf-allow-unknown-content-types: { last: 0.26.1 }
      lua-resty-waf-debug: { last: 0.26.1 }
      lua-resty-waf-extra-rules: { last: 0.26.1 }
      lua-resty-waf-ignore-rulesets: { last: 0.26.1 }
      lua-resty-waf-process-multipart-body: { last: 0.26.1 }
      lua-resty-waf-score-threshold: { last: 0.26.1 }
      mirror-uri: { last: 0.28.0, instead: mirror-target }
      opentracing-trust-incoming-span: { last: 1.9.6, instead: opentelemetry-trust-incoming-span }
      proxy-pass-params: { last: 0.11.0 }
      secure-backends: { last: 0.20.0, instead: backend-protocol, value: HTTPS }
      secure-verify-ca-secret: { last: 1.7.0, instead: proxy-ssl-secret }
      session-cookie-hash: { last: 0.23.0 }
      upstream-fail-timeout: { last: 0.20.0 }
      upstream-max-fails: { last: 0.20.0 }
      vts-filter-key: { last: 0.15.0 }
    # The annotations that do the job of names from nginx.conf, the controller's ConfigMap or F5's controller.
    annotationSynonyms:
      basic-auth-secret: auth-secret
      client-max-body-size: proxy-body-size
      grpc-services: backend-protocol
      lb-method: load-balance
      location-snippets: configuration-snippet
      max-body-size: proxy-body-size
      proxy-buffers: proxy-buffers-number
      redirect-to-https: force-ssl-redirect
      rewrites: rewrite-target
      path-regex: use-regex
      server-snippets: server-snippet
      ssl-services: backend-protocol
      sticky-cookie-services: affinity
      websocket-services: proxy-read-timeout
    # The annotations that are read only beside another.
    # needs    the annotation without which this one is not read, and an example of its value
    # onlyIf   the value of this one that asks for something
    dependentAnnotations:
      auth-signin: { needs: auth-url, example: 'https://$host/oauth2/auth' }
      auth-tls-verify-client: { needs: auth-tls-secret, example: NAMESPACE/SECRET-WITH-CA, onlyIf: 'on' }
      cors-allow-origin: { needs: enable-cors, example: 'true' }
      proxy-ssl-verify: { needs: proxy-ssl-secret, example: NAMESPACE/SECRET-WITH-CA, onlyIf: 'on' }
      session-cookie-name: { needs: affinity, example: cookie }
    # The directives that the controller writes into every location and that nginx takes only once, each with the
    # annotation that sets it.
    singleDirectives:
      client_max_body_size: proxy-body-size
      port_in_redirect: use-port-in-redirects
      proxy_buffer_size: proxy-buffer-size
      proxy_buffering: proxy-buffering
      proxy_buffers: proxy-buffers-number
      proxy_connect_timeout: proxy-connect-timeout
      proxy_http_version: proxy-http-version
      proxy_max_temp_file_size: proxy-max-temp-file-size
      proxy_next_upstream_timeout: proxy-next-upstream-timeout
      proxy_next_upstream_tries: proxy-next-upstream-tries
      proxy_read_timeout: proxy-read-timeout
      proxy_request_buffering: proxy-request-buffering
      proxy_send_timeout: proxy-send-timeout
    # The annotations that need nginx to see the request, and so do nothing for a connection that is passed through.
    # Redirects and backend-protocol are not among them: they still work, on port 80.
    # prettier-ignore
    requestAnnotations:
      [affinity, allowlist-source-range, app-root, auth-tls-secret, auth-type, auth-url, canary, configuration-snippet,
       custom-headers, custom-http-errors, denylist-source-range, enable-cors, enable-modsecurity, limit-connections,
       limit-rpm, limit-rps, mirror-target, rewrite-target, upstream-hash-by, whitelist-source-range]
    # What one sees when an annotation is ignored.
    symptomsWithout:
      allowlist-source-range: Every address gets in
      whitelist-source-range: Every address gets in
      denylist-source-range: Listed addresses get in
      auth-secret: Everyone gets in without a password
      auth-type: Everyone gets in without a password
      auth-url: Everyone gets in without signing in
      auth-tls-secret: Everyone gets in without a client certificate
      auth-signin: 401 in place of the sign-in page
      affinity: Requests of one session go to different pods
      backend-protocol: 400, 502 or a redirect loop from a backend that expects TLS or gRPC
      canary-weight: The canary gets no requests
      enable-cors: The browser blocks requests from other origins
      proxy-body-size: 413 Request Entity Too Large
      proxy-buffer-size: 502 with "upstream sent too big header"
      proxy-ssl-secret: Any certificate of the backend is accepted
      proxy-read-timeout: 504 Gateway Time-out, or WebSockets that close after 60 seconds
      rewrite-target: 404 from a backend that gets the path as it came
      session-cookie-expires: The affinity cookie lasts until the browser closes
      session-cookie-max-age: The affinity cookie lasts until the browser closes
      use-regex: 404 Not Found for paths that are regular expressions
    # The annotations that name a Secret, a ConfigMap or a Service, with that kind.
    # needsNamespace  must be written NAMESPACE/NAME
    # ownNamespace    must lie in the Ingress's namespace, unless allow-cross-namespace-resources is on
    # onlyWith        is read only beside that annotation
    referringAnnotations:
      auth-secret: { kind: Secret, ownNamespace: true, onlyWith: auth-type }
      auth-tls-secret: { kind: Secret, needsNamespace: true, ownNamespace: true }
      proxy-ssl-secret: { kind: Secret, needsNamespace: true, ownNamespace: true }
      auth-proxy-set-headers: { kind: ConfigMap, ownNamespace: true, onlyWith: auth-url }
      custom-headers: { kind: ConfigMap }
      fastcgi-params-configmap: { kind: ConfigMap }
      default-backend: { kind: Service }

  checks:
    knownAnnotations: firstOf([keyProblem(key), entryProblem(value)])
    removedAnnotations: >-
      firstOf([keyProblem(key), releaseProblem('last', value.?last.orValue('')),
        value.?instead.optMap(name, nameProblem(name)).orValue('')])
    annotationSynonyms: nameProblem(value)
    dependentAnnotations: >-
      has(value.needs) && has(value.example) ? firstOf([nameProblem(key), nameProblem(value.needs)])
      : 'It needs the keys needs and example.'
    singleDirectives: nameProblem(value)
    requestAnnotations: nameProblem(value)
    symptomsWithout: nameProblem(key)
    referringAnnotations: >-
      firstOf([nameProblem(key), choiceProblem('kind', value.?kind.orValue(''), ['Secret', 'ConfigMap', 'Service'])])

  let:
    names: knownAnnotations.map(name, name)

  functions:
    # The type of a known annotation, as a key of annotationValues.annotationTypes.
    typeOf:
      args: [name]
      return: knownAnnotations[name].type

    # Whether a controller's release is recent enough to have a known annotation.
    isReadBy:
      args: [controller, name]
      return: releases.within(controller, knownAnnotations[name].?since.orValue('0.9.0') + '..')

    # Whether a value is right for an annotation. Any value is right for one that is not known.
    takes:
      args: [name, written]
      return: >-
        !(name in knownAnnotations)
        || (annotationValues.fitsType(knownAnnotations[name].type, written) && !isUnreadableSize(name, written))

    # Whether a value is a size that passes the controller's validation but that nginx cannot read. nginx knows no
    # suffix b, and g only for a body size.
    isUnreadableSize:
      args: [name, written]
      return: >-
        knownAnnotations[name].type == 'size'
        && (name == 'proxy-body-size' ? written.matches('^[0-9]+[bB]$') : written.matches('^[0-9]+[bBgG]$'))

    # The known annotation that an unknown name probably stands for, as an optional.
    meant:
      args: [name]
      return: annotationSynonyms[?name].or(nearest(name, names))

    # The known annotation that a name is, has been replaced by or probably stands for; or else the name itself.
    intended:
      args: [name]
      return: 'name in knownAnnotations ? name : removedAnnotations[?name].instead.or(meant(name)).orValue(name)'

    # The annotation of ingress-nginx that does the job of another controller's, or ''.
    counterpart:
      args: [name]
      return: >-
        name in knownAnnotations ? name : annotationSynonyms[?name].orValue('')

    # The annotation of ingress-nginx that a key under another prefix, or under none, stands for; or ''. A bare word
    # such as canary could be anybody's.
    misplacedName:
      args: [key]
      let:
        name: "key.contains('/') ? meta.keyName(key) : key.replace('nginx.ingress.kubernetes.io.', '')"
      return: >-
        name == key && !name.contains('-') ? ''
        : name in knownAnnotations ? name
        : annotationSynonyms[?name].or(removedAnnotations[?name].instead).orValue('')

    # What one sees when an annotation is ignored, as a sentence without its full stop.
    symptomWithout:
      args: [name]
      return: symptomsWithout[?name].orValue('The annotation has no effect')

    # A sentence for a table's check if a name is not that of a known annotation; or ''.
    nameProblem:
      args: [name]
      return: "name in knownAnnotations ? '' : name + ' is not in knownAnnotations.' + didYouMean(name, names)"

    keyProblem:
      args: [key]
      return: "key.contains('/') ? 'Write the name without its prefix: ' + meta.keyName(key) + '.' : ''"

    entryProblem:
      args: [entry]
      let:
        effects: dyn(entry).?invalid.orValue(['ignored', 'ignored'])
        ofType: choiceProblem('type', entry.?type.orValue(''), annotationValues.annotationTypes)
        ofRisk: choiceProblem('risk', entry.?risk.orValue('Low'), ['Low', 'Medium', 'High', 'Critical'])
        ofSince: releaseProblem('since', entry.?since.orValue('0.9.0'))
        ofTypeSince: releaseProblem('typeSince', entry.?typeSince.orValue('0.9.0'))
        ofEffects: >-
          type(effects) != list || effects.size() != 2
            ? ['Its invalid must list two effects: with annotation validation, and without.']
          : effects.map(effect, choiceProblem('invalid', effect, annotationValues.invalidValueEffects))
      return: firstOf([ofType, ofRisk, ofSince, ofTypeSince] + ofEffects)

    choiceProblem:
      args: [field, written, choices]
      let:
        words: choices.map(choice, choice)
      return: >-
        written in choices ? ''
        : 'Its ' + field + ' must be one of ' + words.join(', ') + '.' + didYouMean(string(written), words)

    releaseProblem:
      args: [field, written]
      return: >-
        type(written) == string && isSemver(written) ? '' : 'Its ' + field + ' must be a release, such as 1.9.0.'

    firstOf:
      args: [problems]
      return: problems.findFirst(problem, problem != '').orValue('')
