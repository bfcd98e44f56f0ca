apiVersion: portcullis/v1
kind: Test
stateFiles: [../../gateway/gateway.state.yaml, ../../cert-manager/gateways.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: { name: wiki, namespace: docs, annotations: { cert-manager.io/cluster-issuer: acme } }
  spec:
    parentRef: { name: public, namespace: infra }
    listeners:
      [
        {
          name: wiki,
          protocol: HTTPS,
          port: 443,
          hostname: wiki.docs.io,
          tls: { certificateRefs: [{ name: wiki-tls }] },
        },
      ]
cases:
  - name: a ListenerSet with only HTTPS cannot answer for itself
    setState: &new { Deployment/cert-manager: null }
    expression: "obstacleFor(object, 'wiki.docs.io', {'http01': {'gatewayHTTPRoute': {}}})"
    value: ListenerSet docs/wiki has no HTTP listener
  - name: its Gateway can
    set: { 'metadata.annotations["acme.cert-manager.io/http01-parentreffallback"]': 'true' }
    setState: *new
    expression: "obstacleFor(object, 'wiki.docs.io', {'http01': {'gatewayHTTPRoute': {}}})"
    value: ''
