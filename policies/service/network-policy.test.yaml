apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: networking.k8s.io/v1,
    kind: NetworkPolicy,
    metadata: { name: deny, namespace: shop },
    spec: { podSelector: {} },
  }
stateFiles: [../pods/nodes.state.yaml, web.state.yaml, network-policy.state.yaml]
cases:
  - name: deny all
    expect: []
    breaks: [{ rule: backend-blocked, fix: 'kubernetes.io/metadata.name: edge' }]
  - name: no Ingress leads there
    setState: { Ingress/shop: null }
    expect: []
    breaks: []
  - name: other pods
    set:
      spec.podSelector: { matchLabels: { app: db } }
    expect: []
    breaks: []
  - name: egress only
    set:
      spec.policyTypes: [Egress]
    expect: []
    breaks: []
  - name: the controller's namespace
    set:
      spec.ingress: [{ from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: edge } } }] }]
    expect: []
    breaks: []
  - name: a label that the namespace lacks
    set:
      spec.ingress: [{ from: [{ namespaceSelector: { matchLabels: { name: edge } } }] }]
    expect: []
    breaks: [{ rule: backend-blocked, message: edge is not labelled name=edge }]
  - name: a pod selector alone means the policy's namespace
    set:
      spec.ingress: [{ from: [{ podSelector: { matchLabels: { app: controller } } }] }]
    expect: []
    breaks: [{ rule: backend-blocked, message: without a namespaceSelector }]
  - name: the Service's port instead of the pod's
    set:
      spec.ingress:
        [
          {
            from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: edge } } }],
            ports: [{ port: 80 }],
          },
        ]
    expect: []
    breaks: [{ rule: backend-blocked, message: It is let in on 80 }]
  - name: the port by name
    set:
      spec.ingress:
        [
          {
            from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: edge } } }],
            ports: [{ port: http }],
          },
        ]
    expect: []
    breaks: []
  - name: a range of ports
    set:
      spec.ingress:
        [
          {
            from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: edge } } }],
            ports: [{ port: 8000, endPort: 9000 }],
          },
        ]
    expect: []
    breaks: []
  - name: the pods' addresses
    set:
      spec.ingress: [{ from: [{ ipBlock: { cidr: 10.0.0.0/8 } }] }]
    expect: []
    breaks: []
  - name: the clients' addresses
    set:
      spec.ingress: [{ from: [{ ipBlock: { cidr: 203.0.113.0/24 } }] }]
    expect: []
    breaks: [backend-blocked]
  - name: another policy lets it in
    state:
      [
        {
          apiVersion: networking.k8s.io/v1,
          kind: NetworkPolicy,
          metadata: { name: allow, namespace: shop },
          spec: { podSelector: {}, ingress: [{}] },
        },
      ]
    expect: []
    breaks: []
  - name: no selector matches the host network
    setState: { Deployment/controller: { spec.template.spec.hostNetwork: true } }
    set:
      spec.ingress: [{ from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: edge } } }] }]
    expect: []
    breaks: [{ rule: backend-blocked, fix: ipBlock }]
  - name: but the nodes' addresses do
    setState: { Deployment/controller: { spec.template.spec.hostNetwork: true } }
    set:
      spec.ingress: [{ from: [{ ipBlock: { cidr: 192.0.2.0/24 } }] }]
    expect: []
    breaks: []
  - name: an Ingress for isolated pods
    object:
      {
        apiVersion: networking.k8s.io/v1,
        kind: Ingress,
        metadata: { name: shop, namespace: shop },
        spec: { ingressClassName: nginx, defaultBackend: { service: { name: web, port: { number: 80 } } } },
      }
    state:
      [
        {
          apiVersion: networking.k8s.io/v1,
          kind: NetworkPolicy,
          metadata: { name: deny, namespace: shop },
          spec: { podSelector: {} },
        },
      ]
    expect: [{ rule: backend-blocked, message: NetworkPolicy deny }]
  - name: an Ingress without policies
    object:
      {
        apiVersion: networking.k8s.io/v1,
        kind: Ingress,
        metadata: { name: shop, namespace: shop },
        spec: { ingressClassName: nginx, defaultBackend: { service: { name: web, port: { number: 80 } } } },
      }
    expect: []
  - name: no way out for the controller
    set:
      metadata.namespace: edge
      spec.policyTypes: [Egress]
    expect: [blocks-controller-egress]
  - name: a way out to every namespace
    set:
      metadata.namespace: edge
      spec.policyTypes: [Egress]
      spec.egress: [{ to: [{ namespaceSelector: {} }] }]
    expect: []
