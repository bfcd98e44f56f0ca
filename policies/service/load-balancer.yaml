apiVersion: portcullis/v1
kind: Policy
metadata:
  name: load-balancer
spec:
  summary: A LoadBalancer Service needs something that provides load balancers.
  description: >-
    Quiet on a cloud, on k3s and desktop clusters, with MetalLB, kube-vip, Cilium or a like add-on in sight, when any
    other Service has been given an address, and for a Service with a loadBalancerClass or externalIPs. On k3s,
    two such Services cannot share a port.
  symptom: EXTERNAL-IP stays <pending>, and helm install --wait times out
  kinds: [Service]
  imports: [load-balancers, metallb, nodes, platforms, workloads]
  let:
    provided: >-
      loadBalancers.hasOtherProvider || size(cluster.find('platforms.addOns', 'metallb')) > 0
      || size(cluster.find('loadBalancers.addressedServices')) > 0 || size(metallb.pools) > 0
    firstNode: nodes.all[0]
  when: >-
    loadBalancers.isWanted(object) && size(object.spec.?externalIPs.orValue([])) == 0
    && !loadBalancers.hasAddress(object)
  rules:
    - name: no-provider
      action: warn
      let:
        labels: firstNode.metadata.labels
        getProvider: >-
          firstNode.provider == 'kind' ? 'Run cloud-provider-kind on the host'
          : 'minikube.k8s.io/name' in labels ? 'Run minikube tunnel'
          : 'microk8s.io/cluster' in labels ? 'Run microk8s enable metallb'
          : 'Install MetalLB or kube-vip'
      when: size(nodes.all) > 0 && !provided
      field: object.spec.type
      message: >-
        The type is LoadBalancer, but the nodes belong to no cloud and no add-on that hands out addresses is running, so
        the Service will get none.
      fix: ${getProvider}, or set type to NodePort.

    - name: port-taken
      action: warn
      for:
        port: '[?object.spec.?ports.orValue([]).findFirst(p, size(loadBalancers.serviceLbHolders(object, p)) > 0)]'
      let:
        rival: workloads.title(loadBalancers.serviceLbHolders(object, port)[0])
      when: size(cluster.find('platforms.addOns', 'metallb')) == 0
      field: port.port
      message: >-
        k3s serves a LoadBalancer through host ports, and ${rival} already holds ${port.port} for another Service.
      symptom: EXTERNAL-IP stays <pending>, and the svclb pods are Pending with "node(s) didn't have free ports"
      fix: Use another port, or remove the other Service. For the bundled Traefik, start k3s with --disable=traefik.
