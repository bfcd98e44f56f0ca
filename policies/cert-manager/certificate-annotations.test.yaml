apiVersion: portcullis/v1
kind: Test
stateFiles: [../ingress/cluster.state.yaml, issuers.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: wiki
    namespace: docs
    annotations: { cert-manager.io/cluster-issuer: acme }
  spec:
    ingressClassName: nginx
    tls: [{ hosts: [wiki.docs.io], secretName: wiki-tls }]
    rules:
      - host: wiki.docs.io
        http:
          paths: [{ path: /, pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } }]
cases:
  - name: valid values
    set:
      metadata.annotations:
        cert-manager.io/cluster-issuer: acme
        cert-manager.io/duration: 2160h0m0s
        cert-manager.io/usages: digital signature, server auth
        cert-manager.io/private-key-algorithm: ECDSA
        cert-manager.io/private-key-size: '384'
        cert-manager.io/inject-ca-from: pki/root
    expect: []
  - name: the prefix from before 0.11
    set: { metadata.annotations: { certmanager.k8s.io/cluster-issuer: acme } }
    expect: [{ rule: misspelt, fix: cert-manager.io/cluster-issuer }]
  - name: beside the current one
    set: { metadata.annotations: { certmanager.k8s.io/cluster-issuer: acme, cert-manager.io/cluster-issuer: acme } }
    expect: []
  - name: a typo
    set: { metadata.annotations: { cert-manager.io/clusterissuer: acme } }
    expect: [misspelt]
  - name: two issuers
    set: { metadata.annotations: { cert-manager.io/cluster-issuer: acme, cert-manager.io/issuer: acme } }
    expect: [conflicting-issuers]
  - name: an empty name
    set: { metadata.annotations: { cert-manager.io/cluster-issuer: '' } }
    expect: [no-issuer]
  - name: tls-acme without a default issuer
    set: { metadata.annotations: &tlsAcme { kubernetes.io/tls-acme: 'true' } }
    expect: [{ rule: no-issuer, message: --default-issuer-name }]
  - name: and with one
    set: { metadata.annotations: *tlsAcme }
    setState: { Deployment/cert-manager: { 'spec.template.spec.containers[0].args[1]': '--default-issuer-name=acme' } }
    expect: []
  - name: days are no unit
    set: { metadata.annotations: { cert-manager.io/cluster-issuer: acme, cert-manager.io/duration: 90d } }
    expect: [{ rule: invalid-value, value: 2160h }]
  - name: too short
    set: { metadata.annotations: { cert-manager.io/cluster-issuer: acme, cert-manager.io/duration: 30m } }
    expect: [invalid-value]
  - name: a key size for another algorithm
    set: { metadata.annotations: { cert-manager.io/cluster-issuer: acme, cert-manager.io/private-key-size: '256' } }
    expect: [{ rule: invalid-value, message: for RSA }]
  - name: an annotation of a later release
    set: { metadata.annotations: { cert-manager.io/cluster-issuer: acme, cert-manager.io/alt-names: w.docs.io } }
    expect: [too-new]
  - name: two ways to choose the solver's Ingress
    set:
      {
        metadata.annotations:
          {
            cert-manager.io/cluster-issuer: acme,
            acme.cert-manager.io/http01-edit-in-place: 'true',
            acme.cert-manager.io/http01-ingress-class: nginx,
          },
      }
    expect: [conflicting-solver-overrides]
  - name: a class on top of the solver's ingressClassName
    set:
      {
        metadata.annotations:
          { cert-manager.io/cluster-issuer: acme, acme.cert-manager.io/http01-ingress-class: nginx },
      }
    expect: [class-override-clash]
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [../gateway/gateway.state.yaml, gateways.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: { name: public, namespace: infra, annotations: { cert-manager.io/cluster-issuer: acme } }
  spec:
    gatewayClassName: edge
    listeners:
      - { name: http, protocol: HTTP, port: 80 }
      - {
          name: https,
          protocol: HTTPS,
          port: 443,
          hostname: wiki.docs.io,
          tls: { certificateRefs: [{ name: docs-tls }] },
        }
cases:
  - name: a Gateway with a misspelt annotation
    set: { metadata.annotations: { cert-manager.io/clusterissuer: acme } }
    expect: [misspelt]
  - name: the annotations that are only for Gateways
    set: { 'metadata.annotations["cert-manager.io/ignore-tls-listeners"]': https }
    expect: []
