apiVersion: portcullis/v1
kind: Test
stateFiles: [proxies.state.yaml]
state: [{ apiVersion: traefik.io/v1alpha1, kind: Middleware, metadata: { name: gate, namespace: shop } }]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: admin
    namespace: shop
    annotations: { traefik.ingress.kubernetes.io/router.middlewares: 'shop-gate@kubernetescrd, sso@file' }
  spec: { ingressClassName: edge }
cases:
  - name: one exists, and one is of another provider
    expect: []
  - name: without its namespace
    set: &bare { metadata.annotations: { traefik.ingress.kubernetes.io/router.middlewares: gate@kubernetescrd } }
    expect: [{ rule: missing, message: no Middleware gate@kubernetescrd }]
  - name: on Traefik 2
    set: *bare
    setState: { Deployment/traefik: { 'spec.template.spec.containers[0].image': 'traefik:2.11.2' } }
    expect: []
