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
  kinds: [NetworkPolicy]
  imports: [acme, caps, certificates, challenges, issuers, neighbours, network-policies, network-policy-advice]
  rules:
    - name: blocks-solver
      action: warn
      let:
        paths: >-
          caps.firstFew(networkPolicies.ingressesToCheck(object,
            cluster.find('neighbours.issuedByNamespace', request.namespace)))
            .map(ingress,
              networkPolicies.blockedSolverPaths(object, ingress, challenges.httpSolversOf(ingress))).flatten()
            .filter(path, request.name in path.policies)
        path: paths[0]
        block: networkPolicyAdvice.describeBlock(path)
        admittingPolicy: networkPolicyAdvice.policyAdmittingToSolver(path)
      when: size(networkPolicies.pathsBlockedByThis(object)) == 0 && size(paths) > 0
      field: object.spec.podSelector
      message: This policy also isolates the pod that answers challenges for Ingress ${path.ingress}. ${block}
      fix: 'Apply: ${admittingPolicy}'

    - name: solver-blocked
      action: warn
      kinds: [Ingress, Certificate]
      let:
        paths: >-
          acme.ingressSolvers(object)
            .map(solver, networkPolicies.blockedSolverPaths(object,
              {'id': request.name, 'route': acme.solverRoute(object, solver)}, [solver])).flatten()
        policies: paths[0].policies.join(', ')
        block: networkPolicyAdvice.describeBlock(paths[0])
        admittingPolicy: networkPolicyAdvice.policyAdmittingToSolver(paths[0])
      when: >-
        issuers.wantsBuiltIn(object) && size(networkPolicies.networkPoliciesIn(object, request.namespace)) > 0
        && size(paths) > 0 && (object.kind == 'Certificate' || size(networkPolicies.ownBlockedPaths(object)) == 0)
      field: >-
        object.kind == 'Certificate' ? dyn(object).spec.issuerRef
        : object.metadata.annotations[certificates.requestKey(object)]
      message: NetworkPolicy ${policies} isolates the pod that will answer the HTTP-01 challenge. ${block}
      fix: 'Apply: ${admittingPolicy}'
