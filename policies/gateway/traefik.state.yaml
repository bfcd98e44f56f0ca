# Traefik as its chart runs it, behind the class of gateway.state.yaml.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: { name: edge }
spec: { controllerName: traefik.io/gateway-controller }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: traefik, namespace: infra }
spec:
  template:
    spec:
      containers:
        - name: traefik
          image: docker.io/traefik:v3.7.1
          args:
            [
              '--entryPoints.web.address=:8000/tcp',
              '--entryPoints.websecure.address=:8443/tcp',
              --providers.kubernetesgateway,
            ]
