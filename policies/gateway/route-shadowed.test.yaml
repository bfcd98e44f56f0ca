apiVersion: portcullis/v1
kind: Test
stateFiles: [gateway.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: wiki, namespace: docs }
  spec:
    parentRefs: [{ name: public, namespace: infra }]
    hostnames: [wiki.docs.io]
    rules: [{ backendRefs: [{ name: wiki, port: 80 }] }]
state:
  - apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: { name: old, namespace: docs, creationTimestamp: '2026-01-01T00:00:00Z' }
    spec:
      parentRefs: [{ name: public, namespace: infra }]
      hostnames: [wiki.docs.io]
      rules: [{ matches: [{ path: { value: / } }], backendRefs: [{ name: old, port: 80 }] }]
cases:
  - name: an older route has the match
    expect: [{ rule: other-route, message: HTTPRoute docs/old already has PathPrefix / on wiki.docs.io }]
  - name: a younger one
    set: { metadata.creationTimestamp: '2025-01-01T00:00:00Z' }
    expect: []
  - name: of one age, the first by name wins
    set: { metadata.creationTimestamp: '2026-01-01T00:00:00Z', metadata.name: new }
    expect: []
    breaks: [{ rule: other-route, object: HTTPRoute/old }]
  - name: it leads to the same backend
    set: { 'spec.rules[0].backendRefs[0].name': old }
    expect: []
  - name: a header sets it apart
    set: { 'spec.rules[0].matches': [{ headers: [{ name: X-Beta, value: 'yes' }] }] }
    expect: []
  - name: it still wins on one listener
    setState: { HTTPRoute/old: { 'spec.parentRefs[0].sectionName': http } }
    expect: []
  - name: the older one is not attached
    setState: { HTTPRoute/old: { 'spec.parentRefs[0].sectionName': gone } }
    expect: []
  - name: one of two hostnames is taken
    set: { spec.hostnames: [www.docs.io, wiki.docs.io] }
    expect: [{ rule: other-route, message: on wiki.docs.io }]
  - name: two rules of one route
    set: { spec.rules: [{ backendRefs: [{ name: a, port: 80 }] }, { backendRefs: [{ name: b, port: 80 }] }] }
    setState: { HTTPRoute/old: null }
    expect: [{ rule: same-route, field: 'spec.rules[1].matches[0]' }]
  - name: a stray dash has a finding of its own
    set: { spec.rules: [{ matches: [{ path: { value: / } }] }, { backendRefs: [{ name: b, port: 80 }] }] }
    setState: { HTTPRoute/old: null }
    expect: []
