# What suggests that a ConfigMap is an ingress controller's. The value webhook.configMaps adds to these lists.
names:
  # The charts of upstream, Bitnami and RKE2, and the TCP and UDP ports of MicroK8s.
  - '*ingress*'
  - '*nginx*controller*'
  # The static manifests of old releases.
  - nginx-configuration
  - '*tcp-services*'
  - '*udp-services*'
  # MicroK8s and minikube.
  - nginx-load-balancer*
namespaces: ['*ingress*']
labels:
  - app.kubernetes.io/name=*ingress*
  - app.kubernetes.io/part-of=*ingress*
  - app=*ingress*
