apiVersion: portcullis/v1
kind: Test
stateFiles: [../../gateway/gateway.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: BackendTLSPolicy
  metadata: { name: wiki, namespace: docs }
  spec:
    targetRefs: [{ group: '', kind: Service, name: wiki }]
    validation: { hostname: wiki.docs.svc, caCertificateRefs: [{ group: '', kind: ConfigMap, name: ca }] }
cases:
  - name: only a ConfigMap or a Secret of the core group is judged
    expression: >-
      [['Pod', ''], ['ClusterTrustBundle', 'certificates.k8s.io']]
        .map(one, caProblem(referenceTarget(object, {'name': 'ca'}, one[0], one[1])))
    value: [is neither a ConfigMap nor a Secret, '']
