apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: metallb.io/v1beta1,
    kind: IPAddressPool,
    metadata: { name: lan, namespace: metallb },
    spec: { addresses: [192.0.2.0/24] },
  }
state:
  [{ apiVersion: metallb.io/v1beta1, kind: L2Advertisement, metadata: { name: all, namespace: metallb }, spec: {} }]
cases:
  - name: an advertisement without names covers every pool
    expression: isAdvertised(object)
    value: true
  - name: one with names covers only those
    setState: { L2Advertisement/all: { spec.ipAddressPools: [wan] } }
    expression: isAdvertised(object)
    value: false
  - name: none covers a pool of another namespace
    set: { metadata.namespace: shop }
    expression: isAdvertised(object)
    value: false
