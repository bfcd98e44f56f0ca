apiVersion: portcullis/v1
kind: Test
stateFiles: [gateway.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: BackendTLSPolicy
  metadata: { name: wiki, namespace: docs }
  spec:
    targetRefs: [{ group: '', kind: Service, name: wiki }]
    validation: { hostname: wiki.docs.svc, caCertificateRefs: [{ group: '', kind: ConfigMap, name: ca }] }
state: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: ca, namespace: docs }, data: { ca.crt: x } }]
cases:
  - name: the Service and the CA are there
    expect: []
  - name: a misspelt Service
    set: { 'spec.targetRefs[0].name': wikki }
    expect: [{ rule: missing-target, message: Did you mean "wiki"? }]
  - name: a port by its number
    set: { 'spec.targetRefs[0].sectionName': '80' }
    expect: [{ rule: missing-target, field: 'spec.targetRefs[0].sectionName' }]
  - name: by its name
    set: { 'spec.targetRefs[0].sectionName': http }
    expect: []
  - name: the CA under another key
    setState: { ConfigMap/ca: { data: { ca.pem: x } } }
    expect: [{ rule: unusable-ca, message: has no key ca.crt }]
  - name: a Secret that does not exist
    set: { 'spec.validation.caCertificateRefs[0].kind': Secret }
    expect: [{ rule: unusable-ca, message: Secret docs/ca does not exist }]
  - name: the fields of release 1.0
    set:
      apiVersion: gateway.networking.k8s.io/v1alpha2
      spec:
        {
          targetRef: { group: '', kind: Service, name: gone },
          tls: { caCertRefs: [{ group: '', kind: ConfigMap, name: gone }] },
        }
    expect: [missing-target, unusable-ca]
  - name: an older policy has the Service
    state: &older
      - apiVersion: gateway.networking.k8s.io/v1
        kind: BackendTLSPolicy
        metadata: { name: older, namespace: docs, creationTimestamp: '2026-01-01T00:00:00Z' }
        spec: { targetRefs: [{ group: '', kind: Service, name: wiki }] }
    expect: [target-taken]
  - name: and this one has one port of it
    set: { 'spec.targetRefs[0].sectionName': http }
    state: *older
    expect: []
  - name: the backend's Certificate has the name
    state: &own
      - apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata: { name: wiki, namespace: docs }
        spec: { dnsNames: [wiki.docs.svc] }
    expect: []
  - name: it has another
    set: { spec.validation.hostname: wiki.docs.io }
    state: *own
    expect: [{ rule: other-name, fix: 'hostname: wiki.docs.svc' }]
  - name: the cluster's own CA
    set: { 'spec.validation.caCertificateRefs[0].name': kube-root-ca.crt }
    expect: []
  - name: a CA that trust-manager will bring
    set: { 'spec.validation.caCertificateRefs[0].name': company }
    state: [{ apiVersion: trust.cert-manager.io/v1alpha1, kind: Bundle, metadata: { name: company } }]
    expect: []
