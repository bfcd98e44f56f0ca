apiVersion: portcullis/v1
kind: Library
metadata:
  name: flag-values
spec:
  summary: The settings and ports that follow from a controller's arguments.
  imports: [command-lines, flag-names]
  exports: [controllerFlagDefaults, controllerPortFlags, flagSetting, portsBoundBy]

  data:
    # The flags that policies read, which are all that the `controllers` index keeps.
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
    earlierControllerFlagDefaults:
      deep-inspect: { 0.9.0..1.1.3: false }
      enable-annotation-validation: { 0.9.0..1.11.8: false }
    # TCP ports that the controller binds, whether or not the pod declares them.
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

  functions:
    flagSetting:
      args: [arguments, name, version]
      let:
        given: commandLines.flagArgument(arguments, name)
        earlier: forVersion(version, earlierControllerFlagDefaults[?name].orValue({}))
      return: >-
        !given.hasValue() ? earlier.orValue(controllerFlagDefaults[name])
        : flagNames.controllerFlags[name].type == 'bool' ? dyn(given.value().value == 'true')
        : dyn(given.value().value)

    portsBoundBy:
      args: [arguments, version]
      return: >-
        controllerPortFlags.filter(p, !has(p.versions) || inVersions(version, p.versions))
          .filter(p, !has(p.onlyWith) || commandLines.flagText(arguments, p.onlyWith, 'false') == 'true')
          .map(p, commandLines.portIn(commandLines.flagText(arguments, p.flag, p.default))).flatten()
