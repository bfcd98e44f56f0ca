apiVersion: portcullis/v1
kind: Policy
metadata:
  name: snippets-in-use
spec:
  summary: A controller from 1.9 on drops the snippets that Ingresses already have, and from 1.12 those Ingresses too.
  symptom: >-
    After an upgrade, snippets have no effect, or their Ingresses answer 404 with "contains risky annotation based on
    ingress configuration"
  kinds: [Deployment, DaemonSet]
  imports: [config, controllers, meta, neighbours, prefixes, serving]
  for:
    found: controllers.containers(object)
  rules:
    - name: refused
      action: warn
      let:
        controller: controllers.summary(object, found)
        served: cluster.seen('neighbours.withSnippets').findFirst(n, serving.servesRoute(controller, n.route))
        user: served.value()
        isAllowed: meta.isTrue(config.setting(controller, 'allow-snippet-annotations'))
        takesRisk: config.riskLevelOf(controller) == config.riskRanks.critical
        lacking: >-
          ((isAllowed ? [] : ['allow-snippet-annotations: "true"'])
            + (takesRisk ? [] : ['annotations-risk-level: Critical'])).join(' and ')
        hasStandardPrefix: found.flags['annotations-prefix'] + '/' == prefixes.standardPrefix
      when: >-
        found.flagsKnown && inVersions(found.version, '1.9.0..') && hasStandardPrefix && lacking != ''
        && served.hasValue()
      field: found.container.image
      message: ${found.title} will not accept the snippet of Ingress ${user.id} without ${lacking}.
      fix: >-
        Replace the snippet with ordinary annotations. If you trust all who can write Ingresses, set ${lacking} in the
        controller's ConfigMap first.
