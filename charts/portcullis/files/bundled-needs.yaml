# The webhook rules and read rights that the bundled policies need. Written by `npm run generate`.
bundledDigest: sha256:e7795ad546aa4ca23b86883786669a3d5019a17251275013aee12d4060c23db4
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
    resources: [configmaps, pods, replicationcontrollers, secrets, services]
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
dryRun: []
read:
  - apiGroups: ['']
    resources: [configmaps, namespaces, nodes, pods, replicationcontrollers, secrets, services]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
  - apiGroups: [bitnami.com]
    resources: [sealedsecrets]
  - apiGroups: [cert-manager.io]
    resources: [certificates, clusterissuers, issuers]
  - apiGroups: [cilium.io]
    resources: [ciliumloadbalancerippools]
  - apiGroups: [external-secrets.io]
    resources: [externalsecrets]
  - apiGroups: [metallb.io]
    resources: [bgpadvertisements, ipaddresspools, l2advertisements]
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses, ingresses, networkpolicies]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
  - apiGroups: [secrets-store.csi.x-k8s.io]
    resources: [secretproviderclasses]
names:
  - acme-account
  - acme-challenge-path
  - acme-names
  - acme-solver-class
  - acme-solver-name
  - acme-traffic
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
  - backend-protocol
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
  - controller-ports
  - controller-rbac
  - controller-read-only-root
  - controller-references
  - controller-roles
  - controller-user
  - controller-version
  - controller-vulnerabilities
  - eligible-nodes
  - host-network-dns
  - host-ports
  - ingress-backend
  - ingress-class
  - ingress-class-controller
  - ingress-served
  - issuer-credentials
  - issuer-exists
  - issuer-secret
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
  - rewrite-target
  - service-selector
  - service-target-port
  - setting-buffers
  - setting-name
  - setting-value
  - snippet-syntax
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
  - webhook-service
