apiVersion: portcullis/v1
kind: Library
metadata:
  name: platforms
spec:
  summary: The clouds, distributions and add-ons that change what a manifest does.
  imports: [meta, nodes, pods]
  exports: [addOns, azureNodes, balancingNodes, classlessNodes, hasAutoscaler, onCloud, onOpenShift]

  data:
    # Provider IDs that no cloud stands behind.
    # prettier-ignore
    localProviders: [kind, k3s, rke2, docker, metal3, baremetalhost, sidero, talos, tinkerbell, maas, vsphere, proxmox,
      kwok]
    # Parts of the kubelet's version that only a cloud's nodes have.
    cloudKubeletMarks: [-eks-, -gke., -aliyun, +IKS, -tke.]
    # Starts of labels that only a cloud's nodes have.
    cloudLabelPrefixes: [eks.amazonaws.com/, cloud.google.com/, kubernetes.azure.com/, doks.digitalocean.com/]
    # Add-ons, by a part of their image's repository.
    addOnImages:
      autoscaler: [cluster-autoscaler, karpenter, castai, spotinst]
      metallb: [metallb]
      # prettier-ignore
      load-balancer: [akrobateo, avi/ako, aws-load-balancer-controller, chisel-operator, cilium,
        citrix-k8s-ingress-controller, cloud-controller, cloud-provider, cloudprovider, inlets-operator, k8s-bigip-ctlr,
        keepalived, klipper-lb, kube-router, kube-vip, kubelb, lb-controller, loxilb, minikube-lb-patch,
        netris-operator, openelb, kubesphere/porter, purelb]

  checks:
    localProviders: "value.matches('^[^:/]+$') ? '' : 'Write what stands before :// in the providerID of a Node.'"
    cloudKubeletMarks: "value != '' ? '' : 'An empty mark is in the version of every kubelet.'"
    cloudLabelPrefixes: "value != '' ? '' : 'An empty prefix starts every label.'"
    addOnImages: >-
      !(key in ['autoscaler', 'metallb', 'load-balancer']) ? 'The keys are autoscaler, metallb and load-balancer.'
      : '' in value ? 'An empty part is in every image.' : ''

  let:
    # Whether a cloud runs any of the nodes.
    onCloud: size(cluster.find('cloudNodes')) > 0
    # Whether an autoscaler runs in the cluster, or has marked a node.
    hasAutoscaler: size(cluster.find('addOns', 'autoscaler')) > 0 || size(cluster.find('autoscaledNodes')) > 0

  functions:
    # Whether a workload is for OpenShift, where a security context constraint gives each Pod its UID.
    onOpenShift:
      args: [object]
      return: >-
        size(cluster.seen('openShiftNamespaces')) > 0
        || podMetaOf(object).?annotations[?'openshift.io/required-scc'].hasValue()

  indexes:
    # The names of the nodes that a cloud runs.
    cloudNodes:
      kinds: [Node]
      let:
        byProvider: nodes.provider(object) != '' && !(nodes.provider(object) in localProviders)
        byKubelet: cloudKubeletMarks.exists(mark, nodes.kubeletVersion(object).contains(mark))
        byLabel: meta.labels(object).exists(key, cloudLabelPrefixes.exists(prefix, key.startsWith(prefix)))
      when: byProvider || byKubelet || byLabel
      value: meta.name(object)

    # The names of the nodes that an autoscaler has marked.
    autoscaledNodes:
      kinds: [Node]
      when: >-
        meta.labels(object).exists(key, key.startsWith('karpenter.'))
        || meta.annotationKeys(object).exists(key, key.startsWith('cluster-autoscaler.'))
      value: meta.name(object)

    # The names of the nodes of k3s and the desktop distributions, which serve LoadBalancer Services themselves.
    balancingNodes:
      kinds: [Node]
      let:
        isK3s: >-
          nodes.provider(object) == 'k3s' || nodes.kubeletVersion(object).contains('+k3s')
          || meta.labels(object)[?'node.kubernetes.io/instance-type'].orValue('') == 'k3s'
      when: isK3s || meta.name(object) in ['docker-desktop', 'desktop-control-plane', 'orbstack']
      value: meta.name(object)

    # The add-ons that run, as {namespace, version}, by their key in addOnImages. Static Pods count: kube-vip and cloud
    # controllers often run as such.
    addOns:
      kinds: [Deployment, DaemonSet, StatefulSet, Pod]
      let:
        images: pods.containers(object).map(c, c.?image.orValue(''))
        roles: addOnImages.filter(role, addOnImages[role].exists(part, images.exists(image, image.contains(part))))
      when: pods.standsForItsPods(object) && size(roles) > 0
      keys: roles
      value:
        namespace: object.metadata.namespace
        version: releaseIn(parseImage(images[0]).tag)

    openShiftNamespaces:
      kinds: [Namespace]
      when: object.metadata.?annotations[?'openshift.io/sa.scc.uid-range'].hasValue()
      value: 'true'

    # The names of Azure's nodes.
    azureNodes:
      kinds: [Node]
      when: nodes.provider(object) == 'azure' || 'kubernetes.azure.com/cluster' in meta.labels(object)
      value: meta.name(object)

    # For each node of a platform whose own controller serves Ingresses without a class, the platform's name.
    classlessNodes:
      kinds: [Node]
      let:
        isGke: >-
          nodes.kubeletVersion(object).contains('-gke.')
          || meta.labels(object).exists(key, key.startsWith('cloud.google.com/gke-'))
      when: isGke || nodes.kubeletVersion(object).contains('-tke.')
      value: "isGke ? 'GKE' : 'TKE'"
