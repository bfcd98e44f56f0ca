apiVersion: portcullis/v1
kind: Library
metadata:
  name: host-ports
spec:
  deprecated: true
  summary: How many of a workload's nodes have a host port taken already.
  imports: [host-ports]
  functions:
    podsInTheWay:
      args: [holder, workload]
      let:
        theirs: clusterNodes.filter(node, canRunOn(holder, node))
        shared: size(theirs.filter(node, canRunOn(workload, node)))
        running: "holder.kind == 'DaemonSet' || holder.replicas > size(theirs) ? size(theirs) : holder.replicas"
      return: running - (size(theirs) - shared)
    clashesWith:
      args: [holder, claim]
      return: >-
        holder.claims.exists(held, held.hostPort == claim.hostPort && held.protocol == claim.protocol
          && (held.hostIP == claim.hostIP || '' in [held.hostIP, claim.hostIP]))
    hostPortContests: { args: [workload, claims], return: 'hostPorts.contests(workload, claims)' }
