apiVersion: portcullis/v1
kind: Test
cases:
  - name: a default depends on the release
    expression: >-
      ['1.11.8', '1.12.0'].map(version, flagSetting([], 'enable-annotation-validation', version))
    value: [false, true]
  - name: the last of two arguments counts
    expression: >-
      flagSetting(['a', 'b'].map(v, {'name': 'ingress-class', 'form': 'long', 'value': v}), 'ingress-class', '')
    value: b
  - name: the ports of an old release
    expression: >-
      portsBoundBy([], '0.20.0')
    value: [80, 443, 10254, 8181, 18080]
  - name: passthrough takes one more
    expression: >-
      442 in portsBoundBy([{'name': 'enable-ssl-passthrough', 'form': 'long', 'value': 'true'}], '1.9.6')
    value: true
