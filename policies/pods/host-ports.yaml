apiVersion: portcullis/v1
kind: Policy
metadata:
  name: host-ports
spec:
  summary: A node has each port once, so pods that take host ports need nodes enough.
  description: >-
    Under hostNetwork every declared port is a host port, and an ingress-nginx controller also binds 8181, 10254 and
    10245 to 10247. Where an autoscaler is in sight, only a DaemonSet can run out of nodes.
  kinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController, Pod]
  imports: [controllers, flag-values, host-ports, nodes, platforms, pods, workloads]
  let:
    podReplicas: pods.replicas(object)
    workload: "{'kind': object.kind, 'placement': pods.placement(object)}"
    usable: usableNodes([workload], nodes.all)
    everywhere: object.kind == 'DaemonSet'
    claims: hostPorts.claims(object)
    contests: hostPorts.contests(workload, claims).filter(contest, contest.taken > 0)
    lost: contests.filter(contest, everywhere || size(usable) - contest.taken < podReplicas)
    room: size(usable) - contests.map(contest, contest.taken).sort().last().orValue(0)
    hostPort: claims[0].hostPort
    # Every pod of the cluster meets this test, so it is kept cheap.
    mayClaim: >-
      pods.onHostNetwork(object)
      || pods.containers(object).exists(c, has(c.ports) && c.ports.exists(p, has(p.hostPort)))
    mayLackRoom: object.kind != 'Pod' || size(contests) > 0
  when: >-
    !pods.hasNoReader(request) && mayClaim && size(claims) > 0 && pods.standsForItsPods(object)
    && !pods.isMirror(object) && podReplicas != 0 && mayLackRoom && size(usable) > 0
  rules:
    - name: port-taken
      action: warn
      let:
        holder: lost[0].holders[0]
        portField: "pods.onHostNetwork(object) ? 'containerPort' : 'hostPort'"
        claimant: >-
          podSpec.containers.findFirst(c, c.?ports.orValue([]).exists(p, dyn(p)[?portField].orValue(0) == lost[0].port))
            .orValue(podSpec.containers[0])
        rival: workloads.title(holder)
        ports: lost.map(contest, string(contest.port)).distinct().join(', ')
        portWord: "ports.contains(',') ? 'ports' : 'port'"
        # A controller's ports that no Service leads to can simply be moved.
        movable: >-
          size(controllers.containers(object)) > 0 && pods.onHostNetwork(object)
          ? lost.map(contest, contest.port).filter(port, port > 443) : []
        moves: >-
          movable.map(port, flagValues.controllerPortFlags
            .map(p, p.default == string(port), '--' + p.flag + '=' + string(port + 100))).flatten()
        onK3s: >-
          'k3s runs that DaemonSet for a LoadBalancer Service, so remove the Service or change its type. For the '
          + 'bundled Traefik, start k3s with --disable=traefik.'
        otherwise: >-
          'Use other ports, keep the two on different nodes with nodeSelector, or remove ' + rival
          + ' if this replaces it.'
        advice: >-
          holder.name.startsWith('svclb-') ? onK3s
          : size(moves) == size(lost) ? 'Add to args, and change probes to match: ' + moves.join(', ')
          : otherwise
        heldNodes: >-
          lost[0].taken < size(usable) ? string(lost[0].taken) + ' of the ' + string(size(usable)) + ' nodes'
          : 'every node'
      when: >-
        size(lost) > 0 && (everywhere || !platforms.hasAutoscaler || lost[0].holders.exists(h, h.kind == 'DaemonSet'))
      field: claimant.ports
      message: ${rival} already holds host ${portWord} ${ports} on ${heldNodes} that this pod can use.
      symptom: >-
        Pending, with "node(s) didn't have free ports for the requested pod ports"; or CrashLoopBackOff, with "port 80
        is already in use. Please check the flag --http-port" or "bind: address already in use"
      fix: ${advice}

    - name: too-many-replicas
      action: warn
      let:
        nodesTitle: >-
          size(usable) == 1 ? 'one node' : string(size(usable)) + ' nodes'
        nodeNames: nodes.someNames(usable)
        nodeCount: size(usable)
      when: '!everywhere && podReplicas > size(usable) && size(lost) == 0 && !platforms.hasAutoscaler'
      field: dyn(object).spec.replicas
      message: >-
        Each of the ${podReplicas} replicas takes host port ${hostPort}, but they can use only ${nodesTitle}
        (${nodeNames}).
      symptom: Pending, with "node(s) didn't have free ports for the requested pod ports"
      fix: Set replicas to ${nodeCount}, or use a DaemonSet.

    - name: rollout-has-no-room
      action: warn
      kinds: [Deployment]
      let:
        strategy: dyn(object).spec.?strategy.orValue({})
        unavailable: string(strategy.?rollingUpdate.?maxUnavailable.orValue('25%'))
        # A percentage is rounded down. With no surge either, Kubernetes lets one pod go.
        letsNoneStop: >-
          unavailable.endsWith('%') ? int(unavailable.replace('%', '')) * podReplicas < 100 : unavailable == '0'
        surges: "!(string(strategy.?rollingUpdate.?maxSurge.orValue('25%')) in ['0', '0%'])"
        keepsEveryPod: strategy.?type.orValue('RollingUpdate') == 'RollingUpdate' && letsNoneStop && surges
      when: podReplicas == room && keepsEveryPod && !platforms.hasAutoscaler
      field: dyn(object).spec.strategy
      message: >-
        The replicas take host port ${hostPort} on every node that they can use, and maxUnavailable ${unavailable} lets
        none stop first, so the next rollout will hang.
      symptom: >-
        A rollout that never ends, its new pod Pending with "node(s) didn't have free ports for the requested pod ports"
      fix: 'Set strategy to {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}, or use a DaemonSet.'
