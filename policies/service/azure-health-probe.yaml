apiVersion: portcullis/v1
kind: Policy
metadata:
  name: azure-health-probe
spec:
  summary: Azure's load balancer must probe ingress-nginx at a path that answers 200.
  description: >-
    From Kubernetes 1.24, a port whose appProtocol is http or https is probed at /, where the controller answers 404.
    Quiet with externalTrafficPolicy Local, which has a probe of its own, and where an Ingress answers for any host. A
    cluster in Azure's shared probe mode cannot be told apart; switch this off there.
  symptom: The Service has an EXTERNAL-IP and the pods are ready, but connections from outside time out
  kinds: [Service]
  imports: [entrances, load-balancers, meta, neighbours, platforms, services, serving]
  let:
    onAzure: >-
      cluster.seen('platforms.azureNodes').size() > 0
      || meta.annotationKeys(object).exists(key, key.startsWith('service.beta.kubernetes.io/azure-'))
    fronted: entrances.frontedControllers(object)
    healthPath: fronted[?0].flags[?'health-check-path'].orValue('/healthz')
    webPorts: object.spec.?ports.orValue([]).filter(port, port.port in [80, 443])
    misprobed: >-
      webPorts.filter(port, entrances.azureProbePath(object, port) != '')
        .filter(port, !entrances.azureProbePath(object, port).startsWith(healthPath))
    path: entrances.azureProbePath(object, misprobed[0])
    forAnyHost: cluster.seen('neighbours.catchAlls') + cluster.seen('neighbours.byHost', '')
    # Each class is asked about once, however many Ingresses have it.
    classesForAnyHost: >-
      atMost(forAnyHost, 20000, 'Ingresses without a host')
        .map(n, {'namespace': '', 'className': n.route.className, 'classAnnotation': n.route.classAnnotation})
        .distinct()
    anyHostIsServed: >-
      classesForAnyHost.exists(route, size(fronted) == 0 || fronted.exists(c, serving.takesClass(c, route)))
    ports: misprobed.map(port, string(port.port)).join(' and ')
  when: >-
    loadBalancers.isWanted(object) && onAzure && !services.summary(object).keepsClientAddress
    && entrances.frontsController(object)
  rules:
    - name: wrong-path
      action: warn
      when: misprobed.size() > 0 && !anyHostIsServed && !inVersions(known(cluster.version).orValue(''), '..1.23')
      field: object.metadata.annotations[entrances.azureProbePrefix + 'request-path']
      value: ${healthPath}
      message: >-
        Azure probes port ${ports} at ${path}, gets the controller's 404, and takes every node for unhealthy.
      fix: >-
        Set the annotation "${entrances.azureProbePrefix}request-path: ${healthPath}", and give no port a path of its
        own.
