apiVersion: portcullis/v1
kind: Library
metadata:
  name: load-balancers
spec:
  summary: What gives a LoadBalancer Service its address.
  imports: [caps, host-ports, meta, platforms, services]
  exports: [addressedServices, hasAddress, hasOtherProvider, isWanted, serviceLbHolders]

  kinds:
    CiliumLoadBalancerIPPool: { group: cilium.io, version: v2alpha1, plural: ciliumloadbalancerippools, scope: Cluster }

  let:
    hasOtherProvider: >-
      platforms.onCloud || size(cluster.find('platforms.balancingNodes')) > 0
      || size(cluster.find('platforms.addOns', 'load-balancer')) > 0
      || size(cluster.list('CiliumLoadBalancerIPPool')) > 0

  functions:
    # With a class, the Service has chosen its provider.
    isWanted:
      args: [object]
      return: services.typeOf(object) == 'LoadBalancer' && !has(object.spec.loadBalancerClass)

    hasAddress:
      args: [object]
      return: size(object.?status.?loadBalancer.?ingress.orValue([])) > 0

    # k3s makes a DaemonSet svclb-SERVICE-UID for each Service. Node pools, which let two share a port, are not judged.
    serviceLbHolders:
      args: [object, port]
      return: >-
        'svccontroller.k3s.cattle.io/lbpool' in object.metadata.?labels.orValue({}) ? []
        : caps.firstFew(cluster.find('hostPorts.holders', string(port.port) + '/' + port.?protocol.orValue('TCP')))
            .filter(holder, holder.kind == 'DaemonSet' && holder.name.startsWith('svclb-')
              && !(holder.name + '-').startsWith('svclb-' + meta.name(object) + '-'))

  indexes:
    addressedServices:
      kinds: [Service]
      when: isWanted(object) && hasAddress(object)
      value: object.metadata.name
