apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Pod,
    metadata: { name: agent, namespace: shop },
    spec: { containers: [{ name: main, image: agent }] },
  }
cases:
  - name: a bare Pod stands for itself
    expression: standsForItsPods(object)
    value: true
  - name: its ReplicaSet speaks for a Pod
    set: { metadata.ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: a, uid: a }] }
    expression: standsForItsPods(object)
    value: false
  - name: Windows by selector
    set: { spec.nodeSelector: { kubernetes.io/os: windows } }
    expression: onWindows(object)
    value: true
  - name: a default toleration is not its own
    set: { spec.tolerations: [{ key: gpu }, { key: node.kubernetes.io/not-ready, effect: NoExecute }] }
    expression: ownTolerations(object).map(t, t.key)
    value: [gpu]
