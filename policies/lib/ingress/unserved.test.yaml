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
  - name: a class that is served has no reason
    expression: reason(classes.route(object))
    value: ''
  - name: a misspelt class
    set: { spec.ingressClassName: ngnix }
    expression: >-
      [reason(classes.route(object)), workingClasses(classes.route(object))]
    value: ['there is no IngressClass of that name; the cluster has nginx', [nginx]]
  - name: a namespace that is not watched
    setState: { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': --watch-namespace=shop } }
    expression: reason(classes.route(object))
    value: controller edge/controller (1.15.1) takes that class but does not watch namespace docs
  - name: controllers that cannot be listed may serve it
    set: { spec.ingressClassName: other }
    unknown: [Deployment]
    expression: reason(classes.route(object))
    value: unknown
