apiVersion: portcullis/v1
kind: Test
cases:
  - name: only tagged releases are described
    expression: >-
      ['0.33.0', '0.34.0', '0.50.0', '1.6.0', '1.15.1', ''].map(v, isDescribed({'version': v}))
    value: [false, true, false, false, true, false]
  - name: a key of one earlier release
    expression: >-
      ['1.10.0', '1.10.1', '1.10.2', '1.11.0'].map(v, isReadBy({'version': v}, 'grpc-buffer-size-kb'))
    value: [false, true, false, true]
  - name: what a name stands for
    expression: >-
      ['use_gzip', 'worker-connections', 'hsts-maxage', 'proxy-ssl-protocols'].map(name, meant(name).orValue(''))
    value: [use-gzip, max-worker-connections, hsts-max-age, '']
  - name: a key about something else is no slip
    expression: >-
      ['use-http3', 'disable-ipv4', 'upstream-fail-timeout'].exists(name, meant(name).hasValue())
    value: false
  - name: successors
    expression: >-
      ['zipkin-collector-host', 'plugins'].map(name, successorOf(name).orValue(''))
    value: [otlp-collector-host, '']
