apiVersion: portcullis/v1
kind: Test
stateFiles: [../../migration/proxies.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: admin
    namespace: shop
    annotations: { nginx.ingress.kubernetes.io/auth-url: 'https://auth.acme.io/' }
  spec:
    ingressClassName: nginx
    rules:
      [
        {
          host: shop.acme.io,
          http: { paths: [{ path: /admin, pathType: Prefix, backend: { service: { name: admin } } }] },
        },
      ]
state:
  - apiVersion: cert-manager.io/v1
    kind: Issuer
    metadata: { name: le, namespace: shop }
    spec: { acme: { solvers: [{ http01: { ingress: {} } }, { selector: { dnsZones: [acme.dev] }, dns01: {} }] } }
  - apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: { name: shop, namespace: shop }
    spec: { secretName: shop-tls, dnsNames: [shop.acme.io], issuerRef: { name: le } }
cases:
  - name: a Certificate whose name the solver proves uses it
    expression: throughIngresses.map(one, userOf(one, '').value().title)
    value: [Certificate shop/shop]
  - name: one of another namespace does not use an Issuer
    setState: { Certificate/shop: { metadata.namespace: blog } }
    expression: throughIngresses.map(one, userOf(one, '').hasValue())
    value: [false]
