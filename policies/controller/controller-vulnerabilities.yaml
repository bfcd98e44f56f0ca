apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-vulnerabilities
spec:
  summary: Releases of the ingress-nginx controller have published vulnerabilities, and no more fixes will come.
  description: >-
    Only the one that needs no credentials is a warning; the others take the right to write an Ingress, or deny service.
    Vendors' builds may carry backported fixes, so they are not judged by version.
  symptom: Nothing, until it is exploited
  kinds: [Workload]
  imports: [controllers, releases]
  for:
    controller: controllers.containers(object)
  let:
    container: controller.container
    judged: controller.published && controller.family == 'upstream'
  rules:
    - name: open-admission-port
      action: warn
      let:
        firstFixed: >-
          inVersions(controller.version, '1.12') ? '1.12.1' : '1.11.5'
      when: >-
        judged && controller.flags['validating-webhook'] != ''
        && inVersions(controller.version, ['0.25.0..1.11.4', '1.12.0'])
      field: container.image
      message: >-
        ${controller.title} with --validating-webhook has CVE-2025-1974 (CVSS 9.8): whatever can reach that port can run
        code in the controller and read the Secrets that it can.
      fix: >-
        Upgrade to ${releases.lastControllerRelease} (on Kubernetes 1.21 or later), or at least to ${firstFixed}. Until
        then, remove --validating-webhook and its ValidatingWebhookConfiguration (chart value
        controller.admissionWebhooks.enabled=false).

    - name: known-cves
      action: note
      let:
        affecting: releases.controllerAdvisories.filter(a, inVersions(controller.version, a.affects))
        open: affecting.filter(a, !(has(a.unlessFlag) && controller.flags[?a.unlessFlag] == optional.of(true)))
        cves: open.map(a, a.id).join(', ')
      when: judged && size(open) > 0
      field: container.image
      message: ${controller.title} lacks the fixes for ${cves}.
      fix: Upgrade to 1.13.9, 1.14.5 or ${releases.lastControllerRelease}.

    - name: retired
      action: note
      when: controller.family == 'upstream'
      field: container.image
      message: >-
        ingress-nginx was retired in March 2026. Its images stay available, but ${releases.lastControllerRelease} is the
        last release and new vulnerabilities will not be fixed.
      fix: Plan a move to a maintained Ingress controller or to the Gateway API.
