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
  - name: other labels
    setState: { Service/web-svc: { spec.selector.app: www } }
    expect: [{ rule: not-selected, field: spec.template.metadata.labels }]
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
  - name: a Service that comes in the same files
    setState: { Service/web-svc: { spec.selector.app: www } }
    fromFiles: [Service/web-svc]
    expect: []
  - name: a scan
    setState: { Service/web-svc: { spec.selector.app: www } }
    origin: stored
    expect: []
  - name: an exported file, which has a status
    setState: { Service/web-svc: { spec.selector.app: www } }
    origin: file
    set: { status: { observedGeneration: 1 } }
    expect: [not-selected]
  - name: a renamed port
    set:
      spec.template.spec.containers[0].ports[0].name: web
    expect: [missing-port]
  - name: another number
    setState: { Service/web-svc: { spec.ports: [{ port: 80 }] } }
    expect: [missing-port]
  - name: a Local node port with one pod
    setState: { Service/web-svc: { spec.type: NodePort, spec.externalTrafficPolicy: Local } }
    expect: [{ rule: nodes-without-pod, field: spec.replicas }]
  - name: and with a pod on each node
    setState: { Service/web-svc: { spec.type: NodePort, spec.externalTrafficPolicy: Local } }
    set:
      kind: DaemonSet
    expect: []
  - name: a Service of another name selects these pods, and wants another port
    set: { metadata.name: front, 'spec.template.spec.containers[0].ports[0].name': web }
    expect: [{ rule: missing-port, fix: targetPort to 8080 }]
  - name: a worker that it also selects
    set: { metadata.name: worker, 'spec.template.spec.containers[0].ports': null }
    expect: []
  - name: a new label leaves such a Service without pods
    set: { metadata.name: front, spec.template.metadata.labels.app: front }
    oldObject:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: front, namespace: shop }
      spec: { template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: web, image: web }] } } }
    expect: [not-selected]
