apiVersion: portcullis/v1
kind: Policy
metadata:
  name: traefik-middleware
spec:
  summary: Traefik drops an Ingress's rules if one of its Middlewares does not exist.
  description: Their requests then fall to a wider rule, which may lead to the same application without the Middleware.
  symptom: 404, or an answer without a password; Traefik logs "middleware ... does not exist"
  kinds: [Ingress]
  imports: [classes, guards, meta, successors, traefik-providers]
  let:
    key: successors.routerPrefix + 'middlewares'
    # Before its release 3, Traefik also read Middlewares of another group.
    servers: traefikProviders.plainFor(classes.ownRoute(object)).filter(server, inVersions(server.line + '.0', '3.0..'))
    missing: >-
      meta.annotations(object)[key].split(',').map(name, name.trim())
        .filter(name, name != '' && guards.isMissingName(name))
  when: key in meta.annotations(object)
  rules:
    - name: missing
      action: warn
      when: servers.size() > 0 && missing.size() > 0
      field: object.metadata.annotations[key]
      message: There is no Middleware ${missing[0]}, so Traefik drops every rule of this Ingress.
      fix: Write NAMESPACE-NAME@kubernetescrd, with the namespace and the name of a Middleware that exists.
