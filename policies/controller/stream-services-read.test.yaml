apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: tcp-services, namespace: edge }
stateFiles: [settings.state.yaml]
cases:
  - name: a controller reads it
    set:
      data: { '22': shop/git:22 }
      metadata.name: tcp
    expect: []
  - name: no flag
    set:
      data: { '22': shop/git:22 }
    setState: { Pod/main: { 'spec.containers[0].args': [/nginx-ingress-controller] } }
    expect: [{ rule: unread, outcome: warned, fix: --tcp-services-configmap=edge/tcp-services }]
  - name: no flag for UDP
    set:
      data: { '53': shop/dns:53 }
      metadata.name: udp-services
    setState: { Pod/main: { 'spec.containers[0].args': [/nginx-ingress-controller] } }
    expect: [{ rule: unread, fix: --udp-services-configmap }]
  - name: the flag names another
    set:
      data: { '22': shop/git:22 }
    expect: [{ rule: unread, fix: Move the entries to the ConfigMap edge/tcp. }]
  - name: the usual name in another namespace
    set:
      data: { '22': shop/git:22 }
      metadata.namespace: shop
    expect: [unread]
  - name: another name in another namespace
    set:
      data: { '22': shop/git:22 }
      metadata: { name: ports, namespace: shop }
    expect: []
  - name: no entries
    set:
      data: { '404': Not found }
    expect: []
  - name: no controller yet
    set:
      data: { '22': shop/git:22 }
    setState: { Pod/main: null }
    expect: []
  - name: a flag without its namespace is reported at the controller
    set:
      data: { '22': shop/git:22 }
    setState:
      { Pod/main: { 'spec.containers[0].args': [/nginx-ingress-controller, '--tcp-services-configmap=tcp-services'] } }
    expect: []
  - name: a shell hides the flags
    set:
      data: { '22': shop/git:22 }
    setState: { Pod/main: { 'spec.containers[0].args': [sh, -c, /nginx-ingress-controller $FLAGS] } }
    expect: []
  - name: a chart adds the flag next
    set:
      data: { '22': shop/git:22 }
      metadata.name: main-tcp
      metadata.labels: { app.kubernetes.io/instance: main }
    setState: { Pod/main: { 'spec.containers[0].args': [/nginx-ingress-controller] } }
    expect: []
  - name: a chart's ConfigMap that stayed unread
    set:
      data: { '22': shop/git:22 }
      metadata.name: main-tcp
      metadata.labels: { app.kubernetes.io/instance: main }
    setState: { Pod/main: { 'spec.containers[0].args': [/nginx-ingress-controller] } }
    origin: stored
    expect: [unread]
  - name: HAProxy may read it
    set:
      data: { '22': shop/git:22 }
    state:
      [
        {
          apiVersion: apps/v1,
          kind: DaemonSet,
          metadata: { name: other, namespace: edge },
          spec: { template: { spec: { containers: [{ name: main, image: 'haproxytech/kubernetes-ingress:3.0' }] } } },
        },
      ]
    expect: []
  - name: the controllers are not all known
    set:
      data: { '22': shop/git:22 }
    unknown: [Deployment]
    skipped: [unread]
    expect: []
