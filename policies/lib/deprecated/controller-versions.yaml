apiVersion: portcullis/v1
kind: Library
metadata:
  name: controller-versions
spec:
  deprecated: true
  summary: Which Kubernetes each release of ingress-nginx can run on, and its published vulnerabilities.
  imports: [releases]
  let:
    controllerIncompatibilities: releases.controllerIncompatibilities
    controllerForKubernetes: releases.controllerForKubernetes
    controllerAdvisories: releases.controllerAdvisories
  functions:
    controllerIncompatibility: { args: [version], return: releases.incompatibility(version) }
