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
  - name: a public name
    expect: []
  - name: a wildcard over HTTP
    set: &wildcard { 'spec.tls[0].hosts': [docs.io, '*.docs.io'] }
    expect: [{ rule: wildcard-needs-dns, field: 'spec.tls[0].hosts[1]' }]
  - name: a DNS solver for its zone
    set: *wildcard
    setState:
      {
        ClusterIssuer/acme:
          { spec.acme.solvers: [{ http01: { ingress: {} } }, { dns01: {}, selector: { dnsZones: [Docs.io] } }] },
      }
    expect: []
  - name: a DNS solver for another zone
    set: *wildcard
    setState:
      {
        ClusterIssuer/acme:
          { spec.acme.solvers: [{ http01: { ingress: {} } }, { dns01: {}, selector: { dnsZones: [ocs.io] } }] },
      }
    expect: [wildcard-needs-dns]
  - name: a CA issuer signs anything
    set: { 'spec.tls[0].hosts': ['*.docs.local'] }
    setState: { ClusterIssuer/acme: { spec: { ca: { secretName: root } } } }
    expect: []
  - name: dnsNames of a selector are no patterns
    setState: { ClusterIssuer/acme: { 'spec.acme.solvers[0].selector': { dnsNames: ['*.docs.io'] } } }
    expect: [no-solver]
  - name: a selector matches the labels of the Ingress
    set: { metadata.labels: { proof: http } }
    setState: { ClusterIssuer/acme: { 'spec.acme.solvers[0].selector': { matchLabels: { proof: http } } } }
    expect: []
  - name: a private suffix
    set: &private { 'spec.tls[0].hosts': [wiki.lan] }
    expect: [{ rule: refused-name, message: .lan is not a public suffix }]
  - name: at a private ACME server
    set: *private
    setState: { ClusterIssuer/acme: { spec.acme.server: 'https://ca.lan/acme/directory' } }
    expect: []
  - name: a single label and a private address
    object:
      &certificate {
        apiVersion: cert-manager.io/v1,
        kind: Certificate,
        metadata: { name: wiki, namespace: docs },
        spec: { secretName: wiki-tls, dnsNames: [wiki.docs.io], issuerRef: { name: acme, kind: ClusterIssuer } },
      }
    set: { spec.dnsNames: [wiki], spec.ipAddresses: [192.168.1.4] }
    expect:
      - { rule: refused-name, field: 'spec.dnsNames[0]' }
      - { rule: refused-name, field: 'spec.ipAddresses[0]' }
  - name: a common name that is not among the names
    object: *certificate
    set: { spec.commonName: docs.io }
    expect: [common-name-not-listed]
  - name: a name for home networks
    set: { 'spec.tls[0].hosts': [wiki.home.arpa] }
    expect: [refused-name]
  - name: a name that spells a private address
    set: { 'spec.tls[0].hosts': [wiki.192.168.49.2.nip.io, wiki-10-0-0-5.sslip.io] }
    expect: [{ rule: refused-name, message: to 192.168.49.2 }, { rule: refused-name, message: to 10.0.0.5 }]
  - name: one that spells a public address
    set: { 'spec.tls[0].hosts': [wiki.34.10.9.2.nip.io] }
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
  - name: only an HTTP solver
    set: { spec.acme.solvers: [{ http01: { ingress: {} } }] }
    expect: []
    breaks: [{ rule: wildcard-needs-dns, message: '*.docs.io' }]
  - name: a namesake in another namespace
    set: { metadata.namespace: blog, spec.acme.solvers: [{ http01: { ingress: {} } }] }
    expect: []
    breaks: []
  - name: Let's Encrypt for a private name that waits
    set: &public { spec.acme.server: 'https://acme-v02.api.letsencrypt.org/directory' }
    setState: &private { Certificate/docs: { spec.dnsNames: [docs.local] } }
    expect: []
    breaks: [{ rule: refused-name, message: docs.local }]
  - name: an edit of that issuer
    set: *public
    setState: *private
    oldObject: unchanged
    expect: []
    breaks: []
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
  - name: a listener for one host
    expect: []
  - name: a wildcard listener
    set: { 'spec.listeners[1].hostname': '*.docs.io' }
    expect: [{ rule: wildcard-needs-dns, field: 'spec.listeners[1].hostname' }]
