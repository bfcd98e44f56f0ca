apiVersion: portcullis/v1
kind: Policy
metadata:
  name: webhook-service
spec:
  summary: A webhook that fails closed needs its Service, or it refuses every request that it matches.
  description: >-
    A configuration belongs to no namespace, so it outlives a controller that was removed by deleting its namespace.
    The API server shows these kinds to no webhook, so only `check` and `scan` judge them.
  symptom: >-
    'Internal error occurred: failed calling webhook "validate.nginx.ingress.kubernetes.io"' with 'service "..." not
    found'
  kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration]
  imports: [meta, services, wording]
  for:
    # A base of Kustomize may leave the namespace to be filled in.
    webhook: >-
      object.?webhooks.orValue([])
        .filter(webhook, webhook.?clientConfig.service.name.hasValue() && has(webhook.clientConfig.service.namespace))
  let:
    reference: webhook.clientConfig.service
    found: services.named(reference.namespace, reference.name)
    resources: >-
      wording.namesTitle(webhook.?rules.orValue([]).map(rule, rule.?resources.orValue([])).flatten().distinct())
    command: "'kubectl delete ' + object.kind.lowerAscii() + ' ' + meta.name(object)"
    # Istio switches a webhook off by asking for a label that nothing has.
    isSwitchedOff: webhook.?objectSelector.matchLabels.orValue({}).exists(key, value, value == 'never-match')
  when: webhook.?failurePolicy.orValue('Fail') == 'Fail' && webhook.?rules.orValue([]).size() > 0 && !isSwitchedOff
  rules:
    - name: missing-service
      action: warn
      when: '!found.hasValue()'
      field: reference.name
      message: >-
        There is no Service ${reference.namespace}/${reference.name}, so webhook ${webhook.name} fails every write of
        ${resources} that it matches.
      fix: 'If it is left over from an earlier installation, run: ${command}. If not, restore the Service.'
    - name: missing-port
      action: warn
      let:
        service: found.value()
        port: reference.?port.orValue(443)
        ports: services.portsTitle(service)
      when: found.hasValue() && service.type != 'ExternalName' && !service.ports.exists(p, p.port == port)
      field: reference.port
      message: >-
        Service ${reference.namespace}/${reference.name} has no port ${port}, so webhook ${webhook.name} fails every
        write of ${resources} that it matches. Its ports: ${ports}.
      symptom: '"failed calling webhook" with "no service port 443 found for service"'
      fix: Set port to one that the Service has.
