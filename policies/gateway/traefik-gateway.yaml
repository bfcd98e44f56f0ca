apiVersion: portcullis/v1
kind: Policy
metadata:
  name: traefik-gateway
spec:
  summary: Traefik serves a Gateway only at its own entry points, and lacks some of Gateway API.
  description: A listener's port is that of Traefik's pods, which in its chart is 8000 for HTTP and 8443 for HTTPS.
  imports: [gateways, routes, services, traefik]
  let:
    serving: traefik.all.filter(server, server.inFile || traefik.hasProvider(server, 'kubernetesgateway'))
    proxy: traefik.title((serving + traefik.all)[0])
    isTraefiks: >-
      gateways.isListenerOwner(object) ? gateways.controllerOf(object) == traefik.gatewayController
      : traefik.gatewayController in routes.controllersOf(object)
  when: traefik.all.size() > 0 && isTraefiks
  rules:
    - name: provider-off
      action: warn
      kinds: [Gateway]
      when: serving.size() == 0
      field: object.spec.gatewayClassName
      message: ${proxy} runs without its provider for Gateway API.
      symptom: The Gateway gets no address, and its status stays at "Waiting for controller"
      fix: 'Start it with --providers.kubernetesgateway. In its chart: providers.kubernetesGateway.enabled=true'

    - name: no-entry-point
      action: warn
      kinds: [Gateway]
      for:
        listener: gateways.listeners(object)
      let:
        portsByServer: serving.map(server, traefik.entryPorts(server))
        ports: portsByServer.flatten()
        mended: '{80: 8000, 443: 8443}[?listener.port].optFlatMap(port, ports.findFirst(one, one == port))'
        portsTitle: ports.distinct().map(port, string(port)).join(', ')
        advice: >-
          mended.optMap(port, 'Write "port: ' + string(port) + '", as its chart does.')
            .orValue('Use one of those, or add an entry point with this port.')
      when: serving.size() > 0 && portsByServer.all(some, some.size() > 0) && !(listener.port in ports)
      field: listener.port
      value: ${mended}
      message: '${proxy} has no entry point at port ${listener.port}. Its pods listen at ${portsTitle}.'
      symptom: 404; the listener's status says PortUnavailable with "no matching entryPoint for port"
      fix: ${advice}

    - name: listener-set
      action: warn
      kinds: [ListenerSet, XListenerSet]
      when: traefik.lacksFeatures(serving)
      field: object.spec.parentRef
      message: ${proxy} does not read ListenerSets.
      symptom: 404, and its routes get no status at all
      fix: Move these listeners into the Gateway, and name that as the parent of their routes.

    - name: unsupported-filter
      action: warn
      kinds: [HTTPRoute]
      for:
        filter: routes.filters(object)
      let:
        standIns: "{'CORS': 'a Middleware with headers', 'ExternalAuth': 'a Middleware with forwardAuth'}"
        standIn: standIns[?filter.type].orValue('a TraefikService with mirroring')
      when: filter.?type.orValue('') in ['CORS', 'ExternalAuth', 'RequestMirror'] && traefik.lacksFeatures(serving)
      field: filter.type
      message: ${proxy} has no ${filter.type} filter, and fails every request of a rule that has one.
      symptom: 500, while the route is Accepted; Traefik logs "unsupported filter"
      fix: Use ${standIn} in its place.

    - name: external-name
      action: warn
      kinds: [HTTPRoute, GRPCRoute, TLSRoute]
      for:
        reference: routes.backendRefs(object)
      let:
        target: referenceTarget(object, reference, 'Service', '')
        found: cluster.seen('services.byId', target.namespace + '/' + target.name)
      when: target.kind == 'Service' && found.exists(s, s.type == 'ExternalName') && traefik.lacksFeatures(serving)
      field: reference.name
      message: Service ${target.name} is of type ExternalName, to which ${proxy} sends no route.
      symptom: 500; the route's status says BackendNotFound with "type ExternalName is not supported"
      fix: Use a Service without a selector, with an EndpointSlice that holds the addresses.
