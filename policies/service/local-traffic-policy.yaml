apiVersion: portcullis/v1
kind: Policy
metadata:
  name: local-traffic-policy
spec:
  summary: With externalTrafficPolicy Local, a NodePort answers only on nodes that run one of its pods.
  description: >-
    A LoadBalancer Service is not judged, since its balancer picks the right nodes; nor is a cluster on a cloud, where a
    balancer with health checks usually fronts node ports. Nodes whose taints the pods do not tolerate are not counted.
  symptom: Connections to the node port time out on some nodes, or after a pod has moved
  kinds: [Service]
  imports: [services, workloads]
  let:
    coverage: services.nodePortCoverage(services.selectedWorkloads(object))
  when: services.typeOf(object) == 'NodePort' && object.spec.?externalTrafficPolicy == optional.of('Local')
  rules:
    - name: nodes-without-pod
      action: warn
      replaces: [workload-service/nodes-without-pod]
      let:
        workloadName: workloads.title(services.selectedWorkloads(object)[0])
        coveredNodes: coverage.value()
      when: coverage.hasValue()
      field: object.spec.externalTrafficPolicy
      message: >-
        With externalTrafficPolicy Local, a node without a pod drops the traffic, and ${workloadName} runs on
        ${coveredNodes}.
      fix: >-
        Set externalTrafficPolicy to Cluster. To keep clients' addresses instead, run the pods as a DaemonSet on every
        node, or send traffic only to nodes that have one.
