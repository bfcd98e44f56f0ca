apiVersion: portcullis/v1
kind: Library
metadata:
  name: host-ports
spec:
  summary: Which host ports a workload takes, and on how many of its nodes they are taken already.
  imports: [caps, controllers, nodes, pods, workloads]
  exports: [claims, contests, holders]

  functions:
    # The pods of a holder that cannot be anywhere but on the workload's nodes.
    podsInTheWay:
      args: [holder, workload]
      let:
        theirs: nodes.all.filter(node, nodes.canRunOn(holder, node))
        shared: size(theirs.filter(node, nodes.canRunOn(workload, node)))
        running: "holder.kind == 'DaemonSet' || holder.replicas > size(theirs) ? size(theirs) : holder.replicas"
      return: running - (size(theirs) - shared)

    clashesWith:
      args: [holder, claim]
      return: >-
        holder.claims.exists(held, held.hostPort == claim.hostPort && held.protocol == claim.protocol
          && (held.hostIP == claim.hostIP || '' in [held.hostIP, claim.hostIP]))

    # For each claim, who is in its way and on how many nodes.
    contests:
      args: [workload, claims]
      let:
        # A pod may take hundreds of ports, so holders are compared by title, and their claims only for a hostIP.
        holdersByClaim: >-
          claims.map(claim, caps.firstFew(cluster.find('holders', string(claim.hostPort) + '/' + claim.protocol))
              .filter(holder, claim.hostIP == '' || clashesWith(holder, claim)))
        titlesByClaim: holdersByClaim.map(holders, holders.map(holder, workloads.title(holder)))
        titles: titlesByClaim.flatten().distinct()
        # Each costs a pass over the nodes. More than a handful means a pod for each node, so a sample will do.
        rivals: >-
          (size(titles) > 5 ? titles.slice(0, 5) : titles)
            .map(title, holdersByClaim.flatten()[titlesByClaim.flatten().indexOf(title)])
            .map(holder, {'holder': holder, 'pods': podsInTheWay(holder, workload)}).filter(rival, rival.pods > 0)
        rivalsByClaim: titlesByClaim.map(held, rivals.filter(rival, workloads.title(rival.holder) in held))
      return: >-
        claims.transformList(position, claim, {
          'port': claim.hostPort,
          'holders': rivalsByClaim[position].map(rival, rival.holder),
          'taken': rivalsByClaim[position].map(rival, rival.pods).sum()
        })

    # The ports that each pod takes on its node. On the host network, a controller takes more than it declares.
    claims:
      args: [object]
      return: >-
        pods.ports(object).filter(p, p.hostPort != 0)
        + (!pods.onHostNetwork(object) ? []
          : controllers.containers(object).map(c, c.boundPorts).flatten()
              .filter(port, !pods.ports(object).exists(p, p.port == port && p.protocol == 'TCP'))
              .map(port, {'name': '', 'port': port, 'protocol': 'TCP', 'hostPort': port, 'hostIP': ''}))

  indexes:
    # Found by PORT/PROTOCOL.
    holders:
      kinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController, Pod]
      when: pods.standsForItsPods(object) && pods.replicas(object) != 0 && size(claims(object)) > 0
      keys: claims(object).map(p, string(p.hostPort) + '/' + p.protocol).distinct()
      value:
        kind: object.kind
        namespace: object.metadata.namespace
        name: object.metadata.?name.orValue('')
        replicas: pods.replicas(object)
        placement: pods.placement(object)
        claims: claims(object)
