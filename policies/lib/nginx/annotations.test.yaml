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
  - name: the controller's prefix decides what is read
    set: { metadata.annotations: { edge.io/canary: 'true', nginx.ingress.kubernetes.io/use-regex: 'true' } }
    setState: { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': --annotations-prefix=edge.io } }
    expression: names(object)
    value: [canary]
  - name: a slip and an old name stand for what was meant
    set:
      {
        metadata.annotations:
          { nginx.ingress.kubernetes.io/use-regexp: 'true', nginx.ingress.kubernetes.io/secure-backends: 'true' },
      }
    expression: intendedNames(object).sort()
    value: [backend-protocol, use-regex]
  - name: a controller that validates holds every value to its type
    set:
      {
        metadata.annotations:
          { nginx.ingress.kubernetes.io/auth-realm: 'Hi!', nginx.ingress.kubernetes.io/proxy-read-timeout: '60s' },
      }
    expression: invalidNames(object).sort()
    value: [auth-realm, proxy-read-timeout]
  - name: an older one fails only on what it cannot parse
    set:
      {
        metadata.annotations:
          { nginx.ingress.kubernetes.io/auth-realm: 'Hi!', nginx.ingress.kubernetes.io/proxy-read-timeout: '60s' },
      }
    setState:
      {
        Deployment/controller:
          { 'spec.template.spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.8.1' },
      }
    expression: invalidNames(object)
    value: [proxy-read-timeout]
  - name: a switch falls back to the ConfigMap
    setState: { ConfigMap/settings: { data: { ssl-redirect: 'false' } } }
    expression: switchOf(object, 'ssl-redirect')
    value: 'false'
