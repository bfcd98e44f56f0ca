apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-version
spec:
  summary: Each release of the ingress-nginx controller works only on some versions of Kubernetes.
  description: A controller with --kubeconfig may serve any cluster, and is not judged.
  symptom: >-
    Never ready, with "failed to list *v1beta1.Ingress: the server could not find the requested resource"; or an exit
    with "ingress-nginx requires Kubernetes v1.19.0 or higher"; or 503 from every backend
  consequence: could not serve this cluster
  kinds: [Workload]
  imports: [controllers, releases]
  for:
    controller: controllers.containers(object)
  let:
    container: controller.container
    limit: releases.incompatibility(controller.version)
    suited: forVersion(cluster.version, releases.controllerForKubernetes).value()
    cause: limit.value().cause
    last: releases.lastControllerRelease
    aboutLast: >-
      suited == last || !inVersions(cluster.version, '1.21..') ? ''
      : ' ' + last + ' has more security fixes, but upstream did not test it on this Kubernetes.'
    remedy: >-
      'Install controller ' + suited
      + " with that release's own manifests or chart, since its RBAC and flags differ too." + aboutLast
  when: limit.hasValue() && !controllers.mayServeAnotherCluster(controller)
  doubt: ${controllers.otherClusterDoubt(controller)}
  rules:
    - name: incompatible
      action: deny
      when: controller.published
      field: container.image
      message: >-
        ${controller.title} cannot work on Kubernetes ${cluster.version}: ${cause}.
      fix: ${remedy}

    - name: probably-incompatible
      action: warn
      when: '!controller.published'
      field: container.image
      message: >-
        If this image holds controller ${controller.version}, as its tag suggests, it cannot work on Kubernetes
        ${cluster.version}: ${cause}.
      fix: ${remedy}
