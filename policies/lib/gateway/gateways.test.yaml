apiVersion: portcullis/v1
kind: Test
stateFiles: [../../gateway/gateway.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: { name: wiki, namespace: docs }
  spec:
    parentRef: { name: public, namespace: infra }
    listeners:
      [
        {
          name: wiki,
          protocol: HTTPS,
          port: 443,
          hostname: wiki.docs.io,
          tls: { certificateRefs: [{ name: wiki-tls }] },
        },
      ]
cases:
  - name: a ListenerSet has the controller of its Gateway
    expression: controllerOf(object)
    value: example.com/edge
  - name: a passthrough listener ends no TLS
    expression: "certificateRefs({'tls': {'mode': 'Passthrough', 'certificateRefs': [{'name': 'a'}]}})"
    value: []
  - name: the first item of each key is kept
    expression: "eachOnce([1, 2, 3], ['a', 'b', 'a'])"
    value: [1, 2]
