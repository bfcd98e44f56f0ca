apiVersion: portcullis/v1
kind: Test
stateFiles: [../../migration/proxies.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: admin
    namespace: shop
    annotations:
      {
        nginx.ingress.kubernetes.io/auth-tls-secret: shop/ca,
        nginx.ingress.kubernetes.io/mirror-host: b.io,
        nginx.ingress.kubernetes.io/enable-cors: 'false',
      }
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
  - name: each annotation that is on has a topic
    expression: ofIngress(object).items.map(one, one.topic)
    value: [Client certificate, Other settings]
  - name: Traefik reads only some
    expression: ofIngress(object).unreadByTraefik
    value: [mirror-host]
