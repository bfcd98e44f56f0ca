apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: v1
  kind: Service
  metadata: { name: web, namespace: shop }
  spec:
    type: NodePort
    externalTrafficPolicy: Local
    selector: { app: web }
    ports: [{ port: 80, targetPort: 8080 }]
stateFiles: [../pods/nodes.state.yaml, web.state.yaml]
cases:
  - name: one pod, two workers
    expect: [{ rule: nodes-without-pod, field: spec.externalTrafficPolicy, message: 1 of the 2 }]
  - name: a pod for each
    setState: { Deployment/web: { spec.replicas: 2 } }
    expect: []
  - name: a DaemonSet on every worker
    setState: { Deployment/web: { kind: DaemonSet } }
    expect: []
  - name: a DaemonSet on some
    setState: { Deployment/web: { kind: DaemonSet, spec.template.spec.nodeSelector: { role: edge } } }
    expect: [nodes-without-pod]
  - name: a single worker
    setState: { Node/right: null }
    expect: []
  - name: the Cluster policy
    set:
      spec.externalTrafficPolicy: Cluster
    expect: []
  - name: a load balancer picks the nodes
    set:
      spec.type: LoadBalancer
    expect: []
  - name: on a cloud
    setState: { Node/left: { spec.providerID: 'aws:///eu-west-1a/i-1' } }
    expect: []
  - name: no pods yet
    setState: { Deployment/web: null }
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
  - name: a Local node port with one pod
    setState: { Service/web-svc: { spec.type: NodePort, spec.externalTrafficPolicy: Local } }
    expect: []
    breaks: [{ rule: nodes-without-pod }]
  - name: and with a pod on each node
    setState: { Service/web-svc: { spec.type: NodePort, spec.externalTrafficPolicy: Local } }
    set:
      kind: DaemonSet
    expect: []
    breaks: []
