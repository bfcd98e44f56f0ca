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
    rules: [{ filters: [{ type: RequestRedirect, requestRedirect: { scheme: https } }] }]
state:
  - apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: { name: old, namespace: docs, creationTimestamp: '2026-01-01T00:00:00Z' }
    spec:
      parentRefs: [{ name: public, namespace: infra, sectionName: https }]
      hostnames: [wiki.docs.io]
      rules: [{ matches: [{ path: { value: /app } }], backendRefs: [{ name: old, port: 80 }] }]
cases:
  - name: a redirect to HTTPS on every listener
    expect: [{ rule: endless, message: 'https://wiki.docs.io/ to https://wiki.docs.io/', fix: 'sectionName: http' }]
  - name: on plain HTTP alone
    set: { 'spec.parentRefs[0].sectionName': http }
    expect: []
  - name: at the ports of Traefik's chart
    setState: { Gateway/public: { 'spec.listeners[0].port': 8000, 'spec.listeners[1].port': 8443 } }
    expect: [endless]
  - name: an older route takes the requests on HTTPS
    setState: { HTTPRoute/old: { 'spec.rules[0].matches[0].path.value': / } }
    expect: []
  - name: only for requests that a balancer got as plain HTTP
    set: { 'spec.rules[0].matches': [{ headers: [{ name: X-Forwarded-Proto, value: http }] }] }
    expect: []
  - name: to a path that another route takes
    set: { 'spec.rules[0].filters[0].requestRedirect.path': { type: ReplaceFullPath, replaceFullPath: /app } }
    expect: []
  - name: to a path that only this rule takes
    set: { 'spec.rules[0].filters[0].requestRedirect.path': { type: ReplaceFullPath, replaceFullPath: /home } }
    expect: [{ rule: endless, fix: 'type: Exact' }]
  - name: to a path that grows
    set: { 'spec.rules[0].filters[0].requestRedirect.path': { type: ReplacePrefixMatch, replacePrefixMatch: /v2 } }
    expect: [{ rule: endless, message: /v2/v2 }]
  - name: to a host that redirects back
    set: { 'spec.rules[0].filters[0].requestRedirect.hostname': www.docs.io }
    setState:
      HTTPRoute/old:
        spec.hostnames: [www.docs.io]
        spec.rules: [{ filters: [{ type: RequestRedirect, requestRedirect: { hostname: wiki.docs.io } }] }]
    expect: [endless]
  - name: to a host that nothing here names
    set:
      {
        spec.hostnames: null,
        'spec.parentRefs[0].sectionName': http,
        'spec.rules[0].filters[0].requestRedirect': { hostname: example.org },
      }
    expect: []
  - name: to nowhere
    set: { 'spec.rules[0].filters[0].requestRedirect': { statusCode: 301 } }
    expect: [no-target]
