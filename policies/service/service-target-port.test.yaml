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
  - name: by number
    expect: []
  - name: by name
    set:
      spec.ports[0].targetPort: http
    expect: []
  - name: a misspelt name
    set:
      spec.ports[0].targetPort: htpp
    expect: [{ rule: unknown-name, field: 'spec.ports[0].targetPort', fix: to http }]
  - name: a number in quotes is a name
    set:
      spec.ports[0].targetPort: '8080'
    expect: [{ rule: unknown-name, fix: to 8080 }]
  - name: a sidecar's port
    setState:
      {
        Deployment/web:
          {
            spec.template.spec.initContainers:
              [{ name: proxy, restartPolicy: Always, ports: [{ name: proxy, containerPort: 4180 }] }],
          },
      }
    set:
      spec.ports[0].targetPort: proxy
    expect: []
  - name: a service mesh's port
    set:
      spec.ports[0].targetPort: http-envoy-prom
    expect: []
  - name: targetPort left out
    set:
      spec.ports[0].targetPort: null
    expect: [{ rule: undeclared-number, fix: Set targetPort to 8080 }]
  - name: a program may listen on one number under both protocols
    set:
      spec.ports[0].protocol: UDP
    expect: []
  - name: pods that declare no ports
    setState: { Deployment/web: { 'spec.template.spec.containers[0].ports': null } }
    expect: []
  - name: pods that declare only their metrics
    setState: { Deployment/web: { 'spec.template.spec.containers[0].ports': [{ name: metrics, containerPort: 9090 }] } }
    expect: []
  - name: a port that the pods are told to use
    setState: { Deployment/web: { 'spec.template.spec.containers[0].args': ['--listen=:3000'] } }
    set:
      spec.ports[0].targetPort: 3000
    expect: []
  - name: a further port beside the declared one
    set:
      spec.ports: [{ name: a, port: 80, targetPort: 8080 }, { name: b, port: 9000 }]
    expect: []
  - name: no pods to compare with
    setState: { Deployment/web: null }
    expect: []
  - name: a controller's ports are known
    state:
      [
        {
          apiVersion: apps/v1,
          kind: Deployment,
          metadata: { name: web, namespace: shop },
          spec:
            {
              template:
                {
                  metadata: { labels: { app: web } },
                  spec:
                    {
                      containers:
                        [
                          {
                            name: controller,
                            image: 'registry.k8s.io/ingress-nginx/controller:v1.12.1',
                            args: [/nginx-ingress-controller, --tcp-services-configmap=shop/tcp],
                          },
                        ],
                    },
                },
            },
        },
      ]
    expect: [undeclared-number]
  - name: and need no declaring
    state:
      [
        {
          apiVersion: apps/v1,
          kind: Deployment,
          metadata: { name: web, namespace: shop },
          spec:
            {
              template:
                {
                  metadata: { labels: { app: web } },
                  spec:
                    {
                      containers:
                        [
                          {
                            name: controller,
                            image: 'registry.k8s.io/ingress-nginx/controller:v1.12.1',
                            args: [/nginx-ingress-controller, --tcp-services-configmap=shop/tcp],
                          },
                        ],
                    },
                },
            },
        },
      ]
    set:
      spec.ports: [{ name: a, port: 443 }, { name: b, port: 10254 }, { name: tcp, port: 5432 }]
    expect: []
  - name: the name is there, under the other protocol
    set:
      spec.ports[0]: { port: 80, targetPort: http, protocol: UDP }
    expect: [{ rule: unknown-name, fix: or else protocol to TCP }]
  - name: an undeclared port beside one that arrives
    setState: &gossiping
      Deployment/web:
        spec.template.spec.containers[0].ports:
          [{ name: http, containerPort: 8080 }, { name: gossip, containerPort: 7946 }]
    set: { spec.ports: [{ name: http, port: 80, targetPort: http }, { name: grpc, port: 9095 }] }
    expect: []
  - name: unless a declared port has its name
    setState: *gossiping
    set: { spec.ports: [{ name: http, port: 80, targetPort: http }, { name: gossip, port: 7964 }] }
    expect: [{ rule: undeclared-number, fix: Set targetPort to 7946 }]
  - name: a second Service, for a port beside the one that the first leads to
    state:
      - apiVersion: v1
        kind: Service
        metadata: { name: main, namespace: shop }
        spec: { selector: { app: web }, ports: [{ port: 80, targetPort: http }] }
    set: { spec.ports: [{ name: http, port: 80, targetPort: 9095 }] }
    expect: []
  - name: metrics are often undeclared
    set: { spec.ports: [{ name: metrics, port: 9402 }] }
    expect: []
  - name: a headless Service lists the port of a feature that is off
    set:
      spec.clusterIP: None
      spec.ports: [{ name: http, port: 80, targetPort: http }, { name: tls, port: 443, targetPort: tls }]
    expect: []
  - name: but not a misspelt one
    setState: *gossiping
    set:
      spec.clusterIP: None
      spec.ports: [{ name: http, port: 80, targetPort: http }, { name: gossip, port: 7946, targetPort: gosip }]
    expect: [{ rule: unknown-name, fix: to gossip }]
  - name: nor one that is open to the outside
    set:
      spec.type: NodePort
      spec.ports: [{ name: http, port: 80, targetPort: http }, { name: tls, port: 443, targetPort: tls }]
    expect: [unknown-name]
  - name: nor one that the pods declare under another name
    setState: *gossiping
    set: { spec.ports: [{ name: http, port: 80, targetPort: http }, { name: peers, port: 7946, targetPort: peers }] }
    expect: [{ rule: unknown-name, fix: to 7946 }]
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
  - name: a renamed port
    set:
      spec.template.spec.containers[0].ports[0].name: web
    expect: []
    breaks: [unknown-name]
  - name: another number
    setState: { Service/web-svc: { spec.ports: [{ port: 80 }] } }
    expect: []
    breaks: [undeclared-number]
  - name: a Service of another name selects these pods, and wants another port
    set: { metadata.name: front, 'spec.template.spec.containers[0].ports[0].name': web }
    expect: []
    breaks: [{ rule: unknown-name, fix: targetPort to 8080 }]
