apiVersion: portcullis/v1
kind: Test
stateFiles: [proxies.state.yaml]
state: &protected
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: admin
      namespace: shop
      annotations: { nginx.ingress.kubernetes.io/auth-url: 'http://auth.shop.svc/' }
    spec:
      ingressClassName: nginx
      rules:
        - host: shop.acme.io
          http:
            { paths: [{ path: /admin, pathType: Prefix, backend: { service: { name: admin, port: { number: 80 } } } }] }
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: admin, namespace: shop }
  spec:
    parentRefs: [{ name: public }]
    hostnames: [shop.acme.io]
    rules: [{ matches: [{ path: { value: /admin } }], backendRefs: [{ name: admin, port: 80 }] }]
cases:
  - name: the same path without protection
    expect: [{ rule: by-route, message: shop.acme.io/admin behind an external sign-in (auth-url), fix: SecurityPolicy }]
  - name: as a converter writes a pattern
    set: { 'spec.rules[0].matches[0].path': { type: RegularExpression, value: '(?i)/admin(/|$)(.*).*' } }
    expect: [by-route]
  - name: another host
    set: { spec.hostnames: [blog.acme.io] }
    expect: []
  - name: any host, with the same backend
    set: { spec.hostnames: null }
    expect: [by-route]
  - name: another path
    set: { 'spec.rules[0].matches[0].path.value': /administer }
    expect: []
  - name: the whole host, for the same Service
    set: { 'spec.rules[0].matches': null }
    expect: [by-route]
  - name: the whole host, for another Service
    set: { 'spec.rules[0].matches': null, 'spec.rules[0].backendRefs[0].name': web }
    expect: []
  - name: the whole host, while another route has the path
    set: { 'spec.rules[0].matches': null, metadata.name: web }
    state:
      - apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata: { name: admin, namespace: shop }
        spec:
          parentRefs: [{ name: public }]
          hostnames: [shop.acme.io]
          rules: [{ matches: [{ path: { value: /admin } }], backendRefs: [{ name: admin, port: 80 }] }]
    expect: []
  - name: a path below it that an Ingress leaves open
    set: { 'spec.rules[0].matches[0].path.value': /admin/health }
    state:
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: health
          namespace: shop
        spec:
          ingressClassName: nginx
          rules:
            - host: shop.acme.io
              http:
                {
                  paths:
                    [
                      {
                        path: /admin/health,
                        pathType: Prefix,
                        backend: { service: { name: admin, port: { number: 80 } } },
                      },
                    ],
                }
    expect: []
  - name: a rule that only redirects
    set:
      {
        'spec.rules[0].backendRefs': null,
        'spec.rules[0].filters': [{ type: RequestRedirect, requestRedirect: { scheme: https } }],
      }
    expect: []
  - name: an inner Gateway beside a public Ingress
    set: { 'spec.parentRefs[0].name': internal }
    setState: { Gateway/public: { metadata.name: internal } }
    expect: []
  - name: a policy on the route
    state:
      [
        {
          apiVersion: gateway.envoyproxy.io/v1alpha1,
          kind: SecurityPolicy,
          metadata: { name: gate, namespace: shop },
          spec: { targetRefs: [{ kind: HTTPRoute, name: admin }], extAuth: {} },
        },
      ]
    expect: []
  - name: a policy that selects it
    set: { metadata.labels: { staff: only } }
    state:
      &selecting [
        {
          apiVersion: gateway.envoyproxy.io/v1alpha1,
          kind: SecurityPolicy,
          metadata: { name: gate, namespace: shop },
          spec: { targetSelectors: [{ kind: HTTPRoute, matchLabels: { staff: only } }], jwt: {} },
        },
      ]
    expect: []
  - name: or selects others
    state: *selecting
    expect: [by-route]
  - name: a policy with a mistyped target
    state:
      [
        {
          apiVersion: gateway.envoyproxy.io/v1alpha1,
          kind: SecurityPolicy,
          metadata: { name: gate, namespace: shop },
          spec: { targetRefs: [{ kind: HTTPRoute, name: admn }], extAuth: {} },
        },
      ]
    expect: [by-route]
  - name: a policy on the Gateway
    state:
      [
        &shared {
          apiVersion: gateway.envoyproxy.io/v1alpha1,
          kind: SecurityPolicy,
          metadata: { name: gate, namespace: shop },
          spec: { targetRefs: [{ kind: Gateway, name: public }], oidc: {} },
        },
      ]
    expect: []
  - name: which the route's own replaces
    state:
      [
        *shared,
        {
          apiVersion: gateway.envoyproxy.io/v1alpha1,
          kind: SecurityPolicy,
          metadata: { name: cors, namespace: shop },
          spec: { targetRefs: [{ kind: HTTPRoute, name: admin }], cors: {} },
        },
      ]
    expect: [by-route]
  - name: a sign-in, but no list of addresses
    setState:
      {
        Ingress/admin:
          {
            metadata.annotations:
              {
                nginx.ingress.kubernetes.io/auth-url: 'http://auth.shop.svc/',
                nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8,
              },
          },
      }
    state: [*shared]
    expect: [{ rule: by-route, message: behind a list of allowed addresses (whitelist-source-range). }]
  - name: where either will do
    setState:
      {
        Ingress/admin:
          {
            metadata.annotations:
              {
                nginx.ingress.kubernetes.io/auth-url: 'http://auth.shop.svc/',
                nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8,
                nginx.ingress.kubernetes.io/satisfy: any,
              },
          },
      }
    state: [*shared]
    expect: []
  - name: a policy that allows some addresses
    setState:
      { Ingress/admin: { metadata.annotations: { nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8 } } }
    state:
      [
        {
          apiVersion: gateway.envoyproxy.io/v1alpha1,
          kind: SecurityPolicy,
          metadata: { name: gate, namespace: shop },
          spec:
            {
              targetRefs: [{ kind: HTTPRoute, name: admin }],
              authorization: { rules: [{ action: Allow, principal: { clientCIDRs: [10.0.0.0/8] } }] },
            },
        },
      ]
    expect: []
  - name: a list of addresses on the Gateway's Service
    setState:
      { Ingress/admin: { metadata.annotations: { nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8 } } }
    state:
      - apiVersion: v1
        kind: Service
        metadata: { name: proxy, namespace: shop, labels: { gateway.networking.k8s.io/gateway-name: public } }
        spec: { type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8] }
    expect: []
  - name: a route that leads on to ingress-nginx
    set: { 'spec.rules[0].backendRefs[0].name': ingress-nginx-controller }
    expect: []
  - name: a path that an open pattern has
    set: { 'spec.rules[0].matches[0].path.value': /admin/hooks }
    state:
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: { name: hooks, namespace: shop }
        spec:
          ingressClassName: nginx
          rules:
            [
              {
                host: shop.acme.io,
                http: { paths: [{ path: '/admin/(hooks|health)', pathType: ImplementationSpecific }] },
              },
            ]
    expect: []
  - name: a policy that switches the sign-in off
    state:
      - apiVersion: gateway.kgateway.dev/v1alpha1
        kind: TrafficPolicy
        metadata: { name: open, namespace: shop }
        spec: { targetRefs: [{ kind: HTTPRoute, name: admin }], extAuth: { disable: {} } }
    expect: [by-route]
  - name: Istio's policy for another application
    setState: { GatewayClass/envoy: { spec.controllerName: istio.io/gateway-controller } }
    state:
      - apiVersion: security.istio.io/v1
        kind: AuthorizationPolicy
        metadata: { name: redis, namespace: shop }
        spec: { selector: { matchLabels: { app: redis } }, rules: [{}] }
    expect: [by-route]
  - name: an ExternalAuth filter
    set: { 'spec.rules[0].filters': [{ type: ExternalAuth, externalAuth: { backendRef: { name: auth, port: 80 } } }] }
    expect: []
  - name: Traefik's Middleware
    set:
      &filtered {
        'spec.rules[0].filters':
          [{ type: ExtensionRef, extensionRef: { group: traefik.io, kind: Middleware, name: gate } }],
      }
    setState: &traefiks { GatewayClass/envoy: { spec.controllerName: traefik.io/gateway-controller } }
    state:
      [
        {
          apiVersion: traefik.io/v1alpha1,
          kind: Middleware,
          metadata: { name: gate, namespace: shop },
          spec: { forwardAuth: {} },
        },
      ]
    expect: []
  - name: one that only sets headers
    set: *filtered
    setState: *traefiks
    state:
      [
        {
          apiVersion: traefik.io/v1alpha1,
          kind: Middleware,
          metadata: { name: gate, namespace: shop },
          spec: { headers: {} },
        },
      ]
    expect: [{ rule: by-route, fix: 'forwardAuth, named in an ExtensionRef filter' }]
  - name: Istio's policy for the Gateway's pods
    setState: { GatewayClass/envoy: { spec.controllerName: istio.io/gateway-controller } }
    state:
      [
        {
          apiVersion: security.istio.io/v1,
          kind: AuthorizationPolicy,
          metadata: { name: gate, namespace: shop },
          spec: { action: CUSTOM, rules: [{}] },
        },
      ]
    expect: []
  - name: kgateway's
    state:
      [
        {
          apiVersion: gateway.kgateway.dev/v1alpha1,
          kind: TrafficPolicy,
          metadata: { name: gate, namespace: shop },
          spec: { targetRefs: [{ kind: HTTPRoute, name: admin }], extAuth: {} },
        },
      ]
    expect: []
  - name: Google's, on the Service
    state:
      [
        {
          apiVersion: networking.gke.io/v1,
          kind: GCPBackendPolicy,
          metadata: { name: gate, namespace: shop },
          spec: { targetRef: { group: '', kind: Service, name: admin }, default: { iap: { enabled: true } } },
        },
      ]
    expect: []
  - name: a client certificate that the Gateway asks for
    setState:
      Ingress/admin: { metadata.annotations: { nginx.ingress.kubernetes.io/auth-tls-secret: shop/ca } }
      Gateway/public: { spec.tls: { frontend: { default: { validation: { caCertificateRefs: [] } } } } }
    expect: []
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [proxies.state.yaml]
state:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: admin
      namespace: shop
      annotations: { nginx.ingress.kubernetes.io/auth-url: 'http://auth.shop.svc/' }
    spec:
      ingressClassName: nginx
      rules:
        - host: shop.acme.io
          http:
            { paths: [{ path: /admin, pathType: Prefix, backend: { service: { name: admin, port: { number: 80 } } } }] }
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: admin-new
    namespace: shop
  spec:
    ingressClassName: edge
    rules:
      - host: shop.acme.io
        http:
          { paths: [{ path: /admin, pathType: Prefix, backend: { service: { name: admin, port: { number: 80 } } } }] }
cases:
  - name: a copy in Traefik's class
    expect: [{ rule: by-ingress, fix: forwardAuth }]
  - name: with a Middleware
    set: { metadata.annotations: { traefik.ingress.kubernetes.io/router.middlewares: shop-gate@kubernetescrd } }
    expect: []
  - name: with the old annotation, of which access-control tells
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/auth-url: 'http://auth.shop.svc/' } }
    expect: []
  - name: a copy for another ingress-nginx
    set: { spec.ingressClassName: nginx-office }
    expect: []
