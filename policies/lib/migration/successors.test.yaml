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
  - name: ingress-nginx is no successor
    expression: ofIngress(object)
    value: ''
  - name: a class is known by its controller
    setState: { IngressClass/nginx: { spec.controller: ingress.k8s.aws/alb } }
    expression: ofIngress(object)
    value: alb
  - name: another cloud's ALB is not that one
    setState: { IngressClass/nginx: { spec.controller: alb.networking.azure.io/alb-controller } }
    expression: ofIngress(object)
    value: ''
  - name: a proxy without a known replacement gets general advice
    expression: advice('contour', 'basic-auth', object)
    value: Protect it in Contour, in front of that, or in the application.
