# A Gateway that takes the routes of every namespace, and an application.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: { name: edge }
spec: { controllerName: example.com/edge }
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: { name: public, namespace: infra }
spec:
  gatewayClassName: edge
  listeners:
    - { name: http, protocol: HTTP, port: 80, allowedRoutes: { namespaces: { from: All } } }
    - name: https
      protocol: HTTPS
      port: 443
      hostname: '*.docs.io'
      tls: { certificateRefs: [{ name: docs-tls }] }
      allowedRoutes: { namespaces: { from: All } }
---
apiVersion: v1
kind: Secret
metadata: { name: docs-tls, namespace: infra }
data: { tls.crt: eA==, tls.key: eA== }
---
apiVersion: v1
kind: Namespace
metadata: { name: docs, labels: { team: docs } }
---
apiVersion: v1
kind: Service
metadata: { name: wiki, namespace: docs }
spec: { ports: [{ name: http, port: 80, targetPort: 8080 }] }
