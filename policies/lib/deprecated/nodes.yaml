apiVersion: portcullis/v1
kind: Library
metadata:
  name: nodes
spec:
  deprecated: true
  summary: The cluster's nodes, and what provides more of them or load balancers in front of them.
  imports: [nodes, platforms]
  let:
    localProviders: platforms.localProviders
    addOnImages: platforms.addOnImages
    clusterNodes: nodes.all
    nodesAreCountable: size(clusterNodes) <= 500
    onCloud: platforms.onCloud
    hasAutoscaler: platforms.hasAutoscaler
  functions:
    canRunOn: { args: [workload, node], return: 'nodes.canRunOn(workload, node)' }
    someNodeNames: { args: [someNodes], return: nodes.someNames(someNodes) }
  indexes:
    # The value is a Node cut down to what nodeObstacle reads, and its addresses.
    nodes:
      kinds: [Node]
      let:
        name: object.metadata.name
        labels: object.metadata.?labels.orValue({})
        provider: object.?spec.?providerID.orValue('').split('://')[0]
        kubelet: object.?status.?nodeInfo.?kubeletVersion.orValue('')
        autoscaled: >-
          labels.exists(key, key.startsWith('karpenter.'))
          || object.metadata.?annotations.orValue({}).exists(key, key.startsWith('cluster-autoscaler.'))
        cloud: >-
          provider != '' && !(provider in localProviders)
          || ['-eks-', '-gke.', '-aliyun', '+IKS', '-tke.'].exists(mark, kubelet.contains(mark))
          || labels.exists(key, ['eks.amazonaws.com/', 'cloud.google.com/', 'kubernetes.azure.com/',
            'doks.digitalocean.com/']
            .exists(prefix, key.startsWith(prefix)))
        # k3s and the desktop distributions serve LoadBalancer Services themselves.
        balancing: >-
          provider == 'k3s' || kubelet.contains('+k3s')
          || labels[?'node.kubernetes.io/instance-type'].orValue('') == 'k3s'
          || name in ['docker-desktop', 'desktop-control-plane', 'orbstack']
      keys: >-
        ['all'] + (cloud ? ['cloud'] : []) + (autoscaled ? ['autoscaled'] : []) + (balancing ? ['load-balancer'] : [])
      value:
        metadata: "{'name': name, 'labels': labels}"
        spec: "{?'taints': object.?spec.?taints, ?'unschedulable': object.?spec.?unschedulable}"
        provider: provider
        addresses: object.?status.?addresses.orValue([]).filter(a, a.type.endsWith('IP')).map(a, a.address)
        podRanges: object.?spec.?podCIDRs.orValue(object.?spec.?podCIDR.optMap(range, [range]).orValue([]))
    addOns: platforms.addOns
