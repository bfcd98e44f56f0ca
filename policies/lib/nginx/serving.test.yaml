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
  - name: a controller takes its class
    expression: controllersOf(object).map(c, c.name)
    value: [controller]
  - name: the field does not fall through to the annotation
    set: { spec.ingressClassName: other, metadata.annotations: { kubernetes.io/ingress.class: nginx } }
    expression: controllersOf(object).map(c, c.name)
    value: []
  - name: a flag makes it take an Ingress without a class
    set: { spec.ingressClassName: null }
    setState: { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': --watch-ingress-without-class } }
    expression: controllersOf(object).map(c, c.name)
    value: [controller]
  - name: it does not serve a namespace that it does not watch
    setState: { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': --watch-namespace=shop } }
    expression: controllersOf(object).map(c, c.name)
    value: []
