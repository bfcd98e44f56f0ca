# A cert-manager that reads Gateways, and an issuer that answers through one.
apiVersion: apps/v1
kind: Deployment
metadata: { name: cert-manager, namespace: cert-manager }
spec:
  template:
    spec:
      containers:
        [{ name: controller, image: 'quay.io/jetstack/cert-manager-controller:v1.19.1', args: [--enable-gateway-api] }]
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: { name: acme }
spec:
  acme:
    server: https://acme-v02.api.letsencrypt.org/directory
    solvers: [{ http01: { gatewayHTTPRoute: { parentRefs: [{ name: public, namespace: infra }] } } }]
