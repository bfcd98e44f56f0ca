apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: networking.k8s.io/v1,
    kind: NetworkPolicy,
    metadata: { name: deny, namespace: shop },
    spec: { podSelector: {} },
  }
stateFiles: [../pods/nodes.state.yaml, web.state.yaml, network-policy.state.yaml]
cases:
  - name: only the application is let through, not the solver
    stateFiles:
      &acme [../pods/nodes.state.yaml, web.state.yaml, network-policy.state.yaml, ../cert-manager/issuers.state.yaml]
    state:
      - &allowWeb
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: { name: web, namespace: shop }
        spec: { podSelector: { matchLabels: { app: web } }, ingress: [{}] }
      - &certified
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: { name: shop, namespace: shop, annotations: { cert-manager.io/cluster-issuer: acme } }
        spec:
          ingressClassName: nginx
          tls: [{ hosts: [shop.docs.io], secretName: shop-tls }]
          defaultBackend: { service: { name: web, port: { number: 80 } } }
    expect: []
    breaks: [{ rule: solver-blocked, fix: 'port: 8089' }]
  - name: the Ingress comes after those policies
    stateFiles: *acme
    object: *certified
    state:
      - *allowWeb
      - &deny {
          apiVersion: networking.k8s.io/v1,
          kind: NetworkPolicy,
          metadata: { name: deny, namespace: shop },
          spec: {},
        }
    expect: [solver-blocked]
  - name: the solver's template gives it the application's label
    stateFiles: *acme
    object: *certified
    state: [*allowWeb, *deny]
    setState:
      ClusterIssuer/acme: { 'spec.acme.solvers[0].http01.ingress.podTemplate.metadata.labels': { app: web } }
    expect: []
  - name: with the backend shut out too, that is the finding
    stateFiles: *acme
    object: *certified
    state: [*deny]
    expect: []
  - name: and so it is when the policy comes last
    stateFiles: *acme
    state: [*certified]
    expect: []
    breaks: []
