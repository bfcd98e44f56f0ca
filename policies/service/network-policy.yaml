apiVersion: portcullis/v1
kind: Policy
metadata:
  name: network-policy
spec:
  summary: NetworkPolicies must let the ingress-nginx controller reach the backends of Ingresses.
  description: >-
    A pod that any policy selects gets only what some policy allows. The policies of particular network plugins are not
    read.
  symptom: '504 Gateway Time-out, "upstream timed out (110: Operation timed out) while connecting to upstream"'
  kinds: [NetworkPolicy]
  imports: [blocked-paths, certificates, network-policy-advice]
  rules:
    - name: backend-blocked
      action: warn
      replaces: [network-policy/blocks-backend]
      kinds: [Ingress]
      let:
        path: blockedPaths.ofIngress(object).value()
        policies: path.policies.join(', ')
        block: networkPolicyAdvice.describeBlock(path) + networkPolicyAdvice.nearMiss(object, path)
        firstPolicy: path.policies[0]
        admittingRule: networkPolicyAdvice.ruleAdmitting(path)
      when: '!certificates.isSolver(object) && blockedPaths.ofIngress(object).hasValue()'
      field: 'has(object.spec.rules) ? object.spec.rules : object.spec.defaultBackend'
      message: NetworkPolicy ${policies} isolates a backend. ${block}
      fix: >-
        Add to the ingress rules of NetworkPolicy ${firstPolicy}: ${admittingRule}

    - name: blocks-controller-egress
      action: warn
      let:
        firstBlocked: blockedPaths.fromController(object)
        path: firstBlocked.value()
        block: networkPolicyAdvice.describeBlock(path)
      when: firstBlocked.hasValue()
      field: object.spec.egress
      message: This policy cuts the controller off from the backend of Ingress ${path.ingress}. ${block}
      fix: 'Add to egress: {to: [{namespaceSelector: {}}]}'
