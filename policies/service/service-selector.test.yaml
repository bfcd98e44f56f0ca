apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: v1
  kind: Service
  metadata: { name: web, namespace: shop }
  spec:
    selector: { app: web }
    ports: [{ port: 80, targetPort: 8080 }]
stateFiles: [../pods/nodes.state.yaml, web.state.yaml]
cases:
  - name: a selector that matches
    expect: []
  - name: no selector
    set:
      spec.selector: null
    expect: []
  - name: scaled to zero
    setState: { Deployment/web: { spec.replicas: 0 } }
    expect: []
  - name: the wrong key
    set:
      spec.selector: { run: web }
    expect: [{ rule: wrong-labels, fix: '{"app": "web"}' }]
  - name: one label too many
    set:
      metadata.name: web-svc
      spec.selector.tier: front
    expect: [wrong-labels]
  - name: a typo, under another name
    set:
      metadata.name: storefront
      spec.selector: { app: wbe }
      spec.ports: [{ port: 80 }]
    expect: [wrong-labels]
  - name: pods with that port that no Service selects
    set:
      metadata.name: storefront
      spec.selector: { app: storefront }
    expect: [wrong-labels]
  - name: an update that loses the pods
    oldObject:
      {
        apiVersion: v1,
        kind: Service,
        metadata: { name: web, namespace: shop },
        spec: { selector: { app: web }, ports: [{ port: 80, targetPort: http }] },
      }
    set:
      spec.selector.version: v2
    expect: [wrong-labels]
  - name: before its workload
    setState: { Deployment/web: null }
    expect: [{ rule: no-pods-yet, outcome: noted }]
  - name: before its workload, beside a like one that is served
    state:
      [
        {
          apiVersion: v1,
          kind: Service,
          metadata: { name: web, namespace: shop },
          spec: { selector: { app: web }, ports: [{ port: 80, targetPort: http }] },
        },
      ]
    set:
      metadata.name: web2
      spec.selector.app: web2
    expect: [no-pods-yet]
  - name: an Ingress already leads here
    setState: { Deployment/web: null }
    state:
      [
        {
          apiVersion: networking.k8s.io/v1,
          kind: Ingress,
          metadata: { name: shop, namespace: shop },
          spec: { ingressClassName: nginx, defaultBackend: { service: { name: web, port: { number: 80 } } } },
        },
      ]
    expect: [routed-to-nothing]
  - name: the pods are in another namespace
    set:
      metadata.namespace: default
    expect: [{ rule: wrong-namespace, fix: namespace shop }]
  - name: a second installation
    state:
      [
        {
          apiVersion: v1,
          kind: Service,
          metadata: { name: web, namespace: shop },
          spec: { selector: { app: web }, ports: [{ port: 80, targetPort: http }] },
        },
      ]
    set:
      metadata.namespace: staging
    expect: [no-pods-yet]
  - name: an operator's pods
    setState: { Deployment/web: null }
    state:
      [
        {
          apiVersion: v1,
          kind: Pod,
          metadata:
            {
              name: db-1,
              namespace: shop,
              labels: { app: web },
              ownerReferences: [{ apiVersion: example.com/v1, kind: Database, name: db }],
            },
          spec: { containers: [{ name: db }] },
        },
      ]
    expect: []
  - name: an operator's Service
    set:
      spec.selector.app: later
      metadata.ownerReferences: [{ apiVersion: example.com/v1, kind: Database, name: db }]
    expect: []
  - name: a label that Kubernetes adds
    set:
      spec.selector: { app: web, statefulset.kubernetes.io/pod-name: web-0 }
    expect: []
  - name: a label that the leader gives itself
    set:
      spec.selector.role: master
    expect: []
---
apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web, namespace: shop }
  spec:
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers: [{ name: web, image: web, ports: [{ name: http, containerPort: 8080 }] }]
stateFiles: [../pods/nodes.state.yaml]
state:
  - apiVersion: v1
    kind: Service
    metadata: { name: web-svc, namespace: shop }
    spec: { selector: { app: web }, ports: [{ port: 80, targetPort: http }] }
cases:
  - name: they fit
    expect: []
    breaks: []
  - name: other labels
    setState: { Service/web-svc: { spec.selector.app: www } }
    expect: []
    breaks: [{ rule: wrong-labels, object: Service/web-svc, field: spec.selector }]
  - name: which another workload has
    setState: { Service/web-svc: { spec.selector.app: www } }
    state:
      [
        {
          apiVersion: apps/v1,
          kind: Deployment,
          metadata: { name: www, namespace: shop },
          spec: { template: { metadata: { labels: { app: www } }, spec: { containers: [{ name: www }] } } },
        },
      ]
    expect: []
    breaks: []
  - name: a new label leaves such a Service without pods
    set: { metadata.name: front, spec.template.metadata.labels.app: front }
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: front, namespace: shop }
      spec: { template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: web, image: web }] } } }
    expect: []
    breaks: [wrong-labels]
