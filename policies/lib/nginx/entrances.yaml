apiVersion: portcullis/v1
kind: Library
metadata:
  name: entrances
spec:
  summary: The Services and cloud load balancers through which traffic reaches a controller.
  imports: [command-lines, config, controllers, meta, services]
  # prettier-ignore
  exports:
    [addsNoHeaders, azureProbePath, azureProbePrefix, exposes, frontedControllers, frontsController, leadsTo,
     learnsScheme, of, offloadingEntrances, tlsEndedBy]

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
    awsAnnotationPrefix: service.beta.kubernetes.io/aws-load-balancer-
    azureProbePrefix: service.beta.kubernetes.io/azure-load-balancer-health-probe-

  functions:
    # Of a Service. Helm creates it before the controller, when only its selector tells what it is for.
    frontedControllers:
      args: [object]
      return: controllers.inSight.filter(c, exposes(services.summary(object), c))

    frontsController:
      args: [object]
      return: >-
        frontedControllers(object).size() > 0
        || services.selectedWorkloads(object).size() == 0
          && services.selector(object)
              .exists(key, value, key in ['app', 'app.kubernetes.io/name'] && value == 'ingress-nginx')

    # The annotation of the Service under review by which its balancer ends TLS on a port, or ''.
    tlsEndedBy:
      args: [object, port]
      return: >-
        meta.annotationKeys(object).filter(key, key in tlsEndingAnnotations && endsTlsOn(object, key, port))[?0]
          .orValue('')

    endsTlsOn:
      args: [object, key, port]
      let:
        entry: tlsEndingAnnotations[key]
        listed: meta.annotations(object)[?entry.?ports.orValue('')].orValue('443').replace(' ', '').split(',')
      return: >-
        meta.annotations(object)[key] != ''
        && meta.annotations(object)[key] in entry.?only.orValue([meta.annotations(object)[key]])
        && [string(port.port), port.?name.orValue('-'), '*'].exists(word, word in listed)
        && !entry.?unless.orValue({})
            .exists(other, pattern, meta.annotations(object)[?other].orValue('').matches(pattern))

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

    addsNoHeaders:
      args: [service]
      return: cluster.seen('tcpBalancers', service.namespace + '/' + service.name).size() > 0

    # Before 0.22 the controller trusted X-Forwarded-Proto by default.
    learnsScheme:
      args: [controller, service]
      let:
        setting: config.setting(controller, 'use-forwarded-headers')
        trustsHeader: "setting == '' ? inVersions(controller.version, '..0.21.0') : meta.isTrue(setting)"
      return: meta.isTrue(config.setting(controller, 'use-proxy-protocol')) || trustsHeader && !addsNoHeaders(service)

    # The path at which Azure probes a port of the Service under review; '' if it only opens a connection.
    azureProbePath:
      args: [object, port]
      let:
        own: "'service.beta.kubernetes.io/port_' + string(port.port) + '_'"
        protocol: >-
          meta.annotations(object)[?own + 'health-probe_protocol'].or(port.?appProtocol)
            .or(meta.annotations(object)[?azureProbePrefix + 'protocol']).orValue('tcp').trim().lowerAscii()
        isElsewhere: >-
          own + 'health-probe_port' in meta.annotations(object)
          || ['no_probe_rule', 'no_lb_rule']
              .exists(name, meta.annotations(object)[?own + name].orValue('').lowerAscii() == 'true')
      return: >-
        isElsewhere || !(protocol in ['http', 'https']) || port.?protocol.orValue('TCP') != 'TCP' ? ''
        : meta.annotations(object)[?own + 'health-probe_request-path']
            .or(meta.annotations(object)[?azureProbePrefix + 'request-path']).orValue('/')

    # Whether a Service brings web traffic from outside to a controller's pods.
    exposes:
      args: [service, controller]
      return: >-
        services.isExposed(service) && service.namespace == controller.namespace && service.selector.size() > 0
        && hasLabels(controller.labels, service.selector)
        && service.ports.exists(p,
          p.?port.orValue(0) in [80, 443] || string(p.?targetPort.orValue(0)) in ['http', 'https', '80', '443'])

    of:
      args: [controller]
      return: >-
        cluster.seen('services.exposedByNamespace', controller.namespace).filter(service, exposes(service, controller))

  indexes:
    # The Services whose AWS balancer ends TLS without reading HTTP: a network one, or a classic one in TCP mode.
    tcpBalancers:
      kinds: [Service]
      when: >-
        awsAnnotationPrefix + 'ssl-cert' in meta.annotations(object)
        && (has(object.spec.loadBalancerClass) || awsAnnotationPrefix + 'type' in meta.annotations(object)
          || meta.annotations(object)[?awsAnnotationPrefix + 'backend-protocol'].orValue('tcp') == 'tcp')
      keys: meta.id(object)
      value: 'true'
