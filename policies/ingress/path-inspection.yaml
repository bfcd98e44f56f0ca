apiVersion: portcullis/v1
kind: Policy
metadata:
  name: path-inspection
spec:
  summary: From 1.2, ingress-nginx refuses an Ingress with a path that looks like an attack on it.
  description: >-
    Its webhook inspects an Ingress before it looks at the class, so this strikes other controllers' Ingresses too.
  symptom: '"invalid object: invalid rule in ingress" with "invalid http path"'
  kinds: [Ingress]
  imports: [controllers, ingress, nginx]
  for:
    # These quick tests spare most paths the pattern below.
    location: >-
      ingress.paths(object)
        .filter(location, location.path.contains('/etc/') || location.path.contains('/var/')
          || location.path.contains('_by_') || location.path.contains(';'))
  let:
    found: >-
      location.path.find('/etc/(passwd|shadow|group|nginx|ingress-controller)|/var/run/secrets|_by_lua|(alias|root).*;')
    own: 'nginx.serves(object) ? [nginx.controller(object)] : []'
    withWebhook: controllers.inSight.filter(c, c.flags['validating-webhook'] != '')
    inspectors: (own + withWebhook).filter(c, c.flags['deep-inspect'])
  rules:
    - name: forbidden-text
      action: warn
      let:
        controller: controllers.title(inspectors[0])
      when: found != '' && inspectors.size() > 0
      field: location.entry.path
      message: >-
        ${location.path} holds "${found}", which ${controller} takes for an attack, so it refuses the whole Ingress.
      fix: Remove the path. To keep it from clients, block it in the application.
