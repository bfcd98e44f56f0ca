apiVersion: portcullis/v1
kind: Test
stateFiles: [proxies.state.yaml]
state:
  - apiVersion: cert-manager.io/v1
    kind: ClusterIssuer
    metadata: { name: le }
    spec: { acme: { solvers: [{ http01: { ingress: { ingressClassName: nginx } } }] } }
  - apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: { name: shop, namespace: shop }
    spec: { secretName: shop-tls, dnsNames: [shop.acme.io], issuerRef: { kind: ClusterIssuer, name: le } }
operation: DELETE
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: controller, namespace: infra }
  spec:
    template:
      spec:
        containers:
          - {
              name: controller,
              image: 'registry.k8s.io/ingress-nginx/controller:v1.15.1',
              args: [/nginx-ingress-controller],
            }
cases:
  - name: the solver's last controller
    expect: [{ rule: last-controller, message: ClusterIssuer le renews the certificate of Certificate shop/shop }]
  - name: Traefik serves its class too
    setState: { Deployment/traefik: { 'spec.template.spec.containers[0].args': [--providers.kubernetesIngressNGINX] } }
    expect: []
  - name: the solver has moved
    setState: { ClusterIssuer/le: { 'spec.acme.solvers[0]': { http01: { ingress: { ingressClassName: edge } } } } }
    expect: []
  - name: another solver has the name
    setState:
      ClusterIssuer/le:
        spec.acme.solvers:
          - http01: { ingress: { ingressClassName: nginx } }
          - { selector: { dnsZones: [acme.io] }, dns01: {} }
    expect: []
  - name: nothing uses the issuer
    setState: { Certificate/shop: { spec.issuerRef.name: other } }
    expect: []
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [proxies.state.yaml]
state:
  - apiVersion: cert-manager.io/v1
    kind: ClusterIssuer
    metadata: { name: le }
    spec: { acme: { solvers: [{ http01: { ingress: { ingressClassName: nginx } } }] } }
  - apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: { name: shop, namespace: shop }
    spec: { secretName: shop-tls, dnsNames: [shop.acme.io], issuerRef: { kind: ClusterIssuer, name: le } }
operation: DELETE
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: web, namespace: shop, annotations: { cert-manager.io/cluster-issuer: le } }
  spec: { ingressClassName: nginx, tls: [{ hosts: [shop.acme.io], secretName: shop-tls }] }
cases:
  - name: its Certificate is used by nothing else
    setState: { Certificate/shop: &owned { metadata.ownerReferences: [{ kind: Ingress, name: web }] } }
    expect: []
  - name: a Gateway uses its Secret
    setState:
      Certificate/shop: *owned
      Gateway/public: &secure
        'spec.listeners[0]':
          {
            name: https,
            protocol: HTTPS,
            port: 443,
            hostname: shop.acme.io,
            tls: { certificateRefs: [{ name: shop-tls }] },
          }
    expect: [{ rule: owned-certificate, message: for Gateway shop/public, fix: cert-manager.io/cluster-issuer }]
  - name: and asks for it too
    setState:
      Certificate/shop: *owned
      Gateway/public: { <<: *secure, metadata.annotations: { cert-manager.io/cluster-issuer: le } }
    expect: []
  - name: the Certificate stands alone
    setState: { Gateway/public: *secure }
    expect: []
  - name: a solver adds its path to this Ingress
    setState: { ClusterIssuer/le: { 'spec.acme.solvers[0]': { http01: { ingress: { name: web } } } } }
    expect: [solver-ingress]
