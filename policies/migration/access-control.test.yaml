apiVersion: portcullis/v1
kind: Test
stateFiles: [proxies.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: admin
    namespace: shop
    annotations:
      {
        nginx.ingress.kubernetes.io/auth-url: 'http://auth.shop.svc/',
        nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8,
      }
  spec:
    ingressClassName: edge
    rules:
      - host: shop.acme.io
        http:
          { paths: [{ path: /admin, pathType: Prefix, backend: { service: { name: admin, port: { number: 80 } } } }] }
cases:
  - name: on ingress-nginx
    set: { spec.ingressClassName: nginx }
    expect: []
  - name: on Traefik's plain provider
    expect:
      - {
          rule: other-controller,
          message: 'Traefik, which ignores nginx.ingress.kubernetes.io/auth-url',
          fix: forwardAuth,
        }
      - {
          rule: other-controller,
          fix: 'ipAllowList, and write NAMESPACE-NAME@kubernetescrd in traefik.ingress.kubernetes.io/router.middlewares',
        }
  - name: a list that allows everyone
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/whitelist-source-range: 0.0.0.0/0 } }
    expect: []
  - name: a Middleware for one of the two
    set: &gated
      metadata.annotations:
        {
          nginx.ingress.kubernetes.io/auth-url: 'http://auth.shop.svc/',
          nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8,
          traefik.ingress.kubernetes.io/router.middlewares: shop-gate@kubernetescrd,
        }
    state:
      [
        {
          apiVersion: traefik.io/v1alpha1,
          kind: Middleware,
          metadata: { name: gate, namespace: shop },
          spec: { basicAuth: { secret: staff } },
        },
      ]
    expect: [{ rule: other-controller, message: whitelist-source-range }]
  - name: a Middleware that protects nothing
    set: *gated
    state:
      [
        {
          apiVersion: traefik.io/v1alpha1,
          kind: Middleware,
          metadata: { name: gate, namespace: shop },
          spec: { compress: {} },
        },
      ]
    expect: [other-controller, other-controller]
  - name: a Middleware that is not in sight
    set: *gated
    expect: []
  - name: a Middleware on the entry point
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8 } }
    state:
      [
        {
          apiVersion: traefik.io/v1alpha1,
          kind: Middleware,
          metadata: { name: gate, namespace: shop },
          spec: { ipAllowList: { sourceRange: [10.0.0.0/8] } },
        },
      ]
    setState:
      Deployment/traefik:
        'spec.template.spec.containers[0].args':
          [--providers.kubernetesingress, --entryPoints.web.http.middlewares=shop-gate@kubernetescrd]
    expect: []
  - name: no class, which Traefik takes
    set: { spec.ingressClassName: null }
    expect: [other-controller, other-controller]
  - name: an ALB, by the name of its class
    set: { spec.ingressClassName: alb }
    expect:
      - { rule: other-controller, fix: alb.ingress.kubernetes.io/auth-type }
      - { rule: other-controller, fix: alb.ingress.kubernetes.io/inbound-cidrs }
  - name: with its own annotation beside
    set:
      {
        spec.ingressClassName: alb,
        metadata.annotations:
          {
            nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8,
            alb.ingress.kubernetes.io/inbound-cidrs: 10.0.0.0/8,
          },
      }
    expect: []
  - name: or beside another Ingress of its group that has that
    set:
      spec.ingressClassName: alb
      metadata.annotations:
        { nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8, alb.ingress.kubernetes.io/group.name: staff }
    state:
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: wiki
          namespace: shop
          annotations:
            { alb.ingress.kubernetes.io/group.name: staff, alb.ingress.kubernetes.io/inbound-cidrs: 10.0.0.0/8 }
    expect: []
  - name: or with a list in the parameters of its class
    set: { spec.ingressClassName: alb }
    state:
      - {
          apiVersion: elbv2.k8s.aws/v1beta1,
          kind: IngressClassParams,
          metadata: { name: alb },
          spec: { inboundCIDRs: [10.0.0.0/8] },
        }
    expect: [{ rule: other-controller, message: auth-url }]
  - name: a controller that may read these annotations
    set: { spec.ingressClassName: higress }
    expect: []
  - name: a snippet that refuses requests
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/server-snippet: 'location /metrics { deny all; }' } }
    expect: [other-controller]
  - name: a snippet that does not
    set:
      {
        metadata.annotations:
          { nginx.ingress.kubernetes.io/configuration-snippet: 'more_set_headers "X-Frame-Options: deny";' },
      }
    expect: []
  - name: the annotation is removed along with the switch
    set: { metadata.annotations: null }
    oldObject: &before
      apiVersion: networking.k8s.io/v1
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
              {
                paths:
                  [{ path: /admin, pathType: Prefix, backend: { service: { name: admin, port: { number: 80 } } } }],
              }
    expect: [{ rule: dropped-in-switch, message: an external sign-in (auth-url) }]
  - name: or replaced
    set: { metadata.annotations: { traefik.ingress.kubernetes.io/router.middlewares: shop-gate@kubernetescrd } }
    oldObject: *before
    expect: []
  - name: or removed without a switch
    set: { metadata.annotations: null, spec.ingressClassName: nginx }
    oldObject: *before
    expect: []
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [proxies.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata:
    { name: admin, namespace: shop, annotations: { nginx.ingress.kubernetes.io/auth-url: 'http://auth.shop.svc/' } }
  spec:
    parentRefs: [{ name: public }]
    hostnames: [shop.acme.io]
    rules: [{ matches: [{ path: { value: /admin } }], backendRefs: [{ name: admin, port: 80 }] }]
cases:
  - name: copied onto a route
    expect: [{ rule: on-route, fix: a SecurityPolicy with extAuth }]
  - name: beside its replacement
    state:
      [
        {
          apiVersion: gateway.envoyproxy.io/v1alpha1,
          kind: SecurityPolicy,
          metadata: { name: gate, namespace: shop },
          spec: { targetRefs: [{ kind: HTTPRoute, name: admin }], oidc: {} },
        },
      ]
    expect: []
