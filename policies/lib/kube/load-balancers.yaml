apiVersion: portcullis/v1
kind: Library
metadata:
  name: load-balancers
spec:
  summary: What gives a LoadBalancer Service its address.
  imports: [host-ports, meta, platforms, services]
  exports: [addressedServices, hasAddress, hasOtherProvider, isWanted, serviceLbHolders]

  kinds:
    CiliumLoadBalancerIPPool:
      { group: cilium.io, versions: [v2, v2alpha1], plural: ciliumloadbalancerippools, scope: Cluster }

  let:
    # Whether something other than MetalLB hands out addresses: a cloud, a distribution or an add-on.
    hasOtherProvider: >-
      platforms.onCloud || size(cluster.find('platforms.balancingNodes')) > 0
      || size(cluster.find('platforms.addOns', 'load-balancer')) > 0
      || size(cluster.list('CiliumLoadBalancerIPPool')) > 0

  functions:
    # Whether a Service asks for the cluster's default load balancer. With a class, it has chosen its provider.
    isWanted:
      args: [object]
      return: services.typeOf(object) == 'LoadBalancer' && !has(object.spec.loadBalancerClass)

    # Whether a load balancer has given a Service an address.
    hasAddress:
      args: [object]
      return: size(object.?status.?loadBalancer.?ingress.orValue([])) > 0

    # The DaemonSets svclb-SERVICE-UID by which k3s holds a Service's port for other Services. Node pools, which let two
    # share a port, are not judged.
    serviceLbHolders:
      args: [object, port]
      let:
        holders: hostPorts.holdersOf(port.port, port.?protocol.orValue('TCP'))
        ofServices: holders.filter(holder, holder.kind == 'DaemonSet' && holder.name.startsWith('svclb-'))
      return: >-
        'svccontroller.k3s.cattle.io/lbpool' in meta.labels(object) ? []
        : ofServices.filter(holder, !(holder.name + '-').startsWith('svclb-' + meta.name(object) + '-'))

  indexes:
    # The names of the Services to which the default load balancer has given an address.
    addressedServices:
      kinds: [Service]
      when: isWanted(object) && hasAddress(object)
      value: object.metadata.name
