apiVersion: portcullis/v1
kind: Test
stateFiles: [../../ingress/cluster.state.yaml, ../../cert-manager/issuers.state.yaml]
state:
  - apiVersion: v1
    kind: Service
    metadata: { name: door, namespace: docs }
    spec: { type: NodePort, selector: { app: wiki, track: stable }, ports: [{ port: 80 }] }
cases:
  - name: a Service for some of a backend's pods
    expression: >-
      doorFor({'namespace': 'docs', 'className': 'nginx', 'classAnnotation': ''}, [{'name': 'wiki'}], 1).?name
    value: door
  - name: one that shares only a label
    setState: { Service/wiki: { spec.selector.track: canary } }
    expression: >-
      doorFor({'namespace': 'docs', 'className': 'nginx', 'classAnnotation': ''}, [{'name': 'wiki'}], 1).?name
    value: null
  - name: a controller with an address of its own
    setState: { Deployment/controller: { spec.template.spec.hostNetwork: true } }
    expression: >-
      mayBeBypassed('docs')
    value: false
  - name: unless the Service takes the nodes' port 80
    setState:
      Deployment/controller: { spec.template.spec.hostNetwork: true }
      Service/door: { 'spec.ports[0].nodePort': 80 }
    expression: >-
      mayBeBypassed('docs')
    value: true
  - name: a wildcard is not proved over HTTP
    expression: >-
      httpSolversFor({'name': 'acme', 'kind': 'ClusterIssuer', 'group': 'cert-manager.io'}, 'docs', ['*.docs.io'])
    value: []
