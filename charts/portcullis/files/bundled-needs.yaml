# The webhook rules, conditions and read rights of the bundled policies. Written by `npm run generate`.
bundledDigest: sha256:a37f6dad9b840d2d7bc56928971d24e2235ed6745dcde9fc431bf684b90c2981
sourcesDigest: sha256:cd372fb85148700fa88095e3492d3f9f5beb43e555e5ff26d95f5a6adc36f8e6
mutate:
  - apiGroups: ['']
    apiVersions: [v1]
    resources: [pods]
    operations: [CREATE, UPDATE]
  - apiGroups: [networking.k8s.io]
    apiVersions: [v1]
    resources: [ingresses]
    operations: [CREATE, UPDATE]
validate:
  - apiGroups: ['']
    apiVersions: [v1]
    resources: [pods, replicationcontrollers, secrets, services]
    operations: [CREATE, UPDATE]
  - apiGroups: [apps]
    apiVersions: [v1]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    operations: [CREATE, UPDATE]
  - apiGroups: [batch]
    apiVersions: [v1]
    resources: [cronjobs, jobs]
    operations: [CREATE, UPDATE]
  - apiGroups: [cert-manager.io]
    apiVersions: [v1]
    resources: [certificates, clusterissuers, issuers]
    operations: [CREATE, UPDATE]
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1]
    resources: [backendtlspolicies, gateways, grpcroutes, httproutes, listenersets, tlsroutes]
    operations: [CREATE, UPDATE]
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1alpha2]
    resources: [backendtlspolicies, grpcroutes, tlsroutes]
    operations: [CREATE, UPDATE]
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1alpha3]
    resources: [backendtlspolicies, tlsroutes]
    operations: [CREATE, UPDATE]
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1beta1]
    resources: [gateways, httproutes]
    operations: [CREATE, UPDATE]
  - apiGroups: [gateway.networking.x-k8s.io]
    apiVersions: [v1alpha1]
    resources: [xlistenersets]
    operations: [CREATE, UPDATE]
  - apiGroups: [metallb.io]
    apiVersions: [v1beta1]
    resources: [bgpadvertisements, ipaddresspools, l2advertisements]
    operations: [CREATE, UPDATE]
  - apiGroups: [networking.k8s.io]
    apiVersions: [v1]
    resources: [ingressclasses, ingresses, networkpolicies]
    operations: [CREATE, UPDATE]
  - apiGroups: [rbac.authorization.k8s.io]
    apiVersions: [v1]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    operations: [CREATE, UPDATE]
lenient:
  - apiGroups: [apps]
    apiVersions: [v1]
    resources: [daemonsets, deployments, statefulsets]
    operations: [DELETE]
  - apiGroups: [networking.k8s.io]
    apiVersions: [v1]
    resources: [ingressclasses, ingresses]
    operations: [DELETE]
dryRun: []
changes:
  - apiGroups: ['']
    apiVersions: [v1]
    resources: [namespaces]
    operations: [CREATE, UPDATE]
  - apiGroups: ['']
    apiVersions: [v1]
    resources: [configmaps, nodes]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: ['']
    apiVersions: [v1]
    resources: [replicationcontrollers, secrets, services]
    operations: [DELETE]
  - apiGroups: ['']
    apiVersions: [v1]
    resources: [replicationcontrollers/scale]
    operations: [UPDATE]
  - apiGroups: [apps]
    apiVersions: [v1]
    resources: [replicasets]
    operations: [DELETE]
  - apiGroups: [apps]
    apiVersions: [v1]
    resources: [deployments/scale, replicasets/scale, statefulsets/scale]
    operations: [UPDATE]
  - apiGroups: [bitnami.com]
    apiVersions: [v1alpha1]
    resources: [sealedsecrets]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [cert-manager.io]
    apiVersions: [v1]
    resources: [certificates, clusterissuers, issuers]
    operations: [DELETE]
  - apiGroups: [cilium.io]
    apiVersions: [v2]
    resources: [ciliumloadbalancerippools]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [cilium.io]
    apiVersions: [v2alpha1]
    resources: [ciliumgatewayclassconfigs, ciliumloadbalancerippools]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [elbv2.k8s.aws]
    apiVersions: [v1beta1]
    resources: [ingressclassparams]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [external-secrets.io]
    apiVersions: [v1]
    resources: [externalsecrets]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [external-secrets.io]
    apiVersions: [v1alpha1]
    resources: [externalsecrets]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [external-secrets.io]
    apiVersions: [v1beta1]
    resources: [externalsecrets]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [gateway.envoyproxy.io]
    apiVersions: [v1alpha1]
    resources:
      [backendtrafficpolicies, clienttrafficpolicies, envoyextensionpolicies, httproutefilters, securitypolicies]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [gateway.k8s.aws]
    apiVersions: [v1beta1]
    resources: [loadbalancerconfigurations]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [gateway.kgateway.dev]
    apiVersions: [v1alpha1]
    resources: [trafficpolicies]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1]
    resources: [gatewayclasses, referencegrants]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1]
    resources: [backendtlspolicies, gateways, grpcroutes, httproutes, listenersets, tlsroutes]
    operations: [DELETE]
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1alpha2]
    resources: [referencegrants]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1alpha2]
    resources: [backendtlspolicies, grpcroutes, tlsroutes]
    operations: [DELETE]
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1alpha3]
    resources: [backendtlspolicies, tlsroutes]
    operations: [DELETE]
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1beta1]
    resources: [gatewayclasses, referencegrants]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1beta1]
    resources: [gateways, httproutes]
    operations: [DELETE]
  - apiGroups: [gateway.networking.x-k8s.io]
    apiVersions: [v1alpha1]
    resources: [xlistenersets]
    operations: [DELETE]
  - apiGroups: [gateway.nginx.org]
    apiVersions: [v1alpha1]
    resources: [authenticationfilters, ratelimitpolicies, snippetsfilters, snippetspolicies, wafpolicies]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [metallb.io]
    apiVersions: [v1beta1]
    resources: [bgpadvertisements, ipaddresspools, l2advertisements]
    operations: [DELETE]
  - apiGroups: [networking.gke.io]
    apiVersions: [v1]
    resources: [gcpbackendpolicies]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [networking.istio.io]
    apiVersions: [v1alpha3]
    resources: [envoyfilters]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [networking.k8s.io]
    apiVersions: [v1]
    resources: [networkpolicies]
    operations: [DELETE]
  - apiGroups: [rbac.authorization.k8s.io]
    apiVersions: [v1]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    operations: [DELETE]
  - apiGroups: [secrets-store.csi.x-k8s.io]
    apiVersions: [v1]
    resources: [secretproviderclasses]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [secrets-store.csi.x-k8s.io]
    apiVersions: [v1alpha1]
    resources: [secretproviderclasses]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [security.istio.io]
    apiVersions: [v1]
    resources: [authorizationpolicies]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [security.istio.io]
    apiVersions: [v1beta1]
    resources: [authorizationpolicies]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [traefik.io]
    apiVersions: [v1alpha1]
    resources: [middlewares, tlsoptions]
    operations: [CREATE, UPDATE, DELETE]
  - apiGroups: [trust.cert-manager.io]
    apiVersions: [v1alpha1]
    resources: [bundles]
    operations: [CREATE, UPDATE, DELETE]
claims:
  - policy: controller-in-use
    rule: last-controller
    action: warn
    onError: warn
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller'])"
    rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [daemonsets, deployments, statefulsets]
        operations: [DELETE]
  - policy: renewal-in-use
    rule: last-controller
    action: warn
    onError: warn
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller'])"
    rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [daemonsets, deployments, statefulsets]
        operations: [DELETE]
  - policy: renewal-in-use
    rule: owned-certificate
    action: warn
    onError: warn
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller'])"
    rules:
      - apiGroups: [networking.k8s.io]
        apiVersions: [v1]
        resources: [ingresses]
        operations: [DELETE]
  - policy: renewal-in-use
    rule: solver-ingress
    action: warn
    onError: warn
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller'])"
    rules:
      - apiGroups: [networking.k8s.io]
        apiVersions: [v1]
        resources: [ingresses]
        operations: [DELETE]
  - policy: setting-buffers
    rule: busy-size-too-small
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: setting-buffers
    rule: busy-size-too-small
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: setting-buffers
    rule: temp-file-too-small
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: setting-buffers
    rule: temp-file-too-small
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: setting-buffers
    rule: too-few
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: setting-buffers
    rule: too-few
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: setting-name
    rule: removed
    action: warn
    onError: warn
    expression: ‹suggested› && has(object.data) && (type(object.data) != map || size(object.data) > 100 || object.data.exists(e1, size(e1) > 500 || !e1.contains('.') || e1.contains('ingress.kubernetes.io')))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE]
  - policy: setting-name
    rule: too-new
    action: warn
    onError: warn
    expression: ‹suggested› && has(object.data) && (type(object.data) != map || size(object.data) > 100 || object.data.exists(e1, size(e1) > 500 || !e1.contains('.') || e1.contains('ingress.kubernetes.io')))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE]
  - policy: setting-name
    rule: unknown
    action: warn
    onError: warn
    expression: ‹suggested› && has(object.data) && (type(object.data) != map || size(object.data) > 100 || object.data.exists(e1, size(e1) > 500 || !e1.contains('.') || e1.contains('ingress.kubernetes.io')))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE]
  - policy: setting-value
    rule: ignored
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: setting-value
    rule: ignored
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: setting-value
    rule: refused
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: setting-value
    rule: refused
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: stream-services
    rule: invalid-port
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: stream-services
    rule: invalid-port
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: stream-services
    rule: malformed
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: stream-services
    rule: malformed
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: stream-services
    rule: missing-port
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: stream-services
    rule: missing-port
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: stream-services
    rule: missing-service
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: stream-services
    rule: missing-service
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: stream-services
    rule: reserved-port
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: stream-services
    rule: reserved-port
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: stream-services
    rule: unwatched-namespace
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: stream-services
    rule: unwatched-namespace
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: stream-services-read
    rule: unread
    action: warn
    onError: warn
    expression: ‹suggested› && (has(object.data) || has(oldObject.data))
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [UPDATE]
  - policy: stream-services-read
    rule: unread
    action: warn
    onError: warn
    expression: ‹suggested›
    rules:
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE]
  - policy: traefik-class
    rule: in-use
    action: warn
    onError: warn
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller'])"
    rules:
      - apiGroups: [networking.k8s.io]
        apiVersions: [v1]
        resources: [ingressclasses]
        operations: [DELETE]
mutateIf:
  - name: create-update-pods
    resources: [pods]
    operations: [CREATE, UPDATE]
    expression: has(object.spec.hostNetwork) && object.spec.hostNetwork == true && (!has(object.spec.dnsPolicy) || object.spec.dnsPolicy == 'ClusterFirst') && request.namespace != 'kube-system' && (!has(object.spec.priorityClassName) || !(object.spec.priorityClassName in ['system-node-critical', 'system-cluster-critical'])) && (!has(object.metadata.annotations) || !('kubernetes.io/config.mirror' in object.metadata.annotations))
    anySettings: has(object.spec.hostNetwork) && object.spec.hostNetwork == true && (!has(object.spec.dnsPolicy) || object.spec.dnsPolicy == 'ClusterFirst')
validateIf:
  - name: create-configmaps
    resources: [configmaps]
    operations: [CREATE]
    expression: ‹suggested›
  - name: delete-configmaps
    resources: [configmaps]
    operations: [DELETE]
    expression: ‹suggested› && !(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller']) && !has(oldObject.metadata.deletionTimestamp)
  - name: update-configmaps
    resources: [configmaps]
    operations: [UPDATE]
    expression: "‹suggested› && (has(object.data) || has(oldObject.data) || (!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller']) && !has(oldObject.metadata.deletionTimestamp) && ((has(object.binaryData) ? object.binaryData : null) != (has(oldObject.binaryData) ? oldObject.binaryData : null) || (has(object.data) ? object.data : null) != (has(oldObject.data) ? oldObject.data : null))))"
  - name: create-update-pods
    resources: [pods]
    operations: [CREATE, UPDATE]
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller']) || (has(object.spec.hostNetwork) && object.spec.hostNetwork == true && (!has(object.spec.dnsPolicy) || object.spec.dnsPolicy == 'ClusterFirst') && request.namespace != 'kube-system' && (!has(object.spec.priorityClassName) || !(object.spec.priorityClassName in ['system-node-critical', 'system-cluster-critical'])) && (!has(object.metadata.annotations) || !('kubernetes.io/config.mirror' in object.metadata.annotations)))"
    anySettings: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller']) || (has(object.spec.hostNetwork) && object.spec.hostNetwork == true && (!has(object.spec.dnsPolicy) || object.spec.dnsPolicy == 'ClusterFirst'))"
  - name: create-update-cronjobs-etc
    resources: [cronjobs, jobs]
    operations: [CREATE, UPDATE]
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller'])"
  - name: create-authenticationfilters-etc
    resources:
      - authenticationfilters
      - authorizationpolicies
      - backendtrafficpolicies
      - bundles
      - ciliumgatewayclassconfigs
      - ciliumloadbalancerippools
      - clienttrafficpolicies
      - envoyextensionpolicies
      - envoyfilters
      - externalsecrets
      - gatewayclasses
      - gcpbackendpolicies
      - httproutefilters
      - ingressclassparams
      - loadbalancerconfigurations
      - middlewares
      - namespaces
      - nodes
      - ratelimitpolicies
      - referencegrants
      - replicasets
      - replicationcontrollers
      - sealedsecrets
      - secretproviderclasses
      - securitypolicies
      - snippetsfilters
      - snippetspolicies
      - tlsoptions
      - trafficpolicies
      - wafpolicies
    operations: [CREATE]
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller'])"
  - name: delete-update-authorizationpolicies-etc
    resources:
      - authorizationpolicies
      - backendtrafficpolicies
      - ciliumgatewayclassconfigs
      - ciliumloadbalancerippools
      - clienttrafficpolicies
      - envoyextensionpolicies
      - envoyfilters
      - gcpbackendpolicies
      - ingressclassparams
      - loadbalancerconfigurations
      - ratelimitpolicies
      - securitypolicies
      - snippetspolicies
      - trafficpolicies
      - wafpolicies
    operations: [DELETE, UPDATE]
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller']) && !has(oldObject.metadata.deletionTimestamp)"
  - name: delete-authenticationfilters-etc
    resources:
      - authenticationfilters
      - backendtlspolicies
      - bgpadvertisements
      - bundles
      - certificates
      - clusterissuers
      - clusterrolebindings
      - clusterroles
      - externalsecrets
      - gatewayclasses
      - gateways
      - grpcroutes
      - httproutefilters
      - httproutes
      - ipaddresspools
      - issuers
      - l2advertisements
      - listenersets
      - middlewares
      - networkpolicies
      - nodes
      - referencegrants
      - replicasets
      - replicationcontrollers
      - rolebindings
      - roles
      - sealedsecrets
      - secretproviderclasses
      - secrets
      - services
      - snippetsfilters
      - tlsoptions
      - tlsroutes
      - xlistenersets
    operations: [DELETE]
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller']) && !has(oldObject.metadata.deletionTimestamp)"
  - name: delete-daemonsets-etc
    resources: [daemonsets, deployments, ingressclasses, ingresses, statefulsets]
    operations: [DELETE]
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller'])"
  - name: update-nodes
    resources: [nodes]
    operations: [UPDATE]
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller']) && !has(oldObject.metadata.deletionTimestamp) && ((has(object.metadata.labels) ? object.metadata.labels : null) != (has(oldObject.metadata.labels) ? oldObject.metadata.labels : null) || (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || [object, oldObject].exists(a, has(a.metadata.annotations) && (size(a.metadata.annotations) > 500 || a.metadata.annotations.exists(key, key.startsWith('cluster-autoscaler.') && ![object, oldObject].all(b, has(b.metadata.annotations) && key in b.metadata.annotations && b.metadata.annotations[key] == a.metadata.annotations[key])))))"
  - name: update-namespaces
    resources: [namespaces]
    operations: [UPDATE]
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller']) && !has(oldObject.metadata.deletionTimestamp) && ((has(object.metadata.labels) ? object.metadata.labels : null) != (has(oldObject.metadata.labels) ? oldObject.metadata.labels : null) || [object, oldObject].exists(a, has(a.metadata.annotations) && (size(a.metadata.annotations) > 500 || a.metadata.annotations.exists(key, key.startsWith('openshift.io/sa.scc.uid-range') && ![object, oldObject].all(b, has(b.metadata.annotations) && key in b.metadata.annotations && b.metadata.annotations[key] == a.metadata.annotations[key])))))"
  - name: update-gatewayclasses
    resources: [gatewayclasses]
    operations: [UPDATE]
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller']) && !has(oldObject.metadata.deletionTimestamp) && ((has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null) || (has(object.status) ? object.status : null) != (has(oldObject.status) ? oldObject.status : null))"
  - name: update-authenticationfilters-etc
    resources:
      [
        authenticationfilters,
        externalsecrets,
        httproutefilters,
        middlewares,
        referencegrants,
        sealedsecrets,
        secretproviderclasses,
        tlsoptions,
      ]
    operations: [UPDATE]
    expression: "!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller']) && !has(oldObject.metadata.deletionTimestamp) && (has(object.spec) ? object.spec : null) != (has(oldObject.spec) ? oldObject.spec : null)"
  - name: update-deployments.scale-etc
    resources: [deployments, replicasets, replicationcontrollers, statefulsets]
    operations: [UPDATE]
    expression: "!has(request.subResource) || request.subResource != 'scale' || (!(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller']) && object.spec != oldObject.spec)"
  - name: update-bundles-etc
    resources: [bundles, snippetsfilters]
    operations: [UPDATE]
    expression: 'false'
  - name: update-replicasets-etc
    resources: [replicasets, replicationcontrollers]
    operations: [UPDATE]
    expression: has(request.subResource) || !(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller', 'system:serviceaccount:kube-system:cronjob-controller', 'system:serviceaccount:kube-system:daemon-set-controller', 'system:serviceaccount:kube-system:deployment-controller', 'system:serviceaccount:kube-system:job-controller', 'system:serviceaccount:kube-system:replicaset-controller', 'system:serviceaccount:kube-system:replication-controller', 'system:serviceaccount:kube-system:statefulset-controller'])
read:
  - apiGroups: ['']
    resources: [configmaps, namespaces, nodes, pods, replicationcontrollers, secrets, services]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
  - apiGroups: [bitnami.com]
    resources: [sealedsecrets]
  - apiGroups: [cert-manager.io]
    resources: [certificates, clusterissuers, issuers]
  - apiGroups: [cilium.io]
    resources: [ciliumgatewayclassconfigs, ciliumloadbalancerippools]
  - apiGroups: [elbv2.k8s.aws]
    resources: [ingressclassparams]
  - apiGroups: [external-secrets.io]
    resources: [externalsecrets]
  - apiGroups: [gateway.envoyproxy.io]
    resources:
      [backendtrafficpolicies, clienttrafficpolicies, envoyextensionpolicies, httproutefilters, securitypolicies]
  - apiGroups: [gateway.k8s.aws]
    resources: [loadbalancerconfigurations]
  - apiGroups: [gateway.kgateway.dev]
    resources: [trafficpolicies]
  - apiGroups: [gateway.networking.k8s.io]
    resources:
      [backendtlspolicies, gatewayclasses, gateways, grpcroutes, httproutes, listenersets, referencegrants, tlsroutes]
  - apiGroups: [gateway.networking.x-k8s.io]
    resources: [xlistenersets]
  - apiGroups: [gateway.nginx.org]
    resources: [authenticationfilters, ratelimitpolicies, snippetsfilters, snippetspolicies, wafpolicies]
  - apiGroups: [metallb.io]
    resources: [bgpadvertisements, ipaddresspools, l2advertisements]
  - apiGroups: [networking.gke.io]
    resources: [gcpbackendpolicies]
  - apiGroups: [networking.istio.io]
    resources: [envoyfilters]
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses, ingresses, networkpolicies]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
  - apiGroups: [secrets-store.csi.x-k8s.io]
    resources: [secretproviderclasses]
  - apiGroups: [security.istio.io]
    resources: [authorizationpolicies]
  - apiGroups: [traefik.io]
    resources: [middlewares, tlsoptions]
  - apiGroups: [trust.cert-manager.io]
    resources: [bundles]
auditRead:
  - apiGroups: ['']
    resources: [configmaps, namespaces, nodes, pods, replicationcontrollers, secrets, services]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
  - apiGroups: [bitnami.com]
    resources: [sealedsecrets]
  - apiGroups: [cert-manager.io]
    resources: [certificates, clusterissuers, issuers]
  - apiGroups: [cilium.io]
    resources: [ciliumgatewayclassconfigs, ciliumloadbalancerippools]
  - apiGroups: [elbv2.k8s.aws]
    resources: [ingressclassparams]
  - apiGroups: [external-secrets.io]
    resources: [externalsecrets]
  - apiGroups: [gateway.envoyproxy.io]
    resources:
      [backendtrafficpolicies, clienttrafficpolicies, envoyextensionpolicies, httproutefilters, securitypolicies]
  - apiGroups: [gateway.k8s.aws]
    resources: [loadbalancerconfigurations]
  - apiGroups: [gateway.kgateway.dev]
    resources: [trafficpolicies]
  - apiGroups: [gateway.networking.k8s.io]
    resources:
      [backendtlspolicies, gatewayclasses, gateways, grpcroutes, httproutes, listenersets, referencegrants, tlsroutes]
  - apiGroups: [gateway.networking.x-k8s.io]
    resources: [xlistenersets]
  - apiGroups: [gateway.nginx.org]
    resources: [authenticationfilters, ratelimitpolicies, snippetsfilters, snippetspolicies, wafpolicies]
  - apiGroups: [metallb.io]
    resources: [bgpadvertisements, ipaddresspools, l2advertisements]
  - apiGroups: [networking.gke.io]
    resources: [gcpbackendpolicies]
  - apiGroups: [networking.istio.io]
    resources: [envoyfilters]
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses, ingresses, networkpolicies]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
  - apiGroups: [secrets-store.csi.x-k8s.io]
    resources: [secretproviderclasses]
  - apiGroups: [security.istio.io]
    resources: [authorizationpolicies]
  - apiGroups: [traefik.io]
    resources: [middlewares, tlsoptions]
  - apiGroups: [trust.cert-manager.io]
    resources: [bundles]
names:
  - access-control
  - acme-account
  - acme-challenge-path
  - acme-gateway-solver
  - acme-names
  - acme-solver-class
  - acme-solver-name
  - acme-traffic
  - acme-upgrade
  - annotation-allowed
  - annotation-companion
  - annotation-hazard
  - annotation-name
  - annotation-prefix
  - annotation-reference
  - annotation-shape
  - annotation-value
  - anti-affinity
  - auth-url
  - azure-health-probe
  - backend-not-http
  - backend-port-in-use
  - backend-protocol
  - backend-tls
  - basic-auth
  - canary
  - catch-all-taken
  - certificate-annotations
  - certificate-secret
  - certificate-tls-entry
  - controller-capabilities
  - controller-digest
  - controller-environment
  - controller-flag-conflicts
  - controller-flags
  - controller-ignored-arguments
  - controller-in-use
  - controller-ports
  - controller-rbac
  - controller-read-only-root
  - controller-references
  - controller-roles
  - controller-user
  - controller-version
  - controller-vulnerabilities
  - eligible-nodes
  - gateway-certificate
  - gateway-class
  - gateway-issuing
  - gateway-listener
  - host-network-dns
  - host-ports
  - ingress-backend
  - ingress-class
  - ingress-class-controller
  - ingress-served
  - issuer-credentials
  - issuer-exists
  - issuer-in-use
  - issuer-secret
  - listener-set
  - load-balancer
  - local-traffic-policy
  - metallb-advertisement
  - metallb-pool
  - network-policy
  - network-policy-clients
  - network-policy-solver
  - path-inspection
  - path-regex
  - path-syntax
  - path-taken
  - proxy-buffers
  - regex-mode
  - renewal-in-use
  - rewrite-target
  - route-backend
  - route-parent
  - route-pattern
  - route-reach
  - route-redirect
  - route-rule
  - route-shadowed
  - service-selector
  - service-target-port
  - setting-buffers
  - setting-name
  - setting-value
  - snippet-syntax
  - snippets-in-use
  - source-ranges
  - split-rule
  - ssl-passthrough
  - stream-services
  - stream-services-read
  - tls-certificate
  - tls-chain-order
  - tls-host
  - tls-offload
  - tls-secret
  - traefik-access
  - traefik-class
  - traefik-gateway
  - traefik-middleware
  - unprotected-takeover
  - webhook-service
  - workload-service
