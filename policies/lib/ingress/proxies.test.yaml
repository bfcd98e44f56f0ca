apiVersion: portcullis/v1
kind: Test
stateFiles: [../../ingress/cluster.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs }
  spec: { ingressClassName: nginx, rules: [{ host: wiki.docs.io }] }
cases:
  - name: the controller of the class serves it
    expression: readingsOf(object).map(one, [one.proxy.dialect, one.proxy.workloads[0].kind])
    value: [[nginx, Deployment]]
  - name: an annotation that is unknown or ignored has no effect
    set:
      metadata.annotations:
        nginx.ingress.kubernetes.io/ssl-redirct: 'false'
        nginx.ingress.kubernetes.io/canary-weight: ten
        nginx.ingress.kubernetes.io/app-root: /home
    expression: readingsOf(object)[0].annotations
    value: { app-root: /home }
  - name: a bad address closes every path
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/allowlist-source-range: office } }
    expression: readingsOf(object)[0].breakage
    value: its allowlist-source-range is invalid
  - name: nothing serves a misspelt class
    set: { spec.ingressClassName: ngnix }
    expression: "readingsOf(object)[0].refusal.startsWith('no controller serves class ngnix')"
    value: true
  - name: any other controller goes by the specification
    setState: { IngressClass/nginx: { spec.controller: example.com/proxy } }
    expression: readingsOf(object).map(one, one.proxy.dialect)
    value: [specification]
