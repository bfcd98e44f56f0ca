apiVersion: portcullis/v1
kind: Test
stateFiles: [../../ingress/cluster.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs }
  spec:
    ingressClassName: nginx
    rules:
      - host: wiki.docs.io
        http:
          paths: [{ path: '/', pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } }]
cases:
  - name: the field comes before the annotation
    set: { metadata.annotations: { kubernetes.io/ingress.class: kong } }
    expression: >-
      [ownClass(object), ownController(object)]
    value: [nginx, k8s.io/ingress-nginx]
  - name: a class is the default by its annotation
    setState: { IngressClass/nginx: { metadata.annotations: { ingressclass.kubernetes.io/is-default-class: 'true' } } }
    expression: defaultName
    value: nginx
  - name: the only class is not thereby the default
    expression: defaultName
    value: ''
  - name: a name with nginx in it is never foreign
    expression: >-
      ['traefik', 'azure-nginx', 'public'].map(name, isForeign(name))
    value: [true, false, false]
