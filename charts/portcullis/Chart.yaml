apiVersion: v2
name: portcullis
description: A Kubernetes admission webhook that knows why ingress breaks
type: application
version: 0.2.0
appVersion: 0.2.0
keywords:
  - admission-webhook
  - policy
  - ingress-nginx
  - cert-manager
