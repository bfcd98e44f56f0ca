apiVersion: portcullis/v1
kind: Library
metadata:
  name: nodes
spec:
  summary: The cluster's nodes, and which of them a workload can use.
  imports: [meta]
  exports: [all, canRunOn, kubeletVersion, placesBy, provider, someNames]

  let:
    # Every Node, as {metadata, spec, provider, addresses, podRanges}, with only the name, labels, taints and cordon.
    all: cluster.find('all')

  functions:
    # What stands before :// in a Node's providerID, such as aws or k3s.
    provider:
      args: [object]
      return: object.?spec.providerID.orValue('').split('://')[0]

    # The version of a Node's kubelet, with its vendor's suffix; or ''.
    kubeletVersion:
      args: [object]
      return: object.?status.nodeInfo.kubeletVersion.orValue('')

    # Whether a workload {kind, placement} can run on a node. A cordon does not stop a DaemonSet.
    canRunOn:
      args: [workload, node]
      let:
        obstacle: nodeObstacle(workload.placement, node)
      return: obstacle == '' || obstacle == 'cordon' && workload.kind == 'DaemonSet'

    # How many values of a topology label some nodes have. There is no answer if one lacks the label, since that node is
    # in no domain and takes any number of pods.
    placesBy:
      args: [key, someNodes]
      return: >-
        someNodes.exists(node, !(key in node.metadata.labels)) ? optional.none()
        : optional.of(size(someNodes.map(node, node.metadata.labels[key]).distinct()))

    # The names of some nodes, for a message: a, b, c and 2 more.
    someNames:
      args: [someNodes]
      let:
        names: someNodes.slice(0, math.least(3, size(someNodes))).map(node, node.metadata.name).join(', ')
      return: "size(someNodes) <= 3 ? names : names + ' and ' + string(size(someNodes) - 3) + ' more'"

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
