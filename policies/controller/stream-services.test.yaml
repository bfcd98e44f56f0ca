apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: tcp, namespace: edge }
stateFiles: [settings.state.yaml]
cases:
  - name: ports by number and by name
    set:
      data: { '22': shop/git:22, '2222': 'shop/git:ssh:PROXY:PROXY', '2223': 'shop/git:22::PROXY' }
    expect: []
  - name: a UDP port
    set:
      data: { '53': shop/dns:53 }
      metadata.name: udp
    expect: []
  - name: a ConfigMap that no controller reads
    set:
      data: { ssh: git }
      metadata.name: app
    expect: []
  - name: a name for a key
    set:
      data: { ssh: shop/git:22 }
    expect: [{ rule: invalid-port, message: skips }]
  - name: a port out of range
    set:
      data: { '70000': shop/git:22 }
    expect: [{ rule: invalid-port, message: nginx refuses }]
  - name: settings in the same ConfigMap
    set:
      data: { use-gzip: 'true', '22': shop/git:22 }
    setState:
      {
        Pod/main:
          {
            'spec.containers[0].args':
              [/nginx-ingress-controller, '--configmap=edge/tcp', '--tcp-services-configmap=edge/tcp'],
          },
      }
    expect: []
  - name: the controller's own ports
    set:
      data: { '443': shop/git:22, '442': shop/git:22 }
    expect: [reserved-port, reserved-port]
  - name: they are reserved for UDP too
    set:
      data: { '443': shop/dns:53 }
      metadata.name: udp
    expect: [reserved-port]
  - name: the webhook's port is not
    set:
      data: { '8443': shop/dns:53 }
      metadata.name: udp
    expect: []
  - name: a port that a flag has freed
    set:
      data: { '443': shop/git:22 }
    setState:
      {
        Pod/main:
          {
            'spec.containers[0].args':
              [/nginx-ingress-controller, '--tcp-services-configmap=edge/tcp', '--https-port=8443'],
          },
      }
    expect: []
  - name: no namespace, and no port
    set:
      data: { '22': git:22, '23': shop/git }
    expect: [malformed, malformed]
  - name: a space
    set:
      data: { '22': 'shop/git: 22' }
    expect: [{ rule: malformed, fix: 'shop/git:22' }]
  - name: a namespace that is not watched
    set:
      data: { '22': shop/git:22 }
    setState:
      {
        Pod/main:
          {
            'spec.containers[0].args':
              [/nginx-ingress-controller, '--tcp-services-configmap=edge/tcp', '--watch-namespace=edge'],
          },
      }
    expect: [unwatched-namespace]
  - name: a Service in another namespace
    set:
      data: { '22': edge/git:22 }
    expect: [{ rule: missing-service, outcome: warned, message: namespace shop }]
  - name: Services are not known
    set:
      data: { '22': shop/gone:22 }
    unknown: [Service]
    skipped: [missing-service, missing-port]
    expect: []
  - name: the targetPort
    set:
      data: { '22': 'shop/git:2222:PROXY' }
    expect: [{ rule: missing-port, fix: 'shop/git:22:PROXY' }]
  - name: the other protocol
    set:
      data: { '53': shop/dns:53 }
    expect: [{ rule: missing-port, message: 53/UDP, fix: protocol TCP }]
  - name: one ConfigMap for both protocols
    set:
      data: { '22': shop/git:22, '53': shop/dns:53 }
    setState:
      {
        Pod/main:
          {
            'spec.containers[0].args':
              [/nginx-ingress-controller, '--tcp-services-configmap=edge/tcp', '--udp-services-configmap=edge/tcp'],
          },
      }
    expect: []
