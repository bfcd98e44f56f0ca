apiVersion: portcullis/v1
kind: Test
stateFiles: [../ingress/cluster.state.yaml, issuers.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: wiki
    namespace: docs
    annotations: { cert-manager.io/cluster-issuer: acme }
  spec:
    ingressClassName: nginx
    tls: [{ hosts: [wiki.docs.io], secretName: wiki-tls }]
    rules:
      - host: wiki.docs.io
        http:
          paths: [{ path: /, pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } }]
cases:
  - name: a short catch-all and a rewrite do no harm
    set:
      {
        'spec.rules[0].http.paths[0].path': '/?(.*)',
        metadata.annotations: { cert-manager.io/cluster-issuer: acme, nginx.ingress.kubernetes.io/rewrite-target: /$1 },
      }
    expect: []
  - name: a webhook that refuses dots
    setState:
      {
        Deployment/controller:
          &strict {
            'spec.template.spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.13.1',
            'spec.template.spec.containers[0].args[1]': '--validating-webhook=:8443',
          },
      }
    expect: [exact-path-refused]
  - name: the same release without its webhook
    setState:
      {
        Deployment/controller:
          { 'spec.template.spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.13.1' },
      }
    expect: []
  - name: cert-manager is told not to use Exact
    setState:
      Deployment/controller: *strict
      Deployment/cert-manager:
        { 'spec.template.spec.containers[0].args[1]': '--feature-gates=ACMEHTTP01IngressPathTypeExact=false' }
    expect: []
  - name: DNS-01 needs no path
    setState: { Deployment/controller: *strict, ClusterIssuer/acme: { spec.acme.solvers: [{ dns01: {} }] } }
    expect: []
  - name: a risk level that refuses the solver's annotation
    setState: { ConfigMap/settings: { data: { annotations-risk-level: Low } } }
    expect: [risk-level-too-low]
  - name: a long catch-all
    set:
      spec.rules[0].http.paths[0].path: &long /(?!assets/|downloads/|fonts/|images/|scripts/|styles/|uploads/|videos/)(.*)
      metadata.annotations:
        &regex { cert-manager.io/cluster-issuer: acme, nginx.ingress.kubernetes.io/use-regex: 'true' }
    expect: [shadowed]
  - name: a long path that does not match
    set:
      {
        'spec.rules[0].http.paths[0].path': '/(assets|downloads|fonts|images|scripts|styles|uploads|videos|archives)/(.*)',
        metadata.annotations: *regex,
      }
    expect: []
  - name: a neighbour's long catch-all
    state:
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: { name: pages, annotations: { nginx.ingress.kubernetes.io/use-regex: 'true' } }
        spec:
          ingressClassName: nginx
          rules:
            [
              {
                host: wiki.docs.io,
                http:
                  {
                    paths:
                      [
                        {
                          path: *long,
                          pathType: ImplementationSpecific,
                          backend: { service: { name: pages, port: { number: 80 } } },
                        },
                      ],
                  },
              },
            ]
    expect: [shadowed-by-neighbour]
  - name: editing in place under a rewrite
    set:
      {
        metadata.annotations:
          {
            cert-manager.io/cluster-issuer: acme,
            acme.cert-manager.io/http01-edit-in-place: 'true',
            nginx.ingress.kubernetes.io/rewrite-target: /$1,
          },
      }
    expect: [{ rule: inherits-annotations, message: rewrite-target }]
  - name: editing in place under authentication, which spares the path
    set:
      {
        metadata.annotations:
          {
            cert-manager.io/cluster-issuer: acme,
            acme.cert-manager.io/http01-edit-in-place: 'true',
            nginx.ingress.kubernetes.io/auth-type: basic,
          },
      }
    expect: []
  - name: editing in place under a redirect
    set:
      metadata.annotations:
        cert-manager.io/cluster-issuer: acme
        acme.cert-manager.io/http01-edit-in-place: 'true'
        nginx.ingress.kubernetes.io/permanent-redirect: https://docs.example.org
    expect: [{ rule: inherits-annotations, message: permanent-redirect }]
  - name: or under a snippet that redirects
    set:
      metadata.annotations:
        cert-manager.io/cluster-issuer: acme
        acme.cert-manager.io/http01-edit-in-place: 'true'
        nginx.ingress.kubernetes.io/configuration-snippet: rewrite ^ https://docs.example.org$request_uri permanent;
    expect: [{ rule: inherits-annotations, message: configuration-snippet }]
  - name: a solver with an Ingress of its own does not inherit a redirect
    set:
      metadata.annotations:
        cert-manager.io/cluster-issuer: acme
        nginx.ingress.kubernetes.io/temporal-redirect: https://docs.example.org
    expect: []
  - name: a server-snippet redirects the whole host
    set:
      metadata.annotations:
        cert-manager.io/cluster-issuer: acme
        nginx.ingress.kubernetes.io/server-snippet: return 301 https://docs.example.org$request_uri;
    expect: [answered-by-snippet]
  - name: unless it has a condition
    set:
      metadata.annotations:
        cert-manager.io/cluster-issuer: acme
        nginx.ingress.kubernetes.io/server-snippet: 'if ($uri = /old) { return 301 /new; }'
    expect: []
  - name: or rewrites one path
    set:
      metadata.annotations:
        cert-manager.io/cluster-issuer: acme
        nginx.ingress.kubernetes.io/server-snippet: rewrite ^/old$ https://docs.example.org permanent;
    expect: []
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [../ingress/cluster.state.yaml, issuers.state.yaml]
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: cert-manager, namespace: pki }
  spec:
    template:
      spec:
        containers: [{ name: main, image: 'quay.io/jetstack/cert-manager-controller:v1.18.2' }]
state:
  - &controller
    apiVersion: apps/v1
    kind: Deployment
    metadata: { name: controller, namespace: edge }
    spec:
      template:
        spec:
          containers:
            - name: controller
              image: registry.k8s.io/ingress-nginx/controller:v1.12.1
              args: [/nginx-ingress-controller, '--validating-webhook=:8443', --configmap=edge/settings]
cases:
  - name: cert-manager 1.18 beside a strict controller
    expect: []
    breaks: [{ rule: exact-path-refused, object: ClusterIssuer/acme }]
  - name: with the feature gate off
    set: { 'spec.template.spec.containers[0].args': [--feature-gates=ACMEHTTP01IngressPathTypeExact=false] }
    expect: []
    breaks: []
  - name: no issuer uses HTTP-01
    setState: { ClusterIssuer/acme: { spec.acme.solvers: [{ dns01: {} }] } }
    expect: []
    breaks: []
  - name: a strict controller beside cert-manager 1.19
    object: *controller
    expect: []
    breaks: [{ rule: exact-path-refused, object: ClusterIssuer/acme }]
  - name: with strict validation off
    object: *controller
    setState: { ConfigMap/settings: { data: { strict-validate-path-type: 'false' } } }
    expect: []
    breaks: []
  - name: the solver's class is another controller's
    object: *controller
    setState: { ClusterIssuer/acme: { 'spec.acme.solvers[0].http01.ingress': { class: traefik } } }
    expect: []
    breaks: []
