apiVersion: portcullis/v1
kind: Library
metadata:
  name: controller-flags
spec:
  deprecated: true
  summary: The command-line flags of ingress-nginx, from 0.9.0 to 1.15.1.
  imports: [flag-names]
  let:
    controllerFlags: flagNames.controllerFlags
