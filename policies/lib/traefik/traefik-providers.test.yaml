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
cases:
  - name: the plain provider takes its own class, its own annotation, and no class
    expression: >-
      [['edge', ''], ['', 'traefik'], ['', ''], ['nginx', '']]
        .map(one, plainFor({'namespace': 'shop', 'className': one[0], 'classAnnotation': one[1]}).size())
    value: [1, 1, 1, 0]
  - name: the other takes the class of ingress-nginx
    setState:
      Deployment/traefik: { 'spec.template.spec.containers[0].args': [--providers.kubernetesIngressNGINX] }
    expression: >-
      [['nginx', ''], ['', 'nginx'], ['', ''], ['edge', '']]
        .map(one, compatibleFor({'namespace': 'shop', 'className': one[0], 'classAnnotation': one[1]}).size())
    value: [1, 1, 0, 0]
  - name: it reads a list of addresses from 3.7
    expression: "['3.6', '3.7', ''].map(line, reads({'line': line}, 'allowlist-source-range'))"
    value: [false, true, true]
