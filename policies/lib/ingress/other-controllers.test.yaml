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
  - name: a running ingress-nginx keeps its Ingress
    expression: serve(object)
    value: false
  - name: the class of another controller is that one's
    setState: { IngressClass/nginx: { spec.controller: nginx.org/ingress-controller } }
    expression: serve(object)
    value: true
  - name: an annotation for Google Cloud shows who serves an Ingress without a class
    set: { spec.ingressClassName: null, metadata.annotations: { kubernetes.io/ingress.allow-http: 'false' } }
    expression: classlessServer(object)
    value: GKE's controller
  - name: a flag's values are split at commas
    expression: settingValues('--ingress-class=a,b --v=2', 'ingress-class')
    value: [a, b]
