apiVersion: portcullis/v1
kind: Policy
metadata:
  name: metallb-pool
spec:
  summary: MetalLB needs a pool to take a Service's address from, and an advertisement to make it reachable.
  description: Releases before 0.13 are configured by a ConfigMap, so their pools are not judged.
  kinds: [Service]
  imports: [load-balancers, meta, metallb, platforms, services]
  let:
    namedPool: metallb.annotation(object, 'address-pool')
    annotated: metallb.annotation(object, 'loadBalancerIPs')
    askedAddress: "annotated != '' ? annotated.split(',')[0].trim() : object.spec.?loadBalancerIP.orValue('')"
    address: object.?status.?loadBalancer.?ingress[?0].?ip.orValue(askedAddress)
    poolNames: metallb.pools.map(pool, pool.metadata.name)
    allowed: metallb.pools.filter(pool, namedPool in ['', pool.metadata.name])
    candidates: >-
      address == '' ? allowed.filter(pool, namedPool != '' || pool.?spec.?autoAssign.orValue(true))
      : allowed.filter(pool, pool.?spec.?addresses.orValue([]).exists(range, addressesContain(range, address)))
    installed: cluster.find('platforms.addOns', 'metallb').filter(addOn, inVersions(addOn.version, '0.13..'))
    written: meta.annotations(object)
    underNewPrefix: >-
      ['address-pool', 'loadBalancerIPs', 'allow-shared-ip']
        .filter(name, 'metallb.io/' + name in written && !('metallb.universe.tf/' + name in written))
    unread: underNewPrefix.filter(name, metallb.versionWithoutNewPrefix != '')
    # On a cloud, a Service that asks nothing of MetalLB may not be meant for it.
    forMetallb: >-
      namedPool != '' || size(unread) > 0 || object.spec.?loadBalancerClass.orValue('').contains('metallb')
      || loadBalancers.isWanted(object) && !platforms.onCloud
  when: services.typeOf(object) == 'LoadBalancer' && forMetallb
  rules:
    - name: prefix-too-new
      action: warn
      for:
        name: unread
      field: object.metadata.annotations['metallb.io/' + name]
      message: >-
        MetalLB reads annotations under metallb.io/ from 0.14.9, so ${metallb.versionWithoutNewPrefix} ignores this one.
      symptom: The Service gets another address than it asks for, or EXTERNAL-IP stays <pending>
      fix: Rename it to metallb.universe.tf/${name}, which every release reads, or upgrade MetalLB.

    - name: not-advertised
      action: warn
      mirroredBy:
        [
          metallb-advertisement/pool-left-out,
          metallb-advertisement/pool-not-advertised-yet,
          metallb-advertisement/unknown-pool,
        ]
      let:
        pool: candidates[0].metadata
        advertisement: metallb.advertisementFor(pool)
      when: size(candidates) > 0 && !candidates.exists(pool, metallb.isAdvertised(pool))
      field: object.spec.type
      message: >-
        The address comes from MetalLB's pool ${pool.name}, which no L2Advertisement or BGPAdvertisement covers, so the
        network will never learn of it.
      symptom: The Service has an EXTERNAL-IP, but from outside the cluster it times out or gives "No route to host"
      fix: 'Apply: ${advertisement}'

    - name: no-pool
      action: warn
      let:
        metallbVersion: installed[0].version
        metallbNamespace: installed[0].namespace
        explanation: >-
          cluster.list('IPAddressPool').first()
            .optMap(p, 'It does not read ' + p.metadata.name + ' in namespace ' + p.metadata.namespace)
            .orValue('Since 0.13 it no longer reads its ConfigMap')
      when: >-
        size(metallb.pools) == 0 && size(installed) > 0 && !loadBalancers.hasAddress(object)
        && !loadBalancers.hasOtherProvider
      field: object.spec.type
      message: MetalLB ${metallbVersion} has no IPAddressPool in ${metallbNamespace}. ${explanation}.
      symptom: EXTERNAL-IP stays <pending>, with "no available IPs"
      fix: >-
        Apply, with free addresses of your network: {apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata:
        {name: lan, namespace: ${metallbNamespace}}, spec: {addresses: [FIRST-LAST]}}, and an L2Advertisement beside it.

    - name: no-matching-pool
      action: warn
      let:
        unknownPool: namedPool != '' && !(namedPool in poolNames)
        noSuchPool: >-
          'MetalLB has no pool "' + namedPool + '".' + didYouMean(namedPool, poolNames)
        reason: >-
          unknownPool ? noSuchPool
          : address != '' ? 'The address ' + address + ' is in no pool of MetalLB that this Service may use.'
          : 'Every pool of MetalLB has autoAssign false, and this Service names none.'
        meant: nearest(namedPool, poolNames).orValue(poolNames[0])
        # Every release reads the older prefix.
        poolKey: >-
          'metallb.io/address-pool' in written && metallb.versionWithoutNewPrefix == '' ? 'metallb.io/address-pool'
          : 'metallb.universe.tf/address-pool'
        advice: >-
          address != '' && !unknownPool ? 'Ask for an address in a pool that it may use, or for none'
          : 'Set the annotation "' + poolKey + ': ' + meant + '"'
        shown: metallb.pools.slice(0, math.least(20, size(poolNames)))
        pools: shown.map(p, p.metadata.name + ' (' + p.?spec.?addresses.orValue([]).join(', ') + ')').join('; ')
        more: "size(poolNames) > size(shown) ? '; and ' + string(size(poolNames) - size(shown)) + ' more' : ''"
      when: >-
        size(metallb.pools) > 0 && size(candidates) == 0 && !loadBalancers.hasAddress(object)
        && (namedPool != '' || !loadBalancers.hasOtherProvider) && size(unread) == 0
      field: >-
        !unknownPool && has(object.spec.loadBalancerIP) ? object.spec.loadBalancerIP
        : namedPool != '' || address != '' ? object.metadata.annotations : object.spec.type
      message: ${reason}
      symptom: EXTERNAL-IP stays <pending>, with "unknown pool", "is not allowed in config" or "no available IPs"
      fix: >-
        ${advice}. The pools are: ${pools}${more}.
