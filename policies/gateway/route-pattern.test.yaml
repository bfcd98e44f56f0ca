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
  - name: plain paths, with the signs that real URLs hold
    set: { 'spec.rules[0].matches': [{ path: { value: /.well-known } }, { path: { value: '/odata/$metadata' } }] }
    expect: []
  - name: a glob
    set: { 'spec.rules[0].matches': [{ path: { value: /api/* } }] }
    expect: [{ rule: literal-path, value: /api }]
  - name: a capture group at the end
    set:
      {
        'spec.rules[0].matches':
          [{ path: { value: /v1.2/(.*) } }, { path: { value: /api.* } }, { path: { value: /* } }],
      }
    expect:
      [{ rule: literal-path, value: /v1.2 }, { rule: literal-path, value: /api }, { rule: literal-path, value: / }]
  - name: a glob in the middle
    set: { 'spec.rules[0].matches': [{ path: { value: /users/*/cart } }] }
    expect: [{ rule: literal-path, fix: 'type: RegularExpression' }]
  - name: a regular expression
    set: { 'spec.rules[0].matches': [{ path: { type: RegularExpression, value: '/users/[0-9]+' } }] }
    expect: []
  - name: a pattern as a header's exact value
    set: { 'spec.rules[0].matches': [{ headers: [{ name: Cookie, value: .*beta.* }, { name: Accept, value: '*/*' }] }] }
    expect: [{ rule: literal-value, field: 'spec.rules[0].matches[0].headers[0].value' }]
  - name: a look-ahead
    set: &ahead { 'spec.rules[0].matches': [{ path: { type: RegularExpression, value: '/(?!api).*' } }] }
    expect: [{ rule: not-re2, message: no look-around }]
  - name: which nginx can read
    set: *ahead
    setState: { GatewayClass/edge: { spec.controllerName: gateway.nginx.org/nginx-gateway-controller } }
    expect: []
  - name: a bracket that is never closed
    set: { 'spec.rules[0].matches': [{ path: { type: RegularExpression, value: '/a(b' } }] }
    expect: [{ rule: not-re2, message: never closed }]
  - name: a converted rewrite-target
    set:
      {
        'spec.rules[0].filters':
          [{ type: URLRewrite, urlRewrite: { path: { type: ReplaceFullPath, replaceFullPath: /$2 } } }],
      }
    expect:
      [
        {
          rule: literal-capture,
          field: 'spec.rules[0].filters[0].urlRewrite.path.replaceFullPath',
          fix: 'replacePrefixMatch: /}',
        },
      ]
  - name: a rewrite of the prefix
    set:
      spec.rules[0].filters:
        [{ type: URLRewrite, urlRewrite: { path: { type: ReplacePrefixMatch, replacePrefixMatch: / } } }]
    expect: []
