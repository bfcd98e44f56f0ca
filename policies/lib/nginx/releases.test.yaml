apiVersion: portcullis/v1
kind: Test
cases:
  - name: only published numbers are releases
    expression: >-
      ['1.9.1', '1.9.2', '1.9', ''].map(version, isRelease(version))
    value: [true, false, false, false]
  - name: an unknown release is taken for the last
    expression: >-
      within({'version': ''}, '1.12.0..')
    value: true
  - name: a release that is too old for the cluster
    kubeVersion: '1.22'
    expression: >-
      incompatibility('0.49.3').value().kubernetes
    value: 1.22..
  - name: one that is not
    kubeVersion: '1.21'
    expression: >-
      incompatibility('0.49.3')
    value: null
  - name: ranges
    expression: >-
      ['1.2.0..1.4', '..1.21', '1.22..', '1.9.0'].all(range, isRange(range))
    value: true
  - name: what is no range
    expression: >-
      ['', '1.x', '1.5..1.2', '1..2..3', '1.2-1.4', 1.22].exists(range, isRange(range))
    value: false
