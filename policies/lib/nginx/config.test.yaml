apiVersion: portcullis/v1
kind: Test
state:
  - apiVersion: v1
    kind: ConfigMap
    metadata: { name: settings, namespace: edge }
    data: { annotations-risk-level: ' Medium ', allow-snippet-annotations: 'true', worker-processes: '2' }
cases:
  - name: only the keys that policies read are kept
    expression: >-
      'worker-processes' in settings({'configMap': 'edge/settings'})
    value: false
  - name: a setting beats the default
    expression: >-
      riskLevelOf({'configMap': 'edge/settings', 'version': '1.12.1'})
    value: 1
  - name: the default level fell in 1.12
    expression: >-
      ['1.11.8', '1.12.0'].map(version, riskLevelOf({'configMap': '', 'version': version}))
    value: [3, 2]
  - name: snippets are off by default from 1.9
    expression: >-
      ['1.8.4', '1.9.0'].map(version, allowsSnippets({'configMap': '', 'version': version}))
    value: [true, false]
  - name: the ConfigMaps are not known
    unknown: [ConfigMap]
    expression: >-
      setting({'configMap': 'edge/settings'}, 'ssl-redirect')
    value: unknown
