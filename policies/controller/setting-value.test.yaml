apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings, namespace: edge }
stateFiles: [settings.state.yaml]
cases:
  - name: good values
    set:
      data: { proxy-body-size: 1g, proxy-buffer-size: 16k, proxy-read-timeout: '600', ssl-protocols: TLSv1.2 TLSv1.3 }
    expect: []
  - name: a cookie path that adds attributes
    set:
      data: { proxy-cookie-path: '/ "/; Secure; SameSite=None"' }
    expect: []
  - name: a ConfigMap that no controller reads
    set:
      data: { proxy-buffer-size: 1g }
      metadata.name: app
    expect: []
  - name: a time with a unit
    set:
      data: { proxy-read-timeout: 5m }
    expect: [{ rule: ignored, outcome: warned, value: '300' }]
  - name: a switch in other words
    set:
      data: { use-gzip: 'on' }
    expect: [{ rule: ignored, value: 'true' }]
  - name: bad values that mean the default
    set:
      data: { server-tokens: 'off', proxy-read-timeout: 60s }
    expect: []
  - name: a switch whose default has changed
    set:
      data: { allow-snippet-annotations: 'no' }
    setState: { Pod/main: { 'spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.8.4' } }
    expect: [ignored]
  - name: a number as Helm writes it
    set:
      data: { keep-alive-requests: '1e+06' }
    expect: [{ rule: ignored, value: '1000000' }]
  - name: a body size as Kubernetes writes it
    set:
      data: { proxy-body-size: 50Mi }
    expect: [{ rule: ignored, value: 50m, message: '413' }]
  - name: authentication without a scheme
    set:
      data: { global-auth-url: auth.example.com/check }
    expect: [{ rule: ignored, message: everyone gets in }]
  - name: a buffer in gigabytes
    set:
      data: { proxy-buffer-size: 1g }
    expect: [{ rule: refused, outcome: warned, value: 1024m }]
  - name: a size that the controller passes and nginx refuses
    set:
      data: { proxy-max-temp-file-size: 2g }
    expect: [{ rule: refused, value: 2048m }]
  - name: true for on
    set:
      data: { proxy-buffering: 'true' }
    expect: [{ rule: refused, value: 'on' }]
  - name: protocols with commas
    set:
      data: { ssl-protocols: 'TLSv1.2,TLSv1.3' }
    expect: [{ rule: refused, value: TLSv1.2 TLSv1.3 }]
  - name: ranges with spaces
    set:
      data: { whitelist-source-range: 10.0.0.0/8 192.168.0.0/16 }
    expect: [{ rule: refused, value: '10.0.0.0/8,192.168.0.0/16' }]
  - name: a level that the template leaves out
    set:
      data: { gzip-level: '11' }
    expect: []
  - name: the same level in use
    set:
      data: { gzip-level: '11', use-gzip: 'true' }
    expect: [refused]
  - name: a key that the release does not read
    set:
      data: { proxy-busy-buffers-size: 1g }
    setState: { Pod/main: { 'spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.12.1' } }
    expect: []
  - name: two controllers draw one finding
    set:
      data: { proxy-buffer-size: 1g }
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
    expect: [refused]
  - name: an unknown release
    set:
      data: { proxy-buffer-size: 1g }
    setState: { Pod/main: { 'spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:latest' } }
    expect: []
