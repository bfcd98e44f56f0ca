apiVersion: portcullis/v1
kind: Policy
metadata:
  name: network-policy-solver
spec:
  summary: NetworkPolicies must let the controller reach the pod that answers an HTTP-01 challenge.
  description: Where the application's own pods are shut off too, network-policy reports that instead.
  symptom: >-
    The Challenge stays pending, with "wrong status code '504', expected '200'" or "failed to perform self check GET
    request"
  kinds: [Ingress, Certificate]
  imports: [acme, blocked-paths, certificates, issuers, network-policies, network-policy-advice]
  rules:
    - name: solver-blocked
      action: warn
      replaces: [network-policy-solver/blocks-solver]
      let:
        paths: >-
          acme.ingressSolvers(object)
            .map(solver, blockedPaths.toSolvers(object, request.name, acme.solverRoute(object, solver), [solver]))
            .flatten()
        policies: paths[0].policies.join(', ')
        block: networkPolicyAdvice.describeBlock(paths[0])
        admittingPolicy: networkPolicyAdvice.policyAdmittingToSolver(paths[0])
        hasPolicies: size(networkPolicies.inNamespace(object, request.namespace)) > 0
        backendIsBlocked: object.kind == 'Ingress' && blockedPaths.ofIngress(object).hasValue()
      when: issuers.wantsBuiltIn(object) && hasPolicies && size(paths) > 0 && !backendIsBlocked
      field: >-
        object.kind == 'Certificate' ? dyn(object).spec.issuerRef
        : object.metadata.annotations[certificates.requestKey(object)]
      message: NetworkPolicy ${policies} isolates the pod that will answer the HTTP-01 challenge. ${block}
      fix: 'Apply: ${admittingPolicy}'
