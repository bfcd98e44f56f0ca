apiVersion: portcullis/v1
kind: Library
metadata:
  name: entrances
spec:
  summary: The Services and cloud load balancers through which traffic reaches a controller.
  imports: [command-lines, config, controllers, meta, network-policies, services]
  # prettier-ignore
  exports:
    [addsNoHeaders, azureProbePath, azureProbePrefix, exposes, frontedControllers, frontsController, isClosedToClients,
     leadsTo, learnsScheme, of, offloadingEntrances, openingRule, portsOfFlags, tlsEndedBy]

  data:
    # By the annotation that makes a balancer end TLS:
    #   only     the values of it that do, if not all
    #   ports    the annotation that lists the ports on which it does; 443 if that is absent
    #   unless   annotations, and a pattern of their values, that send TLS on to the pods
    tlsEndingAnnotations:
      service.beta.kubernetes.io/aws-load-balancer-ssl-cert:
        ports: service.beta.kubernetes.io/aws-load-balancer-ssl-ports
        unless: { service.beta.kubernetes.io/aws-load-balancer-backend-protocol: ^(ssl|https)$ }
      service.beta.kubernetes.io/do-loadbalancer-certificate-id: &digital-ocean
        ports: service.beta.kubernetes.io/do-loadbalancer-tls-ports
        unless: { service.beta.kubernetes.io/do-loadbalancer-tls-passthrough: ^true$ }
      service.beta.kubernetes.io/do-loadbalancer-certificate-name: *digital-ocean
      service.beta.kubernetes.io/oci-load-balancer-tls-secret:
        ports: service.beta.kubernetes.io/oci-load-balancer-ssl-ports
        unless: { service.beta.kubernetes.io/oci-load-balancer-tls-backendset-secret: . }
      load-balancer.hetzner.cloud/protocol: { only: [https] }
    # The start of the annotations that set up a Service's load balancer on AWS.
    awsAnnotationPrefix: service.beta.kubernetes.io/aws-load-balancer-
    # The start of the annotations that set Azure's health probe for every port of a Service.
    azureProbePrefix: service.beta.kubernetes.io/azure-load-balancer-health-probe-

  checks:
    tlsEndingAnnotations: >-
      value.all(field, field in ['only', 'ports', 'unless']) ? '' : 'An entry may have only, ports and unless.'

  functions:
    # The controllers seen so far to which a Service brings web traffic from outside.
    frontedControllers:
      args: [object]
      return: controllers.inSight.filter(c, exposes(services.summary(object), c))

    # Whether a Service is the entrance of a controller. Helm creates it before the controller, when only its selector
    # tells.
    frontsController:
      args: [object]
      let:
        isNamedForOne: >-
          services.selector(object)
            .exists(key, value, key in ['app', 'app.kubernetes.io/name'] && value == 'ingress-nginx')
      return: frontedControllers(object).size() > 0 || isNamedForOne && services.selectedWorkloads(object).size() == 0

    # The annotation by which a Service's balancer ends TLS on a port, or ''.
    tlsEndedBy:
      args: [object, port]
      return: >-
        meta.annotationKeys(object).findFirst(key, key in tlsEndingAnnotations && endsTlsOn(object, key, port))
          .orValue('')

    endsTlsOn:
      args: [object, key, port]
      let:
        entry: tlsEndingAnnotations[key]
        written: meta.annotations(object)
        isOn: written[key] != '' && written[key] in entry.?only.orValue([written[key]])
        listed: written[?entry.?ports.orValue('')].orValue('443').replace(' ', '').split(',')
        isListed: "[string(port.port), port.?name.orValue('-'), '*'].exists(word, word in listed)"
        passesTlsOn: entry.?unless.orValue({}).exists(other, pattern, written[?other].orValue('').matches(pattern))
      return: isOn && isListed && !passesTlsOn

    # Whether a Service's port leads to the controller's `http` or `https` listener.
    leadsTo:
      args: [port, controller, listener]
      let:
        target: services.targetOf(port)
        numbers: 'type(target) == int ? [target] : controller.ports.filter(p, p.name == target).map(p, p.port)'
      return: >-
        controller.flagsKnown && numbers.size() > 0
        && numbers == commandLines.portIn(controller.flags[listener + '-port'])

    # The Services through which HTTPS reaches a controller as plain HTTP, if there is no other way in for it.
    offloadingEntrances:
      args: [controller]
      let:
        secure: of(controller).filter(s, s.ports.exists(p, p.port == 443))
      return: >-
        secure.all(s, s.ports.exists(p, p.port == 443 && leadsTo(p, controller, 'http'))) ? secure : []

    # Whether a Service's balancer ends TLS without reading HTTP, and so adds no X-Forwarded-Proto.
    addsNoHeaders:
      args: [service]
      return: cluster.seen('tcpBalancers', service.namespace + '/' + service.name).size() > 0

    # Whether a controller learns that a request was HTTPS before a Service's balancer ended TLS. Before 0.22 it trusted
    # X-Forwarded-Proto by default.
    learnsScheme:
      args: [controller, service]
      let:
        setting: config.setting(controller, 'use-forwarded-headers')
        trustsHeader: "setting == '' ? inVersions(controller.version, '..0.21.0') : meta.isTrue(setting)"
      return: meta.isTrue(config.setting(controller, 'use-proxy-protocol')) || trustsHeader && !addsNoHeaders(service)

    # The path at which Azure probes a port of a Service; '' if it only opens a connection.
    azureProbePath:
      args: [object, port]
      let:
        own: "'service.beta.kubernetes.io/port_' + string(port.port) + '_'"
        written: meta.annotations(object)
        protocol: >-
          written[?own + 'health-probe_protocol'].or(port.?appProtocol).or(written[?azureProbePrefix + 'protocol'])
            .orValue('tcp').trim().lowerAscii()
        isElsewhere: >-
          own + 'health-probe_port' in written
          || ['no_probe_rule', 'no_lb_rule'].exists(name, written[?own + name].orValue('').lowerAscii() == 'true')
        path: written[?own + 'health-probe_request-path'].or(written[?azureProbePrefix + 'request-path']).orValue('/')
      return: "isElsewhere || !(protocol in ['http', 'https']) || port.?protocol.orValue('TCP') != 'TCP' ? '' : path"

    # Whether a Service brings web traffic from outside to a controller's pods.
    exposes:
      args: [service, controller]
      let:
        selectsIt: service.selector.size() > 0 && hasLabels(controller.labels, service.selector)
        hasWebPort: >-
          service.ports.exists(p,
            p.?port.orValue(0) in [80, 443] || string(p.?targetPort.orValue(0)) in ['http', 'https', '80', '443'])
      return: service.namespace == controller.namespace && services.isExposed(service) && selectsIt && hasWebPort

    # The Services seen so far that bring web traffic from outside to a controller.
    of:
      args: [controller]
      let:
        exposed: cluster.seen('services.exposedByNamespace', controller.namespace)
      return: selectingAny(exposed, [controller.labels]).filter(service, exposes(service, controller))

    # The port numbers that some of a controller's flags give.
    portsOfFlags:
      args: [controller, names]
      return: names.map(name, commandLines.portIn(controller.flags[name])).flatten()

    # Whether NetworkPolicies isolate a controller, and none lets its clients reach a web port.
    isClosedToClients:
      args: [object, controller]
      let:
        webPorts: portsOfFlags(controller, ['http-port', 'https-port'])
        peersByRule: >-
          networkPolicies.rulesIsolating(object, controller)
            .map(rule, webPorts.exists(port, ruleCoversPort(rule, controller, port)), rule.?from.orValue([]))
        # Without one of these, its clients are pods, such as a tunnel's.
        facesOutside: size(controller.hostPorts) > 0 || size(of(controller)) > 0
        isOpen: peersByRule.exists(peers, size(peers) == 0 || !facesOutside || peers.exists(peer, has(peer.ipBlock)))
      return: size(networkPolicies.isolating(object, controller, 'Ingress')) > 0 && !isOpen

    # The ingress rule of a NetworkPolicy, in YAML on one line, that lets anyone reach a controller and its webhook.
    openingRule:
      args: [controller]
      let:
        ports: portsOfFlags(controller, ['http-port', 'https-port', 'validating-webhook'])
      return: >-
        '{ports: [' + ports.map(port, '{port: ' + string(port) + '}').join(', ') + ']}'

  indexes:
    # The Services whose AWS balancer ends TLS without reading HTTP: a network one, or a classic one in TCP mode.
    tcpBalancers:
      kinds: [Service]
      let:
        written: meta.annotations(object)
        isNetworkBalancer: has(object.spec.loadBalancerClass) || awsAnnotationPrefix + 'type' in written
        speaksTcp: written[?awsAnnotationPrefix + 'backend-protocol'].orValue('tcp') == 'tcp'
      when: awsAnnotationPrefix + 'ssl-cert' in written && (isNetworkBalancer || speaksTcp)
      keys: meta.id(object)
      value: 'true'
