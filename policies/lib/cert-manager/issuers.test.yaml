apiVersion: portcullis/v1
kind: Test
stateFiles: [../../cert-manager/issuers.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs, annotations: { cert-manager.io/cluster-issuer: acme } }
  spec:
    tls: [{ hosts: [wiki.docs.io], secretName: wiki-tls }, { hosts: [old.docs.io] }]
cases:
  - name: the issuer that is named
    expression: >-
      [title(object), inUse(object).hasValue()]
    value: [ClusterIssuer acme, true]
  - name: the default issuer
    set: { metadata.annotations: { kubernetes.io/tls-acme: 'true' } }
    setState: { Deployment/cert-manager: { 'spec.template.spec.containers[0].args[1]': --default-issuer-name=own } }
    expression: >-
      wantedTitle(object)
    value: Issuer own
  - name: an external issuer
    set: { metadata.annotations: { cert-manager.io/issuer: ca, cert-manager.io/issuer-group: corp.example } }
    expression: >-
      wantsBuiltIn(object)
    value: false
