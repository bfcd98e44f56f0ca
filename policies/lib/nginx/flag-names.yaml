apiVersion: portcullis/v1
kind: Library
metadata:
  name: flag-names
spec:
  summary: The command-line flags of ingress-nginx, from 0.9.0 to 1.15.1.
  imports: [releases]
  exports: [controllerFlags, hasFlag, nameProblem, presentFlagName, typeOf, underPresentName]

  data:
    # The controller's flags, as {type, versions, perhapsIn}. One without `versions` is in every release; in the release
    # `perhapsIn`, the image may differ from the tagged source.
    controllerFlags:
      annotations-prefix: { type: string }
      apiserver-host: { type: string }
      bucket-factor: { type: float, versions: 1.12.0.. }
      certificate-authority: { type: string, versions: 0.26.2.. }
      configmap: { type: string }
      controller-class: { type: string, versions: 1.0.0.. }
      deep-inspect: { type: bool, versions: 1.2.0.. }
      default-backend-service: { type: string }
      default-server-port: { type: int }
      default-ssl-certificate: { type: string }
      disable-catch-all: { type: bool, versions: 0.22.0.. }
      disable-full-test: { type: bool, versions: 1.0.1.. }
      disable-leader-election: { type: bool, versions: 1.11.0.., perhapsIn: 1.10.1 }
      disable-node-list: { type: bool, versions: 0.9.0..0.10.2 }
      disable-svc-external-name: { type: bool, versions: 0.48.1.. }
      disable-sync-events: { type: bool, versions: 1.6.4.. }
      dynamic-configuration-retries: { type: int, versions: 1.2.0.. }
      election-id: { type: string }
      election-ttl: { type: duration, versions: 1.11.0.., perhapsIn: 1.10.1 }
      enable-annotation-validation: { type: bool, versions: 1.9.0.. }
      enable-dynamic-certificates: { type: bool, versions: 0.19.0..0.30.0 }
      enable-dynamic-configuration: { type: bool, versions: 0.12.0..0.20.0 }
      enable-metrics: { type: bool, versions: 0.22.0.. }
      enable-ssl-chain-completion: { type: bool }
      enable-ssl-passthrough: { type: bool }
      enable-topology-aware-routing: { type: bool, versions: 1.6.4.. }
      exclude-socket-metrics: { type: string, versions: 1.7.1.. }
      force-namespace-isolation: { type: bool, versions: 0.9.0..0.30.0 }
      health-check-path: { type: string }
      health-check-timeout: { type: string, versions: 0.21.0.. } # a duration up to 0.24.1, then an int
      healthz-host: { type: string, versions: 1.0.1.. }
      healthz-port: { type: int }
      http-port: { type: int }
      https-port: { type: int }
      ingress-class: { type: string }
      ingress-class-by-name: { type: bool, versions: 1.0.1.. }
      internal-logger-address: { type: string, versions: 1.2.0.. }
      kubeconfig: { type: string }
      length-buckets: { type: floats, versions: 1.1.2.. }
      max-buckets: { type: int, versions: 1.12.0.. }
      maxmind-edition-ids: { type: string, versions: 0.31.0.. }
      maxmind-license-key: { type: string, versions: 0.27.0.. }
      maxmind-mirror: { type: string, versions: 0.43.0.. }
      maxmind-retries-count: { type: int, versions: 0.49.0.. }
      maxmind-retries-timeout: { type: duration, versions: 0.49.0.. }
      metrics-per-host: { type: bool, versions: 0.22.0.. }
      metrics-per-undefined-host: { type: bool, versions: 1.12.0.. }
      monitor-max-batch-size: { type: int, versions: 0.34.0.. }
      post-shutdown-grace-period: { type: int, versions: 1.1.2.. }
      profiler-address: { type: ip, versions: 1.6.4.. }
      profiler-port: { type: int, versions: 0.26.1.. }
      profiling: { type: bool }
      publish-service: { type: string }
      publish-status-address: { type: string, versions: 0.12.0.. }
      report-node-internal-ip-address: { type: bool }
      report-status-classes: { type: bool, versions: 1.2.1.. }
      shutdown-grace-period: { type: int, versions: 0.44.0.. }
      size-buckets: { type: floats, versions: 1.1.2.. }
      sort-backends: { type: bool, versions: 0.9.0..0.21.0 }
      ssl-passthrough-proxy-port: { type: int, versions: 0.16.2.. }
      ssl-passtrough-proxy-port: { type: int, versions: 0.9.0..0.16.1 }
      status-port: { type: int }
      status-update-interval: { type: int, versions: 0.29.0.. }
      stream-port: { type: int, versions: 0.26.1.. }
      sync-period: { type: duration }
      sync-rate-limit: { type: float, versions: 0.10.0.. }
      tcp-services-configmap: { type: string }
      time-buckets: { type: floats, versions: 1.1.2.. }
      udp-services-configmap: { type: string }
      update-status: { type: bool }
      update-status-on-shutdown: { type: bool }
      validating-webhook: { type: string, versions: 0.25.0.. }
      validating-webhook-certificate: { type: string, versions: 0.25.0.. }
      validating-webhook-key: { type: string, versions: 0.25.0.. }
      version: { type: bool }
      watch-ingress-without-class: { type: bool, versions: 1.0.0.. }
      watch-namespace: { type: string }
      watch-namespace-selector: { type: string, versions: 1.0.5.. }
      # These come from the logging library, and are taken to be in every release.
      add_dir_header: { type: bool }
      alsologtostderr: { type: bool }
      alsologtostderrthreshold: { type: string }
      legacy_stderr_threshold_behavior: { type: bool }
      log_backtrace_at: { type: string }
      log_dir: { type: string }
      log_file: { type: string }
      log_file_max_size: { type: int }
      logtostderr: { type: bool }
      one_output: { type: bool }
      skip_headers: { type: bool }
      skip_log_headers: { type: bool }
      stderrthreshold: { type: string }
      v: { type: int }
      vmodule: { type: string }
    # The names that one flag has had.
    flagNameHistories:
      - [nginx-configmap, configmap]
      - [ssl-passtrough-proxy-port, ssl-passthrough-proxy-port]

  checks:
    controllerFlags: >-
      key.startsWith('-') ? 'Write the name without its dashes.'
      : value.?type.orValue('') in flagTypes ? releases.rangeProblem([?value.?versions, ?value.?perhapsIn])
      : 'Its type must be one of ' + flagTypes.join(', ') + '.'
    flagNameHistories: "value.exists(name, name in controllerFlags) ? '' : 'None of these is in controllerFlags.'"

  let:
    flagTypes: "['bool', 'duration', 'float', 'floats', 'int', 'ip', 'string']"

  functions:
    # The type of a flag's value, such as bool or string; '' for a flag that no release has.
    typeOf:
      args: [name]
      return: controllerFlags[?name].?type.orValue('')

    # For `checks`: a sentence if no release has a flag of this name, or ''.
    nameProblem:
      args: [name]
      let:
        hint: didYouMean(name, controllerFlags.map(flag, flag))
      return: "name in controllerFlags ? '' : 'The table controllerFlags has no flag ' + name + '.' + hint"

    # Whether a release has a flag. With the version unknown, any release's flag passes.
    hasFlag:
      args: [name, version]
      let:
        flag: controllerFlags[name]
        isInRelease: inVersions(version, flag.versions) || flag.?perhapsIn == optional.of(version)
      return: name in controllerFlags && (version == '' || !has(flag.versions) || isInRelease)

    # What a release calls a flag that it knows under another name, as an optional. An unknown release gives none, since
    # it may be older than the tables.
    presentFlagName:
      args: [name, version]
      return: >-
        flagNameHistories.filter(names, name in names && version != '').flatten()
          .findFirst(other, other != name && hasFlag(other, version))

    # An argument as it is written in its container, but with the flag's presentFlagName; an optional.
    underPresentName:
      args: [container, argument, version]
      return: >-
        presentFlagName(argument.name, version)
          .optMap(name, container[argument.list][argument.index].replace(argument.name, name, 1))
