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
    # MetalLB reads pools and advertisements only in its own namespace.
    homes: cluster.seen('platforms.addOns', 'metallb').map(addOn, addOn.namespace)
    pools: cluster.list('IPAddressPool').filter(pool, reads(pool.metadata.namespace))
    advertisements: cluster.list('L2Advertisement') + cluster.list('BGPAdvertisement')
    # MetalLB's version if it is too old to read metallb.io/, else ''. Its helper frr-k8s has versions of 0.0.x.
    versionWithoutNewPrefix: >-
      cluster.seen('platforms.addOns', 'metallb').exists(addOn, inVersions(addOn.version, '0.14.9..')) ? ''
      : cluster.seen('platforms.addOns', 'metallb')
          .filter(addOn, inVersions(addOn.version, '0.3..'))[?0].version.orValue('')

  functions:
    reads:
      args: [ns]
      return: size(homes) == 0 || ns in homes

    advertisementFor:
      args: [pool]
      return: >-
        '{apiVersion: metallb.io/v1beta1, kind: L2Advertisement, metadata: {name: ' + pool.name + ', namespace: '
        + pool.namespace + '}, spec: {ipAddressPools: [' + pool.name + ']}}'

    # An advertisement that names no pools is for all of them.
    isAdvertised:
      args: [pool]
      return: >-
        advertisements.exists(ad, ad.metadata.namespace == pool.metadata.namespace
          && (size(ad.?spec.?ipAddressPools.orValue([]) + ad.?spec.?ipAddressPoolSelectors.orValue([])) == 0
            || pool.metadata.name in ad.spec.?ipAddressPools.orValue([])
            || ad.spec.?ipAddressPoolSelectors.orValue([])
                .exists(s, matchesSelector(s, pool.metadata.?labels.orValue({})))))

    # Every release reads the older prefix.
    annotation:
      args: [object, name]
      return: >-
        (versionWithoutNewPrefix == '' ? meta.annotations(object)[?('metallb.io/' + name)] : optional.none())
          .or(meta.annotations(object)[?('metallb.universe.tf/' + name)]).orValue('')
