apiVersion: portcullis/v1
kind: Test
stateFiles: [cluster.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs }
  spec:
    ingressClassName: nginx
    rules:
      - host: wiki.docs.io
        http:
          paths: [{ path: /, pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } }]
cases:
  - name: a High annotation at the default level
    set: { metadata.annotations: &high { nginx.ingress.kubernetes.io/auth-url: 'https://sso.docs.io/' } }
    expect: []
  - name: at level Medium
    set: { metadata.annotations: *high }
    setState: { ConfigMap/settings: { data: { annotations-risk-level: medium } } }
    expect: [{ rule: above-risk-level, fix: 'annotations-risk-level: High' }]
  - name: a snippet needs two settings, and gets one finding
    set: { metadata.annotations: &snippet { nginx.ingress.kubernetes.io/server-snippet: 'gzip on;' } }
    expect: [{ rule: snippets-off, fix: 'and annotations-risk-level: Critical' }]
  - name: one of them is not enough
    set: { metadata.annotations: *snippet }
    setState: { ConfigMap/settings: { data: { allow-snippet-annotations: 'true' } } }
    expect: [above-risk-level]
  - name: both are
    set: { metadata.annotations: *snippet }
    setState: { ConfigMap/settings: { data: { allow-snippet-annotations: 'true', annotations-risk-level: Critical } } }
    expect: []
  - name: snippets were on by default before 1.9
    set: { metadata.annotations: *snippet }
    setState:
      {
        Deployment/controller:
          { 'spec.template.spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.8.1' },
      }
    expect: []
  - name: nothing is assumed of a controller out of sight
    set: { metadata.annotations: *snippet }
    setState: { Deployment/controller: null }
    expect: []
  - name: a blocked word
    set: { metadata.annotations: *high }
    setState: { ConfigMap/settings: { data: { annotation-value-word-blocklist: 'lua_, sso' } } }
    expect: [{ rule: blocked-word, message: '"sso"' }]
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [cluster.state.yaml]
state:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: wiki
      namespace: docs
      annotations: { nginx.ingress.kubernetes.io/server-snippet: 'gzip on;' }
    spec: { ingressClassName: nginx }
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: controller, namespace: edge }
  spec:
    template:
      spec:
        containers:
          - name: controller
            image: registry.k8s.io/ingress-nginx/controller:v1.12.1
            args: [/nginx-ingress-controller, --configmap=edge/settings]
cases:
  - name: the setting that was enough for 1.11
    setState: { ConfigMap/settings: { data: { allow-snippet-annotations: 'true' } } }
    expect: []
    breaks: [{ rule: above-risk-level, object: Ingress/wiki }]
  - name: both settings
    setState: { ConfigMap/settings: { data: { allow-snippet-annotations: 'true', annotations-risk-level: Critical } } }
    expect: []
    breaks: []
  - name: a release that allows snippets
    set: { 'spec.template.spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.8.5' }
    expect: []
    breaks: []
  - name: the Ingress of another controller
    setState: { Ingress/wiki: { spec.ingressClassName: inner } }
    expect: []
    breaks: []
