apiVersion: portcullis/v1
kind: Policy
metadata:
  name: metallb-advertisement
spec:
  summary: A MetalLB pool and its advertisement must find each other, in MetalLB's own namespace.
  description: A new pool's advertisement usually comes next in the same apply, so its absence is at first only a note.
  symptom: The Service has an EXTERNAL-IP, but from outside the cluster it times out or gives "No route to host"
  kinds: [IPAddressPool]
  imports: [metallb]
  let:
    isRead: metallb.reads(request.namespace)
    pools: metallb.pools.filter(pool, pool.metadata.namespace == request.namespace)
    poolNames: setOf(pools.map(pool, pool.metadata.name))
    unadvertised: isRead && !metallb.isAdvertised(object)
    # What advertisements name, but no pool is called.
    wantedNames: >-
      metallb.advertisements.filter(ad, ad.metadata.namespace == request.namespace)
        .map(ad, ad.?spec.?ipAddressPools.orValue([])).flatten().filter(name, !(name in poolNames))
    misspelling: nearest(request.name, wantedNames)
    overdue: oldObject != null || misspelling.hasValue()
    advertisement: "metallb.advertisementFor({'name': request.name, 'namespace': request.namespace})"
  rules:
    - name: wrong-namespace
      action: warn
      kinds: [IPAddressPool, L2Advertisement, BGPAdvertisement]
      let:
        home: metallb.homes[0]
      when: '!isRead'
      field: object.metadata.namespace
      message: MetalLB reads only its own namespace, ${home}, and this ${object.kind} is in ${request.namespace}.
      symptom: '"resource must be created in metallb-system namespace", or EXTERNAL-IP stays <pending>'
      fix: 'Write "namespace: ${home}".'

    - name: unknown-pool
      action: warn
      kinds: [L2Advertisement, BGPAdvertisement]
      for:
        name: object.?spec.?ipAddressPools.orValue([])
      let:
        # The pool may come later in the same apply, so it takes one that is left out to raise doubt.
        leftOut: >-
          pools.filter(pool, !(pool.metadata.name in object.spec.ipAddressPools) && !metallb.isAdvertised(pool))
            .map(pool, pool.metadata.name)
        otherPools: leftOut.join(', ')
        likeliestPool: nearest(name, leftOut).orValue(leftOut[0])
      when: '!(name in poolNames) && size(leftOut) > 0'
      field: name
      message: There is no IPAddressPool "${name}", while nothing advertises ${otherPools}.
      fix: Write ${likeliestPool} in its place.

    - name: pool-left-out
      action: warn
      let:
        hint: misspelling.optMap(name, ' One names "' + name + '", which is no pool.').orValue('')
      when: unadvertised && overdue
      field: object.spec.addresses
      message: No L2Advertisement or BGPAdvertisement covers ${request.name}, so its addresses cannot be reached.${hint}
      fix: 'Add ${request.name} to the ipAddressPools of one, or apply: ${advertisement}'

    - name: pool-not-advertised-yet
      action: note
      when: unadvertised && !overdue
      field: object.spec.addresses
      message: No L2Advertisement or BGPAdvertisement covers ${request.name} yet, so its addresses cannot be reached.
      fix: 'Apply: ${advertisement}'
