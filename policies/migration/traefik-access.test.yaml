apiVersion: portcullis/v1
kind: Test
stateFiles: [proxies.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: admin
    namespace: shop
    annotations: { nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8 }
  spec:
    ingressClassName: nginx
    rules:
      - host: shop.acme.io
        http:
          { paths: [{ path: /admin, pathType: Prefix, backend: { service: { name: admin, port: { number: 80 } } } }] }
cases:
  - name: the plain provider alone
    set: &denying { metadata.annotations: { nginx.ingress.kubernetes.io/denylist-source-range: 10.0.0.0/8 } }
    expect: []
  - name: a list of allowed addresses on 3.7
    setState:
      &on {
        Deployment/traefik: { 'spec.template.spec.containers[0].args': &args [--providers.kubernetesIngressNGINX] },
      }
    expect: []
  - name: on 3.6
    setState:
      {
        Deployment/traefik:
          { 'spec.template.spec.containers[0].args': *args, 'spec.template.spec.containers[0].image': 'traefik:v3.6' },
      }
    expect: [{ rule: not-read, fix: Upgrade it to 3.7 }]
  - name: a list of refused addresses
    set: *denying
    setState: *on
    expect: [{ rule: not-read, message: Traefik infra/traefik (3.7.1) }]
  - name: on a release that may read it
    set: *denying
    setState:
      {
        Deployment/traefik:
          {
            'spec.template.spec.containers[0].args': *args,
            'spec.template.spec.containers[0].image': 'traefik:v3.8.0',
          },
      }
    expect: []
  - name: on a Traefik that watches another namespace
    set: *denying
    setState:
      {
        Deployment/traefik:
          { 'spec.template.spec.containers[0].args': [--providers.kubernetesIngressNGINX.watchNamespace=blog] },
      }
    expect: []
  - name: a password without its Secret
    set:
      &password {
        metadata.annotations:
          { nginx.ingress.kubernetes.io/auth-type: basic, nginx.ingress.kubernetes.io/auth-secret: staff },
      }
    setState: *on
    expect: [missing-secret]
  - name: on a release that keeps it closed
    set: *password
    setState:
      {
        Deployment/traefik:
          {
            'spec.template.spec.containers[0].args': *args,
            'spec.template.spec.containers[0].image': 'traefik:v3.7.5',
          },
      }
    expect: []
  - name: a client certificate
    set: &certified { metadata.annotations: { nginx.ingress.kubernetes.io/auth-tls-secret: shop/ca } }
    setState: *on
    expect: []
  - name: for one name
    set:
      {
        metadata.annotations:
          {
            nginx.ingress.kubernetes.io/auth-tls-secret: shop/ca,
            nginx.ingress.kubernetes.io/auth-tls-match-cn: CN=billing,
          },
      }
    setState: *on
    expect: [any-client-name]
  - name: beside another Ingress of the host
    set: *certified
    setState: *on
    state:
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: web
          namespace: shop
        spec:
          ingressClassName: nginx
          rules:
            - host: shop.acme.io
              http:
                { paths: [{ path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }] }
    expect: [{ rule: shared-host, message: Ingress shop/web }]
