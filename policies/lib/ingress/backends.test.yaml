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
  - name: a backend leads to the port of its Service
    expression: resolved(object).map(b, b.ports.map(p, p.name))
    value: [[web]]
  - name: ingress-nginx finds a port by its targetPort too
    set: { 'spec.rules[0].http.paths[0].backend.service.port.number': 3000 }
    expression: resolved(object)[0].ports.size()
    value: 1
  - name: a Service that is not in sight has no ports
    setState: { Service/wiki: null }
    expression: resolved(object).map(b, [b.services, b.ports])
    value: [[[], []]]
