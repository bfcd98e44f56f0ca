apiVersion: portcullis/v1
kind: Test
stateFiles: [../../cert-manager/issuers.state.yaml]
cases:
  - name: its release and its flags
    expression: >-
      [version, installed.value().resourceNamespace, installed.value().sendsExactPaths]
    value: [1.19.1, pki, true]
  - name: a configuration file may switch Exact paths off
    setState: { Deployment/cert-manager: { 'spec.template.spec.containers[0].args[1]': --config=/c.yaml } }
    expression: >-
      installed.value().sendsExactPaths
    value: false
  - name: only a ClusterIssuer has its identity by default
    expression: >-
      cluster.seen('ambientCredentialKinds')
    value: [[ClusterIssuer]]
  - name: none in sight
    setState: { Deployment/cert-manager: null }
    expression: >-
      version
    value: ''
