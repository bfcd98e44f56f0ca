apiVersion: portcullis/v1
kind: Library
metadata:
  name: load-balancers
spec:
  deprecated: true
  summary: What gives a LoadBalancer Service its address, and MetalLB's pools in particular.
  imports: [load-balancers, metallb]
  let:
    wantsLoadBalancer: loadBalancers.isWanted(object)
    hasAddress: loadBalancers.hasAddress(object)
    hasOtherLoadBalancer: loadBalancers.hasOtherProvider
    metallbNamespaces: metallb.homes
    metallbPools: metallb.pools
    metallbAdvertisements: metallb.advertisements
  functions:
    isReadByMetallb: { args: [ns], return: metallb.reads(ns) }
    advertisementFor: { args: [pool], return: metallb.advertisementFor(pool) }
    isAdvertised: { args: [pool], return: metallb.isAdvertised(pool) }
    serviceLbHolders: { args: [port], return: 'loadBalancers.serviceLbHolders(object, port)' }
    metallbAnnotation: { args: [name], return: 'metallb.annotation(object, name)' }
  indexes:
    addressedServices: loadBalancers.addressedServices
