apiVersion: portcullis/v1
kind: Test
stateFiles: [../../migration/proxies.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: admin
    namespace: shop
  spec:
    ingressClassName: edge
    rules:
      [
        {
          host: shop.acme.io,
          http: { paths: [{ path: /admin, pathType: Prefix, backend: { service: { name: admin } } }] },
        },
      ]
state:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      { name: old, namespace: shop, annotations: { nginx.ingress.kubernetes.io/auth-url: 'https://auth.acme.io/' } }
    spec:
      ingressClassName: nginx
      rules:
        [
          {
            host: shop.acme.io,
            http: { paths: [{ path: /admin/users, pathType: Prefix, backend: { service: { name: admin } } }] },
          },
        ]
cases:
  - name: only a protected host or a wildcard needs a closer look
    expression: "['shop.acme.io', 'blog.acme.io', '*.acme.io'].map(host, isNear([host]))"
    value: [true, false, true]
  - name: a wider path for the same Service takes the protected one over
    expression: byIngress(object).map(one, [one.owner.id, one.path, one.isWider]).distinct()
    value: [[shop/old, /admin/users, true]]
