apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Pod,
    metadata: { name: agent, namespace: shop },
    spec: { containers: [{ name: main, image: agent }] },
  }
stateFiles: [../../pods/nodes.state.yaml]
cases:
  - name: a cordon stops all but a DaemonSet
    setState: { Node/left: { spec.unschedulable: true } }
    expression: "['Deployment', 'DaemonSet'].map(kind, canRunOn({'kind': kind, 'placement': {}}, all[1]))"
    value: [false, true]
  - name: places by a label that all have
    expression: placesBy('role', all)
    value: 3
  - name: no count if a node lacks it
    expression: placesBy('disk', all)
    value: null
  - name: names past three are counted
    expression: someNames(all + all)
    value: control, left, right and 3 more
