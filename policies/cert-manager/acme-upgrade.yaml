apiVersion: portcullis/v1
kind: Policy
metadata:
  name: acme-upgrade
spec:
  summary: A new release of cert-manager or of the controller must not stop HTTP-01 challenges that work today.
  description: >-
    From 1.18, cert-manager answers them at an Exact path, which some releases of ingress-nginx refuse. Nothing fails
    until the next renewal. acme-challenge-path makes the same check when an issuer or its user is what changes.
  symptom: >-
    "Error presenting challenge" with "path /.well-known/acme-challenge/... cannot be used with pathType Exact"
  kinds: [Deployment, DaemonSet]
  imports: [acme, cert-manager, config, controllers, serving]
  let:
    # Each costs about 100 steps.
    issuers: atMost(cluster.list('ClusterIssuer') + cluster.list('Issuer'), 8000, 'issuers')
    solvers: issuers.map(issuer, issuer.?spec.acme.solvers.orValue([])).flatten()
    routes: solvers.map(s, s.?http01.ingress.hasValue(), acme.solverRoute(object, s)).distinct()
  rules:
    - name: cert-manager-too-new
      action: warn
      for:
        container: certManager.containers(object)
      let:
        arriving: certManager.describe(object, container)
        refusing: >-
          controllers.inSight.filter(c,
            config.refusesDotsInPaths(c) && routes.exists(route, serving.takesClass(c, route)))
        controller: controllers.title(refusing[0])
      when: arriving.sendsExactPaths && request.origin != 'stored' && refusing.size() > 0
      field: container.image
      message: >-
        cert-manager ${arriving.version} answers challenges at an Exact path, and the webhook of ${controller} refuses
        the dot in /.well-known there.
      fix: >-
        Upgrade ingress-nginx to 1.12.6, 1.13.2 or later, or from cert-manager 1.18.1 add to args:
        --feature-gates=ACMEHTTP01IngressPathTypeExact=false

    - name: controller-too-strict
      action: warn
      for:
        controller: controllers.containers(object)
      let:
        arriving: controllers.summary(object, controller)
      when: >-
        certManager.installed.?sendsExactPaths.orValue(false) && request.origin != 'stored'
        && config.refusesDotsInPaths(arriving) && routes.exists(route, serving.takesClass(arriving, route))
      field: controller.container.image
      message: >-
        The webhook of controller ${controller.version} refuses the dot in /.well-known in an Exact path, where
        cert-manager ${certManager.version} answers challenges.
      fix: 'Use controller 1.12.6, 1.13.2 or later, or set strict-validate-path-type: "false" in its ConfigMap.'
