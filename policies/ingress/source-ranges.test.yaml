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
  - name: an allow-list behind source NAT
    set: { metadata.annotations: &listed { nginx.ingress.kubernetes.io/allowlist-source-range: 198.51.100.0/24 } }
    expect: [{ rule: behind-source-nat, fix: patch service entrance }]
  - name: a list that lets everyone in, as on a solver
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/whitelist-source-range: '0.0.0.0/0,::/0' } }
    expect: []
  - name: the Local policy
    set: { metadata.annotations: *listed }
    setState: { Service/entrance: { spec.externalTrafficPolicy: Local } }
    expect: []
  - name: the PROXY protocol
    set: { metadata.annotations: *listed }
    setState: { ConfigMap/settings: { data: { use-proxy-protocol: 'true' } } }
    expect: []
  - name: the host network
    set: { metadata.annotations: *listed }
    setState: { Deployment/controller: { spec.template.spec.hostNetwork: true } }
    expect: []
  - name: the controller's Service hides clients from an allow-list
    object: &entrance
      apiVersion: v1
      kind: Service
      metadata: { name: entrance, namespace: edge }
      spec: { type: LoadBalancer, selector: { app: controller }, ports: [{ port: 443 }] }
    state:
      [
        {
          apiVersion: networking.k8s.io/v1,
          kind: Ingress,
          metadata: { name: wiki, annotations: *listed },
          spec: { ingressClassName: nginx },
        },
      ]
    expect: []
    breaks: [behind-source-nat]
  - name: no Ingress has one
    object: *entrance
    expect: []
    breaks: []
