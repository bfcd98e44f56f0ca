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
  - name: the class exists
    expect: []
  - name: a misspelt class
    set: { spec.gatewayClassName: egde }
    expect: [{ rule: missing, fix: 'gatewayClassName: edge' }]
  - name: no class at all
    setState: { GatewayClass/edge: null }
    expect: [{ rule: missing, message: The cluster has none }]
  - name: a class that has long waited for a controller
    set: { metadata.creationTimestamp: '2026-01-02T00:00:00Z' }
    setState: &pending
      GatewayClass/edge:
        metadata.creationTimestamp: '2026-01-01T00:00:00Z'
        status.conditions: [{ type: Accepted, status: Unknown, reason: Pending }]
    expect: [{ rule: not-accepted, message: No controller called example.com/edge }]
  - name: one that is installed with its controller
    set: { metadata.creationTimestamp: '2026-01-01T00:00:05Z' }
    setState: *pending
    expect: []
  - name: one that its controller refuses
    setState:
      { GatewayClass/edge: { status.conditions: [{ type: Accepted, status: 'False', reason: InvalidParameters }] } }
    expect: [{ rule: not-accepted, message: with InvalidParameters }]
