apiVersion: portcullis/v1
kind: Test
stateFiles: [../ingress/cluster.state.yaml, issuers.state.yaml]
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: cert-manager, namespace: pki }
  spec:
    template:
      spec:
        containers: [{ name: main, image: 'quay.io/jetstack/cert-manager-controller:v1.18.2' }]
state:
  - &controller
    apiVersion: apps/v1
    kind: Deployment
    metadata: { name: controller, namespace: edge }
    spec:
      template:
        spec:
          containers:
            - name: controller
              image: registry.k8s.io/ingress-nginx/controller:v1.12.1
              args: [/nginx-ingress-controller, '--validating-webhook=:8443', --configmap=edge/settings]
cases:
  - name: cert-manager 1.18 beside a strict controller
    expect: [cert-manager-too-new]
  - name: with the feature gate off
    set: { 'spec.template.spec.containers[0].args': [--feature-gates=ACMEHTTP01IngressPathTypeExact=false] }
    expect: []
  - name: no issuer uses HTTP-01
    setState: { ClusterIssuer/acme: { spec.acme.solvers: [{ dns01: {} }] } }
    expect: []
  - name: it runs already, so the issuer has the finding
    origin: stored
    expect: []
  - name: a strict controller beside cert-manager 1.19
    object: *controller
    expect: [controller-too-strict]
  - name: with strict validation off
    object: *controller
    setState: { ConfigMap/settings: { data: { strict-validate-path-type: 'false' } } }
    expect: []
  - name: the solver's class is another controller's
    object: *controller
    setState: { ClusterIssuer/acme: { 'spec.acme.solvers[0].http01.ingress': { class: traefik } } }
    expect: []
