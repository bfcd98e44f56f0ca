apiVersion: portcullis/v1
kind: Test
stateFiles: [gateway.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: { name: wiki, namespace: docs }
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
  - name: the Gateway admits it
    setState: &open { Gateway/public: { spec.allowedListeners.namespaces.from: All } }
    expect: []
  - name: by default it admits none
    expect: [{ rule: not-allowed, fix: 'from: All' }]
  - name: nor an XListenerSet
    set: { apiVersion: gateway.networking.x-k8s.io/v1alpha1, kind: XListenerSet }
    expect: [not-allowed]
  - name: the namespace of the parent is left out
    set: { spec.parentRef.namespace: null }
    expect: [{ rule: missing-gateway, fix: 'namespace: infra' }]
  - name: the Gateway has the hostname
    set: { 'spec.listeners[0].hostname': '*.docs.io' }
    setState: *open
    expect: [{ rule: listener-taken, field: 'spec.listeners[0]', message: Listener https of Gateway infra/public }]
  - name: an older set has it
    setState: *open
    state: &older
      - apiVersion: gateway.networking.k8s.io/v1
        kind: ListenerSet
        metadata: { name: older, namespace: infra, creationTimestamp: '2026-01-01T00:00:00Z' }
        spec:
          {
            parentRef: { name: public },
            listeners: [{ name: old, protocol: HTTPS, port: 443, hostname: wiki.docs.io }],
          }
    expect: [{ rule: listener-taken, message: ListenerSet infra/older }]
  - name: an older listener that lost to the Gateway takes nothing
    setState:
      Gateway/public: { spec.allowedListeners.namespaces.from: All }
      ListenerSet/older: { spec.listeners: [{ name: old, protocol: TCP, port: 443 }] }
    state: *older
    expect: []
