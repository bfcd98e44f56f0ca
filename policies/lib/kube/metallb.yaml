apiVersion: portcullis/v1
kind: Library
metadata:
  name: metallb
spec:
  summary: MetalLB's pools, advertisements and annotations.
  imports: [meta, platforms]
  exports: [advertisementFor, advertisements, annotation, homes, isAdvertised, pools, reads, versionWithoutNewPrefix]

  kinds:
    IPAddressPool: { group: metallb.io, version: v1beta1, plural: ipaddresspools, scope: Namespaced }
    L2Advertisement: { group: metallb.io, version: v1beta1, plural: l2advertisements, scope: Namespaced }
    BGPAdvertisement: { group: metallb.io, version: v1beta1, plural: bgpadvertisements, scope: Namespaced }

  let:
    installations: cluster.seen('platforms.addOns', 'metallb')
    # The namespaces in which MetalLB has been seen. It reads pools and advertisements only in its own.
    homes: installations.map(addOn, addOn.namespace)
    # The IPAddressPools that MetalLB reads.
    pools: cluster.list('IPAddressPool').filter(pool, reads(pool.metadata.namespace))
    # The L2Advertisements and BGPAdvertisements of every namespace.
    advertisements: cluster.list('L2Advertisement') + cluster.list('BGPAdvertisement')
    # MetalLB's version if it is too old to read metallb.io/, else ''. Its helper frr-k8s has versions of 0.0.x.
    versionWithoutNewPrefix: >-
      installations.exists(addOn, inVersions(addOn.version, '0.14.9..')) ? ''
      : installations.findFirst(addOn, inVersions(addOn.version, '0.3..')).?version.orValue('')

  functions:
    # Whether MetalLB reads the pools of a namespace. Where it has not been seen, any namespace may be its own.
    reads:
      args: [ns]
      return: size(homes) == 0 || ns in homes

    # An L2Advertisement, in YAML on one line, for a pool {name, namespace}.
    advertisementFor:
      args: [pool]
      return: >-
        '{apiVersion: metallb.io/v1beta1, kind: L2Advertisement, metadata: {name: ' + pool.name + ', namespace: '
        + pool.namespace + '}, spec: {ipAddressPools: [' + pool.name + ']}}'

    # Whether some advertisement covers an IPAddressPool.
    isAdvertised:
      args: [pool]
      return: advertisements.exists(ad, ad.metadata.namespace == pool.metadata.namespace && covers(ad, pool))

    # An advertisement that names no pools is for all of them.
    covers:
      args: [advertisement, pool]
      let:
        names: advertisement.?spec.ipAddressPools.orValue([])
        selectors: advertisement.?spec.ipAddressPoolSelectors.orValue([])
      return: >-
        size(names) + size(selectors) == 0 || pool.metadata.name in names
        || selectors.exists(selector, matchesSelector(selector, meta.labels(pool)))

    # The value of one of MetalLB's annotations, under a prefix that its release reads; or ''.
    annotation:
      args: [object, name]
      return: >-
        (versionWithoutNewPrefix == '' ? meta.annotations(object)[?('metallb.io/' + name)] : optional.none())
          .or(meta.annotations(object)[?('metallb.universe.tf/' + name)]).orValue('')
