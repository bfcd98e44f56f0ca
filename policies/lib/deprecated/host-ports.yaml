apiVersion: portcullis/v1
kind: Library
metadata:
  name: host-ports
spec:
  deprecated: true
  summary: How many of a workload's nodes have a host port taken already.
  imports: [host-ports]
  functions:
    podsInTheWay: { args: [holder, workload], return: 'hostPorts.podsInTheWay(holder, workload)' }
    clashesWith: { args: [holder, claim], return: 'hostPorts.clashesWith(holder, claim)' }
    hostPortContests: { args: [workload, claims], return: 'hostPorts.contests(workload, claims)' }
