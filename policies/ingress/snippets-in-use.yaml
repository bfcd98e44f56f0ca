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
  imports: [caps, config, controllers, meta, neighbours, prefixes, serving]
  for:
    found: controllers.containers(object)
  rules:
    - name: refused
      action: warn
      let:
        controller: controllers.summary(object, found)
        users: >-
          caps.firstFew(cluster.seen('neighbours.withSnippets'))
            .filter(n,
              serving.takesClass(controller, n.route) && serving.watchesNamespace(controller, n.route.namespace))
        user: users[0]
        lacking: >-
          ((meta.isTrue(config.setting(controller, 'allow-snippet-annotations')) ? []
            : ['allow-snippet-annotations: "true"'])
            + (config.riskLevelOf(controller) < 3 ? ['annotations-risk-level: Critical'] : [])).join(' and ')
      when: >-
        found.flagsKnown && inVersions(found.version, '1.9.0..') && users.size() > 0 && lacking != ''
        && found.flags['annotations-prefix'] + '/' == prefixes.standardPrefix
      field: found.container.image
      message: ${found.title} will not accept the snippet of Ingress ${user.id} without ${lacking}.
      fix: >-
        Replace the snippet with ordinary annotations. If you trust all who can write Ingresses, set ${lacking} in the
        controller's ConfigMap first.
