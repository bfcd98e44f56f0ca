apiVersion: portcullis/v1
kind: Test
stateFiles: [../../cert-manager/issuers.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs, annotations: { cert-manager.io/cluster-issuer: acme } }
  spec:
    tls: [{ hosts: [wiki.docs.io], secretName: wiki-tls }, { hosts: [old.docs.io] }]
cases:
  - name: the route of the solver's Ingress
    expression: >-
      ingressSolvers(object).map(solver, solverRoute(object, solver))
    value: [{ namespace: docs, className: nginx, classAnnotation: '' }]
  - name: an annotation replaces its class
    set: { 'metadata.annotations["acme.cert-manager.io/http01-ingress-class"]': edge }
    expression: >-
      ingressSolvers(object).map(solver, solverRoute(object, solver))
    value: [{ namespace: docs, className: '', classAnnotation: edge }]
  - name: a wildcard needs DNS-01
    set: { 'spec.tls[0].hosts': [wiki.docs.io, '*.docs.io'] }
    expression: >-
      unprovableNames(object)
    value: ['*.docs.io']
  - name: a solver for the zone beats one for all
    setState:
      ClusterIssuer/acme:
        spec.acme.solvers: [{ http01: { ingress: {} } }, { dns01: {}, selector: { dnsZones: [docs.io] } }]
    expression: >-
      ingressSolvers(object)
    value: []
