apiVersion: portcullis/v1
kind: Library
metadata:
  name: host-ports
spec:
  summary: Which host ports a workload takes, and on how many of its nodes they are taken already.
  imports: [controllers, nodes, pods]
  exports: [claims, contests, holders, holdersOf]

  functions:
    # For each claim of a workload {kind, placement}: the port, the holders in its way, and how many nodes are taken.
    contests:
      args: [workload, claims]
      let:
        claimant: "{'kind': workload.kind, 'placement': workload.placement, 'claims': claims}"
      return: portContests(claimant, claims.map(claim, holdersOf(claim.hostPort, claim.protocol)), nodes.all)

    # The other workloads that take a host port, on whichever nodes.
    holdersOf:
      args: [port, protocol]
      return: cluster.find('holders', string(port) + '/' + protocol)

    # The ports that each pod of a workload takes on its node. On the host network, a controller takes more than it
    # declares.
    claims:
      args: [object]
      let:
        declared: pods.ports(object)
        undeclared: >-
          controllers.containers(object).map(c, c.boundPorts).flatten()
            .filter(port, !declared.exists(p, p.port == port && p.protocol == 'TCP'))
        bound: "undeclared.map(port, {'name': '', 'port': port, 'protocol': 'TCP', 'hostPort': port, 'hostIP': ''})"
      return: 'declared.filter(p, p.hostPort != 0) + (pods.onHostNetwork(object) ? bound : [])'

  indexes:
    # The workloads that take a host port, by PORT/PROTOCOL.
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
