apiVersion: portcullis/v1
kind: Policy
metadata:
  name: host-network-dns
spec:
  summary: A pod on the host network needs ClusterFirstWithHostNet to resolve cluster names.
  description: >-
    ClusterFirst is the default, and under hostNetwork it means the node's resolver. Default and None are choices and
    stay. So do Windows pods, which lack the other policy. So do pods that may have to start before cluster DNS, or that
    it may ask: mirror pods, those that the params name by namespace, priority class, image or a taint that they
    tolerate by name, and those that install a network plugin, declare port 53 or set KUBERNETES_SERVICE_HOST.
  symptom: >-
    "no such host" or "could not be resolved (3: Host not found)" for names under svc.cluster.local
  kinds: [Workload]
  params:
    nodeDnsNamespaces: [kube-system]
    nodeDnsPriorityClasses: [system-node-critical, system-cluster-critical]
    nodeDnsTaints:
      - node.cloudprovider.kubernetes.io/uninitialized
      - node.cluster.x-k8s.io/uninitialized
      - node.kubernetes.io/network-unavailable
      - node.kubernetes.io/not-ready
      - node.cilium.io/agent-not-ready
    # Parts of the names of network operators and DNS servers.
    nodeDnsImages: [cilium/, tigera/operator, kube-vip, coredns, pihole, adguardhome, technitium/, dnsmasq]
  imports: [controllers, pods]
  let:
    isSystemPod: >-
      request.namespace in params.nodeDnsNamespaces
      || podSpec.?priorityClassName.orValue('') in params.nodeDnsPriorityClasses || pods.isMirror(object)
    startsEarly: pods.ownTolerations(object).exists(toleration, toleration.?key.orValue('') in params.nodeDnsTaints)
    hasNamedImage: >-
      pods.containers(object).exists(c, params.nodeDnsImages.exists(part, c.?image.orValue('').contains(part)))
    installsNetwork: >-
      podSpec.?volumes.orValue([]).exists(volume, volume.?hostPath.path.orValue('').matches('/cni/(net[.]d|bin)/?$'))
    # It reaches the API server without Services, as it must before they work.
    bypassesServices: >-
      pods.containers(object).exists(c, c.?env.orValue([]).exists(e, e.name == 'KUBERNETES_SERVICE_HOST'))
    servesDns: pods.ports(object).exists(p, p.port == 53)
    # An ingress controller has the last two for other reasons.
    needsNodeResolver: >-
      isSystemPod || startsEarly || hasNamedImage || installsNetwork
      || (bypassesServices || servesDns) && size(controllers.containers(object)) == 0
  when: pods.onHostNetwork(object)
  rules:
    - name: cluster-first
      action: mutate
      when: >-
        podSpec.?dnsPolicy.orValue('ClusterFirst') == 'ClusterFirst' && !needsNodeResolver && !pods.onWindows(object)
      field: podSpec.dnsPolicy
      value: ClusterFirstWithHostNet
      message: With hostNetwork, dnsPolicy ClusterFirst silently falls back to the node's resolver.
      fix: Set dnsPolicy to ClusterFirstWithHostNet, or to Default if you want the node's resolver.
