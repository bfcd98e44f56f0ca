# A controller that reads the ConfigMaps settings, tcp and udp, and two Services.
apiVersion: v1
kind: Pod
metadata: { name: main, namespace: edge }
spec:
  containers:
    - name: controller
      image: registry.k8s.io/ingress-nginx/controller:v1.15.1
      args:
        - /nginx-ingress-controller
        - --configmap=edge/settings
        - --tcp-services-configmap=edge/tcp
        - --udp-services-configmap=edge/udp
        - --validating-webhook=:8443
---
apiVersion: v1
kind: Service
metadata: { name: git, namespace: shop }
spec: { ports: [{ name: ssh, port: 22, targetPort: 2222 }] }
---
apiVersion: v1
kind: Service
metadata: { name: dns, namespace: shop }
spec: { ports: [{ port: 53, protocol: UDP }] }
