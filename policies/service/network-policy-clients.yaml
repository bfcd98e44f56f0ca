apiVersion: portcullis/v1
kind: Policy
metadata:
  name: network-policy-clients
spec:
  summary: NetworkPolicies must let clients and the API server reach the ingress-nginx controller.
  symptom: Connections to the controller time out, and its access log stays empty
  kinds: [NetworkPolicy]
  imports: [controllers, network-policies, network-policy-advice, nodes, platforms, workloads]
  rules:
    - name: blocks-clients
      action: warn
      for:
        controller: networkPolicies.selectedControllers(object)
      let:
        controllerName: workloads.title(controller)
        openingRule: networkPolicyAdvice.ruleOpeningController(controller)
      when: >-
        'Ingress' in networkPolicies.summary(object).types && networkPolicies.isClosedToClients(object, controller)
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
        isolating: networkPolicies.policiesIsolating(object, controller, 'Ingress')[0]
        openingRule: networkPolicyAdvice.ruleOpeningController(controller)
      when: request.origin != 'stored' && !controller.stopped && networkPolicies.isClosedToClients(object, controller)
      field: podMeta.labels
      message: NetworkPolicy ${isolating.name} isolates these pods, and none lets outside clients reach the controller.
      fix: >-
        Add to the ingress rules of NetworkPolicy ${isolating.name}: ${openingRule}

    # The API server's calls may come from a node or a tunnel's pod, so any rule for the port counts.
    - name: blocks-webhook
      action: warn
      for:
        controller: networkPolicies.selectedControllers(object)
        port: networkPolicies.portsOfFlags(controller, ['validating-webhook'])
      let:
        isolating: networkPolicies.policiesIsolating(object, controller, 'Ingress')
        controllerName: workloads.title(controller)
      when: >-
        'Ingress' in networkPolicies.summary(object).types && size(isolating) > 0
        && !networkPolicies.isClosedToClients(object, controller)
        && !isolating.exists(policy, policy['Ingress'].exists(rule, networkPolicies.opensPort(rule, port)))
        && (platforms.onCloud || size(nodes.all) > 1)
      field: object.spec.ingress
      message: >-
        This policy isolates controller ${controllerName}, and none lets the API server reach its webhook on port
        ${port.port}.
      symptom: >-
        No Ingress can be written: 'failed calling webhook "validate.nginx.ingress.kubernetes.io"' with
        "context deadline exceeded"
      fix: >-
        Add to ingress: {ports: [{port: ${port.port}}]}
