apiVersion: portcullis/v1
kind: Test
stateFiles: [proxies.state.yaml]
state:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: admin
      namespace: shop
    spec:
      ingressClassName: nginx
      rules:
        - host: shop.acme.io
          http:
            { paths: [{ path: /admin, pathType: Prefix, backend: { service: { name: admin, port: { number: 80 } } } }] }
operation: DELETE
object:
  apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: { name: nginx }
  spec: { controller: k8s.io/ingress-nginx }
cases:
  - name: Traefik has only its plain provider
    expect: []
  - name: it stands in for ingress-nginx
    setState:
      { Deployment/traefik: &on { 'spec.template.spec.containers[0].args': [--providers.kubernetesIngressNGINX] } }
    expect: [{ rule: in-use, message: Ingress shop/admin }]
  - name: no Ingress has the class
    setState: { Deployment/traefik: *on, Ingress/admin: { spec.ingressClassName: edge } }
    expect: []
