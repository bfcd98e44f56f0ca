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
cases:
  - name: a rule with a backend
    expect: []
  - name: a stray dash
    set: { spec.rules: [{ matches: [{ path: { value: /a } }] }, { backendRefs: [{ name: wiki, port: 80 }] }] }
    expect: [{ rule: no-backend, field: 'spec.rules[0]' }]
  - name: a redirect needs none
    set: { spec.rules: [{ filters: [{ type: RequestRedirect, requestRedirect: { hostname: docs.io } }] }] }
    expect: []
  - name: every weight 0
    set: { 'spec.rules[0].backendRefs[0].weight': 0 }
    expect: [no-weight]
  - name: a Middleware that does not exist
    set: &login
      spec.rules[0].filters:
        [{ type: ExtensionRef, extensionRef: { group: traefik.io, kind: Middleware, name: login } }]
    expect: [{ rule: missing-filter, message: no Middleware docs/login }]
  - name: one that does
    set: *login
    state: [{ apiVersion: traefik.io/v1alpha1, kind: Middleware, metadata: { name: login, namespace: docs } }]
    expect: []
  - name: a kind that is not watched
    set:
      {
        'spec.rules[0].filters':
          [{ type: ExtensionRef, extensionRef: { group: example.com, kind: Middleware, name: a } }],
      }
    expect: []
  - name: the group of Traefik 2
    set:
      spec.rules[0].filters:
        [{ type: ExtensionRef, extensionRef: { group: traefik.containo.us, kind: Middleware, name: a } }]
    expect: [{ rule: filter-group, value: traefik.io }]
  - name: a rule that only answers preflights
    set: { spec.rules: [{ matches: [{ method: OPTIONS }], filters: [{ type: CORS, cors: { allowOrigins: ['*'] } }] }] }
    expect: []
