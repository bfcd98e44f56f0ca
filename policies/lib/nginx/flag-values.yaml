apiVersion: portcullis/v1
kind: Library
metadata:
  name: flag-values
spec:
  summary: The settings and ports that follow from a controller's arguments.
  imports: [command-lines, flag-names, releases]
  exports: [controllerFlagDefaults, controllerPortFlags, flagSetting, portsBoundBy, portsOf]

  data:
    # The defaults of the flags that policies read. These flags are all that `controllers.all` keeps.
    controllerFlagDefaults:
      annotations-prefix: nginx.ingress.kubernetes.io
      configmap: ''
      controller-class: k8s.io/ingress-nginx
      deep-inspect: true
      default-backend-service: ''
      default-ssl-certificate: ''
      disable-catch-all: false
      disable-leader-election: false
      disable-svc-external-name: false
      election-id: ingress-controller-leader
      enable-annotation-validation: true
      enable-ssl-passthrough: false
      health-check-path: /healthz
      http-port: '80'
      https-port: '443'
      ingress-class: nginx
      ingress-class-by-name: false
      kubeconfig: ''
      publish-service: ''
      tcp-services-configmap: ''
      udp-services-configmap: ''
      update-status: true
      validating-webhook: ''
      watch-ingress-without-class: false
      watch-namespace: ''
      watch-namespace-selector: ''
    # The defaults that a flag had in earlier releases, by range of versions.
    earlierControllerFlagDefaults:
      deep-inspect: { 0.9.0..1.1.3: false }
      enable-annotation-validation: { 0.9.0..1.11.8: false }
    # The flags for the TCP ports that the controller binds, whether or not the pod declares them.
    controllerPortFlags:
      - { flag: http-port, default: '80' }
      - { flag: https-port, default: '443' }
      - { flag: healthz-port, default: '10254' }
      - { flag: default-server-port, default: '8181' }
      - { flag: validating-webhook, default: '' }
      - { flag: ssl-passthrough-proxy-port, default: '442', onlyWith: enable-ssl-passthrough }
      - { flag: status-port, default: '18080', versions: 0.9.0..0.22.0 }
      - { flag: status-port, default: '10246', versions: 0.26.1.. }
      - { flag: profiler-port, default: '10245', versions: 0.26.1.. }
      - { flag: stream-port, default: '10247', versions: 0.26.1.. }

  checks:
    controllerFlagDefaults: defaultProblem(key, value)
    earlierControllerFlagDefaults: >-
      value.transformList(range, earlier, [releases.keyProblem(range, value), defaultProblem(key, earlier)]).flatten()
        .findFirst(problem, problem != '').orValue('')
    controllerPortFlags: >-
      !has(value.flag) || type(value.?default.orValue(0)) != string ? 'It needs a flag, and a default in quotes.'
      : flagNames.nameProblem(value.flag) != '' ? flagNames.nameProblem(value.flag)
      : releases.rangeProblem([?value.?versions])

  functions:
    # The value that a flag of controllerFlagDefaults has in a release, given the arguments: a bool or a string.
    flagSetting:
      args: [arguments, name, version]
      let:
        given: commandLines.flagArgument(arguments, name)
        earlier: forVersion(version, earlierControllerFlagDefaults[?name].orValue({}))
      return: >-
        !given.hasValue() ? earlier.orValue(controllerFlagDefaults[name])
        : flagNames.typeOf(name) == 'bool' ? dyn(given.value().value == 'true')
        : dyn(given.value().value)

    # The TCP ports that a release binds, given the arguments. A port that two flags claim is there twice.
    portsBoundBy:
      args: [arguments, version]
      let:
        ofRelease: controllerPortFlags.filter(row, !has(row.versions) || inVersions(version, row.versions))
        inUse: >-
          ofRelease.filter(row, !has(row.onlyWith) || commandLines.flagText(arguments, row.onlyWith, 'false') == 'true')
      return: inUse.map(row, portsOf(arguments, row)).flatten()

    # The port that the arguments give to a row of controllerPortFlags, as a list of one or none.
    portsOf:
      args: [arguments, row]
      return: commandLines.portIn(commandLines.flagText(arguments, row.flag, row.default))

    defaultProblem:
      args: [name, default]
      let:
        isSwitch: flagNames.typeOf(name) == 'bool'
      return: >-
        flagNames.nameProblem(name) != '' ? flagNames.nameProblem(name)
        : type(default) == (isSwitch ? bool : string) ? ''
        : isSwitch ? 'Its default must be true or false.' : 'Write its default in quotes.'
