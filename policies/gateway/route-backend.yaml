apiVersion: portcullis/v1
kind: Policy
metadata:
  name: route-backend
spec:
  summary: A route's backend must be a Service that exists, at one of its ports, and that the route may use.
  description: The route stays Accepted, and each bad backend fails its own share of the requests.
  kinds: [HTTPRoute, GRPCRoute, TLSRoute]
  imports: [certificates, gateways, grants, routes, services, wording]
  for:
    reference: routes.backendRefs(object)
  let:
    target: referenceTarget(object, reference, 'Service', '')
    name: target.name
    isService: target.group == '' && target.kind == 'Service'
    found: cluster.seen('services.byId', target.namespace + '/' + name)
    service: found[0]
  when: '!certificates.isSolverRoute(object)'
  rules:
    - name: missing-service
      action: warn
      let:
        hint: services.hint(target.namespace, name)
        home: services.home(name, target.namespace)
        meant: wording.likeliestName(name, cluster.seen('services.byNamespace', target.namespace))
        expose: >-
          'kubectl -n %s expose deployment DEPLOYMENT --name %s --port %d'
            .format([target.namespace, name, reference.?port.orValue(80)])
        advice: >-
          home == optional.of(request.namespace) ? 'Remove the namespace here.'
          : home.hasValue() ? 'Write "namespace: ' + home.value() + '", which takes a ReferenceGrant there.'
          : meant.hasValue() ? 'If you meant that one, write "name: ' + meant.value() + '". Else run: ' + expose
          : 'Correct the name, or run: ' + expose
      when: isService && found.size() == 0 && !services.named(target.namespace, name).hasValue()
      field: reference.name
      message: There is no Service ${name} in namespace ${target.namespace}.${hint}
      symptom: 500; the route's status says ResolvedRefs=False with BackendNotFound
      fix: ${advice}

    - name: missing-port
      action: warn
      let:
        usable: service.ports.filter(p, p.?protocol.orValue('TCP') == 'TCP')
        viaTargetPort: services.portsNamed(service, string(reference.port))
        meant: 'viaTargetPort.size() > 0 ? viaTargetPort : usable'
        number: 'meant.size() == 1 ? meant[0].?port : optional.none()'
        ports: services.portsTitle(service)
        hint: "viaTargetPort.size() > 0 ? ' ' + string(reference.port) + ' is its targetPort.' : ''"
        advice: >-
          meant.size() == 0 ? 'Give the Service a TCP port.'
          : 'Use a port of the Service, as in "port: ' + string(meant[0].port) + '", or add this one to it.'
      when: >-
        isService && has(reference.port) && found.size() > 0 && service.type != 'ExternalName'
        && !usable.exists(p, p.?port.orValue(0) == reference.port)
      field: reference.port
      value: ${number}
      message: 'Service ${name} has no TCP port ${reference.port}. Its ports: ${ports}.${hint}'
      symptom: 500; the route's status says ResolvedRefs=False
      fix: ${advice}

    - name: no-grant
      action: warn
      let:
        grant: grants.written(object, target)
        targetTitle: gateways.targetTitle(target)
      # A mesh needs no grant, and implementations differ on their own kinds of backend.
      when: >-
        has(reference.namespace) && (isService || target.kind == 'ServiceImport') && !routes.isForMeshOnly(object)
        && grants.isLacking(object, target)
      field: reference.namespace
      message: No ReferenceGrant in namespace ${target.namespace} lets this ${object.kind} use ${targetTitle}.
      symptom: 500; the route's status says ResolvedRefs=False with RefNotPermitted
      fix: 'Apply: ${grant}'

    - name: not-a-service
      action: warn
      let:
        groups: "{'TraefikService': 'traefik.io', 'ServiceImport': 'multicluster.x-k8s.io'}"
        advice: >-
          target.kind in groups ? 'Add "group: ' + groups[target.kind] + '".'
          : 'Name a Service, and leave out group and kind. A custom kind needs its group.'
      when: "!isService && (target.group in ['', 'apps'] || target.kind == 'Service' && !target.group.contains('.'))"
      field: reference.kind
      message: A ${target.kind} of group "${target.group}" cannot be a backend.
      symptom: 500; the route's status says ResolvedRefs=False with InvalidKind
      fix: ${advice}
