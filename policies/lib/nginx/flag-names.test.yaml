apiVersion: portcullis/v1
kind: Test
cases:
  - name: a flag belongs to its releases
    expression: >-
      ['0.51.0', '1.0.0', ''].map(version, hasFlag('controller-class', version))
    value: [false, true, true]
  - name: a flag that an image may have before its source did
    expression: >-
      hasFlag('election-ttl', '1.10.1')
    value: true
  - name: a flag of no release
    expression: >-
      [hasFlag('nginx-plus', ''), typeOf('nginx-plus')]
    value: [false, '']
  - name: a renamed flag
    expression: >-
      presentFlagName('ssl-passtrough-proxy-port', '1.9.6')
    value: ssl-passthrough-proxy-port
  - name: an unknown release may still have the old name
    expression: >-
      presentFlagName('nginx-configmap', '')
    value: null
