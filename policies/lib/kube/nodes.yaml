apiVersion: portcullis/v1
kind: Library
metadata:
  name: nodes
spec:
  summary: The cluster's nodes, and which of them a workload can use.
  imports: [meta]
  exports: [all, areCountable, canRunOn, kubeletVersion, provider, someNames]

  let:
    all: cluster.find('all')
    # Rules that count nodes pass over them many times. Beyond this size that would exhaust a rule's budget, and a
    # shortage of nodes is not the likely fault.
    areCountable: size(all) <= 500

  functions:
    # What stands before :// in a Node's providerID, such as aws or k3s.
    provider:
      args: [object]
      return: object.?spec.providerID.orValue('').split('://')[0]

    kubeletVersion:
      args: [object]
      return: object.?status.nodeInfo.kubeletVersion.orValue('')

    # A cordon does not stop a DaemonSet.
    canRunOn:
      args: [workload, node]
      let:
        obstacle: nodeObstacle(workload.placement, node)
      return: obstacle == '' || obstacle == 'cordon' && workload.kind == 'DaemonSet'

    # Enough names for a message.
    someNames:
      args: [someNodes]
      return: >-
        size(someNodes) <= 3 ? someNodes.map(n, n.metadata.name).join(', ')
        : someNodes.slice(0, 3).map(n, n.metadata.name).join(', ') + ' and ' + string(size(someNodes) - 3) + ' more'

  indexes:
    # Every Node, cut down to what nodeObstacle reads, and its addresses.
    all:
      kinds: [Node]
      value:
        metadata: "{'name': meta.name(object), 'labels': meta.labels(object)}"
        spec: "{?'taints': object.?spec.?taints, ?'unschedulable': object.?spec.?unschedulable}"
        provider: provider(object)
        addresses: object.?status.?addresses.orValue([]).filter(a, a.type.endsWith('IP')).map(a, a.address)
        podRanges: object.?spec.?podCIDRs.orValue(object.?spec.?podCIDR.optMap(range, [range]).orValue([]))
