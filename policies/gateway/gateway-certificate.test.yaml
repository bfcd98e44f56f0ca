apiVersion: portcullis/v1
kind: Test
stateFiles: [gateway.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: { name: public, namespace: infra }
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
  - name: the Secret is there
    expect: []
  - name: it is not
    setState: { Secret/docs-tls: null }
    expect: [{ rule: unusable, fix: kubectl -n infra create secret tls docs-tls }]
  - name: cert-manager is asked for it
    set: { metadata.annotations: { cert-manager.io/cluster-issuer: acme } }
    setState: { Secret/docs-tls: null }
    expect: []
  - name: a Certificate will write it
    setState: { Secret/docs-tls: null }
    state:
      [
        {
          apiVersion: cert-manager.io/v1,
          kind: Certificate,
          metadata: { name: docs, namespace: infra },
          spec: { secretName: docs-tls, dnsNames: ['*.docs.io'] },
        },
      ]
    expect: []
  - name: for another name
    state:
      &other [
        {
          apiVersion: cert-manager.io/v1,
          kind: Certificate,
          metadata: { name: docs, namespace: infra },
          spec: { secretName: docs-tls, dnsNames: [www.docs.io] },
        },
      ]
    expect: [{ rule: other-name, message: 'is for www.docs.io, not wiki.docs.io' }]
  - name: a wildcard listener with a certificate for one of its hosts
    set: { 'spec.listeners[1].hostname': '*.docs.io' }
    state: *other
    expect: []
  - name: the Certificate follows the Gateway
    state:
      [
        {
          apiVersion: cert-manager.io/v1,
          kind: Certificate,
          metadata: { name: docs, namespace: infra, ownerReferences: [{ kind: Gateway, name: public }] },
          spec: { secretName: docs-tls, dnsNames: [www.docs.io] },
        },
      ]
    expect: []
  - name: an Ingress still owns the Certificate, so it does not
    set: { metadata.annotations: { cert-manager.io/cluster-issuer: acme } }
    state:
      [
        {
          apiVersion: cert-manager.io/v1,
          kind: Certificate,
          metadata: { name: docs, namespace: infra, ownerReferences: [{ kind: Ingress, name: www }] },
          spec: { secretName: docs-tls, dnsNames: [www.docs.io] },
        },
      ]
    expect: [other-name]
  - name: a Secret without a key
    setState: { Secret/docs-tls: { data: { tls.crt: eA== } } }
    expect: [{ rule: unusable, message: lacks tls.key }]
  - name: the Certificate in place of its Secret
    set: { 'spec.listeners[1].tls.certificateRefs': [{ group: cert-manager.io, kind: Certificate, name: docs }] }
    expect: [not-a-secret]
  - name: a Secret of another namespace
    set: &across { metadata.namespace: shop, 'spec.listeners[1].tls.certificateRefs[0].namespace': infra }
    expect:
      [{ rule: no-grant, fix: 'kind: Gateway, namespace: shop}], to: [{group: "", kind: Secret, name: docs-tls}]' }]
  - name: with a grant
    set: *across
    state:
      - apiVersion: gateway.networking.k8s.io/v1beta1
        kind: ReferenceGrant
        metadata: { name: grant, namespace: infra }
        spec:
          from: [{ group: gateway.networking.k8s.io, kind: Gateway, namespace: shop }]
          to: [{ group: '', kind: Secret }]
    expect: []
  - name: the CA for clients is missing
    set:
      &clients {
        spec.tls.frontend.default.validation.caCertificateRefs: [{ group: '', kind: ConfigMap, name: clients }],
      }
    expect: [{ rule: unusable-client-ca, message: ConfigMap infra/clients does not exist }]
  - name: it is there
    set: *clients
    state: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: clients, namespace: infra }, data: { ca.crt: x } }]
    expect: []
  - name: the certificate for backends is missing
    set: { spec.tls.backend.clientCertificateRef: { name: proxy } }
    expect: [{ rule: unusable, field: spec.tls.backend.clientCertificateRef.name }]
  - name: a placeholder beside a cloud's certificate
    set:
      spec.listeners:
        - name: https
          protocol: HTTPS
          port: 443
          tls:
            {
              certificateRefs: [{ name: unused }],
              options: { application-networking.k8s.aws/certificate-arn: 'arn:x' },
            }
    expect: []
