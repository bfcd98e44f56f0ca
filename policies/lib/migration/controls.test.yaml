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
        nginx.ingress.kubernetes.io/auth-url: 'https://auth.acme.io/',
        nginx.ingress.kubernetes.io/limit-rps: '0',
        nginx.ingress.kubernetes.io/enable-modsecurity: 'false',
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
  - name: an annotation that is switched off asks for nothing
    expression: title(askedBy(object))
    value: an external sign-in (auth-url)
  - name: an optional client certificate protects nothing
    set:
      {
        metadata.annotations:
          {
            nginx.ingress.kubernetes.io/auth-tls-secret: shop/ca,
            nginx.ingress.kubernetes.io/auth-tls-verify-client: optional,
          },
      }
    expression: askedBy(object)
    value: []
  - name: one sign-in stands in for another, but not for a list of addresses
    expression: "['basic-auth', 'source-range'].map(one, isProvided(one, [{'controls': ['external-auth']}]))"
    value: [true, false]
