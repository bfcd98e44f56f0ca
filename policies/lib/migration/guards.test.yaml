apiVersion: portcullis/v1
kind: Test
stateFiles: [../../migration/proxies.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: admin
    namespace: shop
    annotations: { nginx.ingress.kubernetes.io/auth-url: 'https://auth.acme.io/' }
  spec:
    ingressClassName: nginx
    rules:
      [
        {
          host: shop.acme.io,
          http: { paths: [{ path: /admin, pathType: Prefix, backend: { service: { name: admin } } }] },
        },
      ]
state:
  - {
      apiVersion: traefik.io/v1alpha1,
      kind: Middleware,
      metadata: { name: gate.v2, namespace: shop },
      spec: { basicAuth: {} },
    }
  - {
      apiVersion: traefik.io/v1alpha1,
      kind: TLSOption,
      metadata: { name: default, namespace: infra },
      spec: { clientAuth: {} },
    }
cases:
  - name: a Middleware goes by Traefik's name for it, and one out of sight may be anything
    expression: ofTraefikNames('Middleware', 'shop-gate-v2@kubernetescrd, sso@file').map(guard, guard.controls)
    value: [[basic-auth], [any]]
  - name: the default TLSOption holds for every entry point
    expression: "ofEntryPoints({'options': ['providers.kubernetescrd']}).map(guard, guard.cause)"
    value: [TLSOption infra/default]
  - name: only backends that all check requests are a guard
    expression: "[[{'name': 'oauth2-proxy'}], [{'name': 'oauth2-proxy'}, {'name': 'web'}]].map(some, ofBackends(some).size())"
    value: [1, 0]
