apiVersion: portcullis/v1
kind: Policy
metadata:
  name: network-policy-clients
spec:
  summary: NetworkPolicies must let clients and the API server reach the ingress-nginx controller.
  symptom: Connections to the controller time out, and its access log stays empty
  kinds: [NetworkPolicy]
  imports: [controllers, entrances, network-policies, nodes, platforms, workloads]
  rules:
    - name: blocks-clients
      action: warn
      mirroredBy: [network-policy-clients/clients-blocked]
      for:
        controller: networkPolicies.isolatedControllers(object, 'Ingress')
      let:
        controllerName: workloads.title(controller)
        openingRule: entrances.openingRule(controller)
      when: entrances.isClosedToClients(object, controller)
      field: object.spec.ingress
      message: This policy isolates controller ${controllerName}, and none lets outside clients reach it.
      fix: >-
        Add to ingress: ${openingRule}

    - name: clients-blocked
      action: warn
      kinds: [Deployment, DaemonSet]
      for:
        controller: controllers.containers(object).map(c, controllers.summary(object, c))
      let:
        policy: networkPolicies.isolating(object, controller, 'Ingress')[0].metadata.name
        openingRule: entrances.openingRule(controller)
      when: request.origin != 'stored' && !controller.stopped && entrances.isClosedToClients(object, controller)
      field: podMeta.labels
      message: NetworkPolicy ${policy} isolates these pods, and none lets outside clients reach the controller.
      fix: >-
        Add to the ingress rules of NetworkPolicy ${policy}: ${openingRule}

    # The API server's calls may come from a node or a tunnel's pod, so any rule for the port counts.
    - name: blocks-webhook
      action: warn
      for:
        controller: networkPolicies.isolatedControllers(object, 'Ingress')
        port: entrances.portsOfFlags(controller, ['validating-webhook'])
      let:
        isOpen: networkPolicies.rulesIsolating(object, controller).exists(rule, ruleCoversPort(rule, controller, port))
        controllerName: workloads.title(controller)
      when: >-
        !isOpen && !entrances.isClosedToClients(object, controller) && (platforms.onCloud || size(nodes.all) > 1)
      field: object.spec.ingress
      message: >-
        This policy isolates controller ${controllerName}, and none lets the API server reach its webhook on port
        ${port}.
      symptom: >-
        No Ingress can be written: 'failed calling webhook "validate.nginx.ingress.kubernetes.io"' with
        "context deadline exceeded"
      fix: >-
        Add to ingress: {ports: [{port: ${port}}]}
