apiVersion: portcullis/v1
kind: Test
stateFiles: [../../controller/roles.state.yaml]
cases:
  - name: the roles suffice
    expression: >-
      missing({'namespace': 'edge', 'serviceAccount': 'ingress', 'version': '1.12.1', 'flagsKnown': true,
        'flags': flagValues.controllerFlagDefaults})
    value: []
  - name: an older release needs Endpoints
    expression: >-
      describe(missingIn({'namespace': 'edge', 'serviceAccount': 'ingress', 'version': '1.3.1', 'flagsKnown': true,
        'flags': flagValues.controllerFlagDefaults}, ''))
    value: list/watch endpoints cluster-wide
  - name: what is missing elsewhere does not count
    expression: >-
      missingIn({'namespace': 'edge', 'serviceAccount': 'ingress', 'version': '1.3.1', 'flagsKnown': true,
        'flags': flagValues.controllerFlagDefaults}, 'edge')
    value: []
  - name: a subject without a namespace is in the binding's
    expression: >-
      bindingsOf({'namespace': 'edge', 'serviceAccount': 'ingress'}).map(b, b.roleKind).sort()
    value: [ClusterRole, Role]
  - name: a rule to paste
    expression: >-
      rulesGranting([{'group': '', 'resource': 'pods', 'name': 'a', 'verbs': ['get', 'list']}])
    value: '{apiGroups: [""], resources: [pods], resourceNames: [a], verbs: [get, list]}'
