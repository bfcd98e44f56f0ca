apiVersion: portcullis/v1
kind: Library
metadata:
  name: setting-names
spec:
  summary: The keys of the controller's ConfigMap, as ingress-nginx 0.34.0 to 1.15.1 reads them.
  imports: [annotation-names, controllers, meta, releases]
  exports: [isDescribed, isReadBy, knownSettings, meant, readers, settingSynonyms, settingsForUpgrades, successorOf]

  data:
    # The releases whose source knownSettings was taken from. 0.50.0 has no tag.
    settingVersions: [0.34.0..0.49.3, 0.51.0..1.15.1]
    # The keys that the controller reads. The tags of 1.9 and 1.10.1 may differ from the images, so the ranges there
    # are drawn wide.
    # type      a key of settingTypes; any text if absent
    # default   its value in the last release, where a rule needs it; absent for a switch that changed after 0.40.0
    # since     the first release that has it, and `alsoIn` the earlier ones that may
    # last      the last release that has it
    # onlyWith  the keys of which one must be on for the value to reach nginx
    knownSettings:
      access-log-params: {}
      access-log-path: {}
      add-headers: { type: reference }
      allow-backend-server-header: { type: bool, default: false }
      allow-cross-namespace-resources: { type: bool, since: 1.9.0 }
      allow-snippet-annotations: { type: bool, since: 1.0.1, alsoIn: 0.49.1..0.51.0 }
      annotation-value-word-blocklist: { since: 1.0.5, alsoIn: 0.51.0 }
      annotations-risk-level: { type: riskLevel, since: 1.9.0 }
      app-root: {}
      bind-address: {}
      bind-address-ipv4: {}
      bind-address-ipv6: {}
      block-cidrs: { type: ranges }
      block-referers: {}
      block-user-agents: {}
      brotli-level: { type: int }
      brotli-min-length: { type: int, since: 1.0.5 }
      brotli-types: {}
      client-body-buffer-size: { type: size }
      client-body-timeout: { type: seconds, default: 60 }
      client-header-buffer-size: { type: size }
      client-header-timeout: { type: seconds, default: 60 }
      compute-full-forwarded-for: { type: bool, default: false }
      custom-http-errors: { type: statusList }
      datadog-collector-host: { last: 1.9.6 }
      datadog-collector-port: { type: int, last: 1.9.6 }
      datadog-environment: { since: 0.41.0, last: 1.9.6 }
      datadog-operation-name-override: { last: 1.9.6 }
      datadog-priority-sampling: { type: bool, default: true, last: 1.9.6 }
      datadog-sample-rate: { type: float, last: 1.9.6 }
      datadog-service-name: { last: 1.9.6 }
      debug-connections: { since: 1.3.0 }
      default-type: {}
      denylist-source-range: { type: ranges, since: 1.6.4 }
      disable-access-log: { type: bool, default: false }
      disable-http-access-log: { type: bool, default: false, since: 0.40.0 }
      disable-ipv6: { type: bool, default: false }
      disable-ipv6-dns: { type: bool, default: false }
      disable-proxy-intercept-errors: { type: bool, default: false, since: 1.9.5 }
      disable-stream-access-log: { type: bool, default: false, since: 0.40.0 }
      enable-access-log-for-default-backend: { type: bool, default: false }
      enable-aio-write: { type: bool, default: true, since: 1.9.0 }
      enable-auth-access-log: { type: bool, default: false, since: 1.8.2 }
      enable-brotli: { type: bool, default: false }
      enable-influxdb: { type: bool, default: false, last: 0.35.0 }
      enable-modsecurity: { type: bool, default: false }
      enable-multi-accept: { type: bool, default: true }
      enable-ocsp: { type: bool, default: false }
      enable-opentelemetry: { type: bool, default: false, since: 1.7.0 }
      enable-opentracing: { type: bool, default: false, last: 1.9.6 }
      enable-owasp-modsecurity-crs: { type: bool, default: false }
      enable-real-ip: { type: bool, default: false, since: 0.35.0 }
      enable-serial-reloads: { type: bool, default: false, since: 1.11.0 }
      enable-syslog: { type: bool, default: false }
      enable-underscores-in-headers: { type: bool, default: false }
      error-log-level: { type: logLevel }
      error-log-path: {}
      force-ssl-redirect: { type: bool, default: false }
      forwarded-for-header: {}
      forwarded-for-proxy-protocol-header: { since: 1.13.0 }
      forwarded-host-header: { since: 1.13.0 }
      generate-request-id: { type: bool, default: true }
      geoip2-autoreload-in-minutes: { type: int, since: 1.11.0, alsoIn: 1.10.1 }
      global-allowed-response-headers: { since: 1.11.0, alsoIn: 1.10.1 }
      global-auth-always-set-cookie: { type: bool, default: false, since: 1.2.1 }
      global-auth-cache-duration: {}
      global-auth-cache-key: {}
      global-auth-method: {}
      global-auth-request-redirect: {}
      global-auth-response-headers: {}
      global-auth-signin: {}
      global-auth-signin-redirect-param: { since: 0.42.0 }
      global-auth-snippet: {}
      global-auth-url: { type: authURL }
      global-rate-limit-memcached-connect-timeout: { type: int, since: 0.44.0, last: 1.11.8 }
      global-rate-limit-memcached-host: { since: 0.44.0, last: 1.11.8 }
      global-rate-limit-memcached-max-idle-timeout: { type: int, since: 0.44.0, last: 1.11.8 }
      global-rate-limit-memcached-pool-size: { type: int, since: 0.44.0, last: 1.11.8 }
      global-rate-limit-memcached-port: { type: int, since: 0.44.0, last: 1.11.8 }
      global-rate-limit-status-code: { type: int, since: 0.44.0, last: 1.11.8 }
      grpc-buffer-size-kb: { type: int, since: 1.11.0, alsoIn: 1.10.1 }
      gzip-disable: { since: 1.6.4 }
      gzip-level: { type: level, onlyWith: [use-gzip] }
      gzip-min-length: { type: int }
      gzip-types: {}
      hide-headers: {}
      hsts: { type: bool, default: true }
      hsts-include-subdomains: { type: bool, default: true }
      hsts-max-age: {}
      hsts-preload: { type: bool, default: false }
      http-access-log-path: {}
      http-redirect-code: { type: redirectStatus }
      http-snippet: {}
      http2-max-concurrent-streams: { type: count }
      http2-max-field-size: {}
      http2-max-header-size: {}
      http2-max-requests: { type: int }
      ignore-invalid-headers: { type: bool, default: true }
      jaeger-baggage-header: { last: 1.9.6 }
      jaeger-collector-host: { last: 1.9.6 }
      jaeger-collector-port: { type: int, last: 1.9.6 }
      jaeger-debug-header: { last: 1.9.6 }
      jaeger-endpoint: { since: 0.45.0, last: 1.9.6 }
      jaeger-propagation-format: { since: 0.45.0, last: 1.9.6 }
      jaeger-sampler-host: { last: 1.9.6 }
      jaeger-sampler-param: { last: 1.9.6 }
      jaeger-sampler-port: { type: int, last: 1.9.6 }
      jaeger-sampler-type: { last: 1.9.6 }
      jaeger-service-name: { last: 1.9.6 }
      jaeger-trace-context-header-name: { last: 1.9.6 }
      jaeger-tracer-baggage-header-prefix: { last: 1.9.6 }
      keep-alive: { type: seconds, default: 75 }
      keep-alive-requests: { type: count }
      large-client-header-buffers: { type: buffers }
      limit-conn-status-code: { type: errorStatus }
      limit-conn-zone-variable: {}
      limit-rate: { type: int }
      limit-rate-after: { type: int }
      limit-req-status-code: { type: errorStatus }
      load-balance: { type: loadBalance }
      location-snippet: {}
      log-format-escape-json: { type: bool, default: false }
      log-format-escape-none: { type: bool, default: false, since: 1.4.0 }
      log-format-stream: {}
      log-format-upstream: {}
      lua-shared-dicts: {}
      main-snippet: {}
      map-hash-bucket-size: { type: int }
      max-worker-connections: { type: count }
      max-worker-open-files: { type: count }
      modsecurity-snippet: {}
      nginx-status-ipv4-whitelist: { type: ranges }
      nginx-status-ipv6-whitelist: {}
      no-auth-locations: {}
      no-tls-redirect-locations: {}
      opentelemetry-config: { since: 1.7.0 }
      opentelemetry-operation-name: { since: 1.7.0 }
      opentelemetry-trust-incoming-span: { type: bool, default: true, since: 1.7.0 }
      opentracing-location-operation-name: { since: 0.35.0, last: 1.9.6 }
      opentracing-operation-name: { since: 0.35.0, last: 1.9.6 }
      opentracing-trust-incoming-span: { type: bool, default: true, since: 1.0.5, last: 1.9.6 }
      otel-max-export-batch-size: { type: int, since: 1.7.0 }
      otel-max-queuesize: { type: int, since: 1.7.0 }
      otel-sampler: { since: 1.7.0 }
      otel-sampler-parent-based: { type: bool, since: 1.7.0 }
      otel-sampler-ratio: { type: float, since: 1.7.0 }
      otel-schedule-delay-millis: { type: int, since: 1.7.0 }
      otel-service-name: { since: 1.7.0 }
      otlp-collector-host: { since: 1.7.0 }
      otlp-collector-port: { since: 1.7.0 }
      plugins: { last: 1.11.8 }
      preserve-trailing-slash: { type: bool, default: false, since: 0.47.0 }
      proxy-add-original-uri-header: { type: bool, default: false }
      proxy-body-size: { type: bodySize, default: 1m }
      proxy-buffer-size: { type: size }
      proxy-buffering: { type: onOff }
      proxy-buffers-number: { type: count }
      proxy-busy-buffers-size: { type: optionalSize, since: 1.13.0 }
      proxy-connect-timeout: { type: seconds, default: 5 }
      proxy-cookie-domain: { type: replacement }
      proxy-cookie-path: { type: replacement }
      proxy-headers-hash-bucket-size: { type: int }
      proxy-headers-hash-max-size: { type: int }
      proxy-http-version: { type: httpVersion }
      proxy-max-temp-file-size: { type: fileSize }
      proxy-next-upstream: { type: nextUpstream }
      proxy-next-upstream-timeout: { type: seconds, default: 0 }
      proxy-next-upstream-tries: { type: count }
      proxy-protocol-header-timeout: { type: duration }
      proxy-read-timeout: { type: seconds, default: 60 }
      proxy-real-ip-cidr: { type: trustedRanges, onlyWith: [enable-real-ip, use-forwarded-headers, use-proxy-protocol] }
      proxy-redirect-from: {}
      proxy-redirect-to: {}
      proxy-request-buffering: { type: onOff }
      proxy-send-timeout: { type: seconds, default: 60 }
      proxy-set-headers: { type: reference }
      proxy-ssl-location-only: { type: bool, default: false }
      proxy-stream-next-upstream: { type: bool, default: true, since: 0.42.0 }
      proxy-stream-next-upstream-timeout: { type: streamTime, since: 0.42.0 }
      proxy-stream-next-upstream-tries: { type: int, since: 0.42.0 }
      proxy-stream-responses: { type: int }
      proxy-stream-timeout: { type: streamTime }
      relative-redirects: { type: bool, default: false, since: 1.13.0 }
      retry-non-idempotent: { type: bool, default: false }
      reuse-port: { type: bool, default: true }
      server-name-hash-bucket-size: { type: int }
      server-name-hash-max-size: { type: int }
      server-snippet: {}
      server-tokens: { type: bool, default: false }
      service-upstream: { type: bool, default: false, since: 1.0.1 }
      skip-access-log-urls: {}
      ssl-buffer-size: { type: size }
      ssl-ciphers: {}
      ssl-dh-param: { type: reference }
      ssl-early-data: { type: bool, default: false }
      ssl-ecdh-curve: {}
      ssl-protocols: { type: protocols }
      ssl-redirect: { type: bool, default: true }
      ssl-reject-handshake: { type: bool, default: false, since: 1.1.1 }
      ssl-session-cache: { type: bool, default: true }
      ssl-session-cache-size: { type: size, onlyWith: [ssl-session-cache] }
      ssl-session-ticket-key: {}
      ssl-session-tickets: { type: bool, default: false }
      ssl-session-timeout: { type: time, onlyWith: [ssl-session-cache] }
      stream-access-log-path: {}
      stream-snippet: { since: 1.1.1 }
      strict-validate-path-type: { type: bool, since: 1.8.0 }
      syslog-host: {}
      syslog-port: { type: int }
      upstream-hash-by: {}
      upstream-hash-by-subset: { type: bool, default: false }
      upstream-hash-by-subset-size: { type: int }
      upstream-keepalive-connections: { type: int, default: 320 }
      upstream-keepalive-requests: { type: count, onlyWith: [upstream-keepalive-connections] }
      upstream-keepalive-time: { type: time, since: 1.2.0, onlyWith: [upstream-keepalive-connections] }
      upstream-keepalive-timeout: { type: seconds, default: 60, onlyWith: [upstream-keepalive-connections] }
      use-forwarded-headers: { type: bool, default: false }
      use-geoip: { type: bool, default: true, last: 1.9.6 }
      use-geoip2: { type: bool, default: false }
      use-gzip: { type: bool, default: false }
      use-http2: { type: bool, default: true }
      use-port-in-redirects: { type: bool, default: false }
      use-proxy-protocol: { type: bool, default: false }
      variables-hash-bucket-size: { type: int }
      variables-hash-max-size: { type: int }
      whitelist-source-range: { type: ranges }
      worker-cpu-affinity: {}
      worker-processes: { type: workers }
      worker-shutdown-timeout: { type: time }
      zipkin-collector-host: { last: 1.9.6 }
      zipkin-collector-port: { type: int, last: 1.9.6 }
      zipkin-sample-rate: { type: float, last: 1.9.6 }
      zipkin-service-name: { last: 1.9.6 }
    # The keys that do the job of names from nginx.conf, from annotations, from early releases or from F5's controller.
    settingSynonyms:
      allowlist-source-range: whitelist-source-range
      auth-signin: global-auth-signin
      auth-url: global-auth-url
      body-size: proxy-body-size
      client-max-body-size: proxy-body-size
      configuration-snippet: location-snippet
      enable-gzip: use-gzip
      enable-owasp-core-rules: enable-owasp-modsecurity-crs
      gzip: use-gzip
      gzip-comp-level: gzip-level
      http2: use-http2
      keepalive-timeout: keep-alive
      lb-method: load-balance
      log-format: log-format-upstream
      proxy-buffers: proxy-buffers-number
      proxy-protocol: use-proxy-protocol
      set-real-ip-from: proxy-real-ip-cidr
      underscores-in-headers: enable-underscores-in-headers
      worker-connections: max-worker-connections
      worker-rlimit-nofile: max-worker-open-files
    # The keys that took the place of removed ones, by a pattern for the removed key.
    settingSuccessors:
      ^enable-opentracing$: enable-opentelemetry
      ^use-geoip$: use-geoip2
      -collector-host$: otlp-collector-host
      -collector-port$: otlp-collector-port
      -service-name$: otel-service-name
    # The values, as patterns, that keep what earlier releases do. They are rightly set ahead of an upgrade.
    settingsForUpgrades:
      allow-cross-namespace-resources: (?i)^true$
      allow-snippet-annotations: (?i)^true$
      annotations-risk-level: (?i)^critical$
      proxy-busy-buffers-size: .
      strict-validate-path-type: (?i)^false$

  checks:
    settingVersions: releases.rangeProblem(value)
    knownSettings: >-
      key != key.lowerAscii() ? 'Write the key in lower case.'
      : releases.rangeProblem([?value.?since, ?value.?alsoIn, ?value.?last])
    settingSynonyms: nameProblem(value)
    settingSuccessors: nameProblem(value)
    settingsForUpgrades: nameProblem(key)

  let:
    presentNames: knownSettings.filter(name, !has(knownSettings[name].last))
    namesByNumber: grouped(presentNames, presentNames.map(name, name.find('[0-9]+')))

  functions:
    # The controllers seen so far whose flag, such as `configmap`, names a ConfigMap of this cluster.
    readers:
      args: [object, flag]
      let:
        id: meta.id(object)
        # Asking would make every ConfigMap of dashboards or certificates a dependent of the controllers.
        holdsOnlyFiles: object.?data.orValue({}).all(key, key.contains('.') && !key.contains('ingress.kubernetes.io'))
      return: >-
        holdsOnlyFiles ? [] : controllers.inSight.filter(c, c.flags[flag] == id && c.flags['kubeconfig'] == '')

    # Whether the tables about ConfigMaps describe a controller's release.
    isDescribed:
      args: [controller]
      return: inVersions(controller.version, settingVersions) && releases.isRelease(controller.version)

    # Whether a controller's release reads a key of knownSettings.
    isReadBy:
      args: [controller, name]
      let:
        entry: knownSettings[name]
      return: >-
        inVersions(controller.version, entry.?since.orValue('0') + '..' + entry.?last.orValue(''))
        || inVersions(controller.version, [?entry.?alsoIn])

    # The key that an unknown one probably stands for, as an optional. An annotation's name is no slip of the pen.
    meant:
      args: [name]
      let:
        dashed: name.replace('nginx.ingress.kubernetes.io.', '').replace('_', '-')
        # Keys share long words, so a slip keeps about the same length, and use-http3 is none for use-http2.
        slip: >-
          nearest(dashed, namesByNumber[?dashed.find('[0-9]+')].orValue([])
            .filter(other, math.abs(size(other) - size(dashed)) <= 2))
      return: >-
        dashed in presentNames ? optional.of(dashed)
        : dashed in settingSynonyms || dashed in annotationNames.knownAnnotations ? settingSynonyms[?dashed]
        : slip

    # The key that took the place of a removed one, as an optional.
    successorOf:
      args: [name]
      return: settingSuccessors.findFirst(pattern, name.matches(pattern)).optMap(pattern, settingSuccessors[pattern])

    nameProblem:
      args: [name]
      return: "name in knownSettings ? '' : name + ' is not in knownSettings.' + didYouMean(name, presentNames)"
