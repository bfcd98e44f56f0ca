apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings, namespace: edge }
stateFiles: [settings.state.yaml]
cases:
  - name: known keys, in any case
    set:
      data: { use-gzip: 'true', HSTS: 'false', relative-redirects: 'true' }
    expect: []
  - name: no data
    expect: []
  - name: a ConfigMap that no controller reads
    set:
      data: { use-gzipp: 'true' }
      metadata.name: app
    expect: []
  - name: a slip, also where it switches something off
    set:
      data: { ssl-redirct: 'false' }
    expect: [{ rule: unknown, outcome: warned, message: 'Did you mean "ssl-redirect"' }]
  - name: nginx's own name
    set:
      data: { client_max_body_size: 8m }
    expect: [{ rule: unknown, fix: proxy-body-size }]
  - name: nginx's own name beside the right one
    set:
      data: { client-max-body-size: 8m, proxy-body-size: 9m }
    expect: []
  - name: an annotation's name
    set:
      data: { enable-cors: 'true' }
    expect: [{ rule: unknown, message: an annotation, fix: nginx.ingress.kubernetes.io/enable-cors }]
  - name: the allow-list has only its older name here
    set:
      data: { allowlist-source-range: 10.0.0.0/8 }
    expect: [{ rule: unknown, fix: whitelist-source-range }]
  - name: a key like no other
    set:
      data: { colour: blue }
    expect: [{ rule: unknown, fix: Remove the key }]
  - name: a vendor may have added it
    set:
      data: { colour: blue }
    setState: { Pod/main: { 'spec.containers[0].image': 'rancher/nginx-ingress-controller:v1.12.1-hardened1' } }
    expect: []
  - name: a slip on a vendor's build
    set:
      data: { use-gzipp: 'true' }
    setState: { Pod/main: { 'spec.containers[0].image': 'rancher/nginx-ingress-controller:v1.12.1-hardened1' } }
    expect: [unknown]
  - name: a file, and keys that ask for nothing
    set:
      data: { nginx.tmpl: text, enable-vts-status: 'false', use-geoip: 'false' }
    expect: []
  - name: a removed key
    set:
      data: { enable-opentracing: 'true' }
    expect: [{ rule: removed, fix: enable-opentelemetry }]
  - name: a removed key beside its successor
    set:
      data: { enable-opentracing: 'true', enable-opentelemetry: 'true' }
    expect: []
  - name: the last release with a key
    set:
      data: { plugins: hello }
    setState: { Pod/main: { 'spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.11.8' } }
    expect: []
  - name: another controller still reads it
    set:
      data: { plugins: hello }
    state:
      [
        {
          apiVersion: v1,
          kind: Pod,
          metadata: { name: second, namespace: edge },
          spec:
            {
              containers:
                [
                  {
                    name: controller,
                    image: 'registry.k8s.io/ingress-nginx/controller:v1.11.8',
                    args: [/nginx-ingress-controller, '--configmap=edge/settings'],
                  },
                ],
            },
        },
      ]
    expect: []
  - name: a key of a later release
    set:
      data: { relative-redirects: 'true' }
    setState: { Pod/main: { 'spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.12.1' } }
    expect: [{ rule: too-new, message: 1.13.0 }]
  - name: keys that prepare an upgrade
    set:
      data: { annotations-risk-level: Critical, relative-redirects: 'false' }
    setState: { Pod/main: { 'spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.8.4' } }
    expect: []
  - name: a key that was carried back to 0.49
    set:
      data: { allow-snippet-annotations: 'false' }
    setState: { Pod/main: { 'spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v0.49.3' } }
    expect: []
  - name: and that 1.0.0 lacks
    set:
      data: { allow-snippet-annotations: 'false' }
    setState: { Pod/main: { 'spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.0.0' } }
    expect: [too-new]
  - name: a release that the table does not describe
    set:
      data: { use-gzipp: 'true' }
    setState:
      {
        Pod/main:
          { 'spec.containers[0].image': 'quay.io/kubernetes-ingress-controller/nginx-ingress-controller:0.30.0' },
      }
    expect: []
  - name: the controller reads another cluster
    set:
      data: { use-gzipp: 'true' }
    setState:
      {
        Pod/main:
          {
            'spec.containers[0].args':
              [/nginx-ingress-controller, '--configmap=edge/settings', '--kubeconfig=/etc/other'],
          },
      }
    expect: []
