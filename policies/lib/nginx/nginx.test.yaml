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
  - name: the controller in sight is the one to judge by
    expression: >-
      [serves(object), isInSight(object), title(object)]
    value: [true, true, controller edge/controller (1.15.1)]
  - name: without a controller the IngressClass decides
    setState: { Deployment/controller: null }
    expression: >-
      [serves(object), isInSight(object), title(object)]
    value: [true, false, ingress-nginx]
  - name: without an IngressClass the annotations do
    set: { spec.ingressClassName: public, metadata.annotations: { nginx.ingress.kubernetes.io/use-regex: 'true' } }
    expression: serves(object)
    value: true
  - name: the class of another controller outweighs them
    set: { spec.ingressClassName: traefik, metadata.annotations: { nginx.ingress.kubernetes.io/use-regex: 'true' } }
    expression: serves(object)
    value: false
