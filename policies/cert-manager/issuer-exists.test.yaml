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
  - name: the issuer is there
    expect: []
  - name: a typo
    set: { metadata.annotations: { cert-manager.io/cluster-issuer: acne } }
    expect: [{ rule: missing, message: Did you mean "acme"? }]
  - name: an Issuer of another namespace
    set: { metadata.annotations: { cert-manager.io/issuer: local } }
    state: [{ apiVersion: cert-manager.io/v1, kind: Issuer, metadata: { name: local, namespace: pki }, spec: {} }]
    expect: [{ rule: missing, message: serves only its own namespace }]
  - name: the annotation for the other kind
    set: { metadata.annotations: { cert-manager.io/issuer: acme } }
    expect: [{ rule: wrong-kind, fix: 'cert-manager.io/cluster-issuer: acme' }]
  - name: issuer-kind puts that right
    set: { metadata.annotations: { cert-manager.io/issuer: acme, cert-manager.io/issuer-kind: ClusterIssuer } }
    expect: []
  - name: an external issuer
    set:
      {
        metadata.annotations:
          {
            cert-manager.io/issuer: pca,
            cert-manager.io/issuer-kind: AWSPCAIssuer,
            cert-manager.io/issuer-group: awspca.cert-manager.io,
          },
      }
    expect: []
  - name: without its group
    set: { metadata.annotations: { cert-manager.io/issuer: pca, cert-manager.io/issuer-kind: AWSPCAIssuer } }
    expect: [unknown-kind]
  - name: a Certificate's kind defaults to Issuer
    object:
      {
        apiVersion: cert-manager.io/v1,
        kind: Certificate,
        metadata: { name: wiki, namespace: docs },
        spec: { secretName: wiki-tls, dnsNames: [wiki.docs.io], issuerRef: { name: acme, kind: ClusterIssuer } },
      }
    set: { spec.issuerRef.kind: null }
    expect: [{ rule: wrong-kind, field: spec.issuerRef.kind, value: ClusterIssuer }]
  - name: the Certificate of an Ingress, which has the finding itself
    object:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: { name: wiki-tls, namespace: docs, ownerReferences: [{ kind: Ingress, name: wiki }] }
      spec: { issuerRef: { kind: ClusterIssuer, name: acne } }
    expect: []
---
apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: cert-manager.io/v1
  kind: Issuer
  metadata: { name: acme }
  spec: { acme: { solvers: [{ dns01: {} }] } }
state:
  - apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: { name: docs }
    spec: { dnsNames: ['*.docs.io'], issuerRef: { name: acme } }
cases:
  - name: the right kind, with a DNS solver
    expect: []
    breaks: []
  - name: the other kind
    set: { kind: ClusterIssuer }
    expect: []
    breaks: [{ rule: wrong-kind, object: Certificate/docs }]
  - name: beside the right one
    set: { kind: ClusterIssuer }
    state: [{ apiVersion: cert-manager.io/v1, kind: Issuer, metadata: { name: acme }, spec: {} }]
    expect: []
    breaks: []
  - name: the issuer is deleted
    operation: DELETE
    expect: []
    breaks: [{ rule: missing, object: Certificate/docs }]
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
  - name: a Gateway whose issuer exists
    expect: []
  - name: a Gateway that names it as an Issuer
    set: { metadata.annotations: { cert-manager.io/issuer: acme } }
    expect: [wrong-kind]
