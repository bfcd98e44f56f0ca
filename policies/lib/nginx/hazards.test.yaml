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
  - name: a bad value beside auth-url breaks it
    set:
      {
        metadata.annotations:
          {
            nginx.ingress.kubernetes.io/auth-url: 'https://sso.docs.io',
            nginx.ingress.kubernetes.io/auth-always-set-cookie: 'yes',
          },
      }
    expression: authBreakingNames(object)
    value: [auth-always-set-cookie]
  - name: without validation it holds
    set:
      {
        metadata.annotations:
          {
            nginx.ingress.kubernetes.io/auth-url: 'https://sso.docs.io',
            nginx.ingress.kubernetes.io/auth-always-set-cookie: 'yes',
          },
      }
    setState:
      { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': --enable-annotation-validation=false } }
    expression: >-
      [authBreakingNames(object), invalidAuthNames(object)]
    value: [[], [auth-always-set-cookie]]
  - name: a size that nginx refuses
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/proxy-buffer-size: '1g' } }
    expression: reloadBreakingNames(object)
    value: [proxy-buffer-size]
  - name: an Ingress that has moved to another controller is spared
    set:
      { spec.ingressClassName: traefik, metadata.annotations: { nginx.ingress.kubernetes.io/proxy-buffer-size: '1g' } }
    expression: reloadBreakingNames(object)
    value: []
