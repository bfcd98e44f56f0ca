apiVersion: portcullis/v1
kind: Policy
metadata:
  name: traefik-access
spec:
  summary: Traefik's provider for ingress-nginx honours only some access controls, and fewer before 3.7.
  description: It serves the class nginx beside ingress-nginx, so its address is a second way in from the day it starts.
  symptom: Through Traefik the application answers clients that ingress-nginx refuses
  kinds: [Ingress]
  imports:
    [classes, controls, ingress, meta, neighbours, prefixes, secret-sources, successors, traefik, traefik-providers]
  for:
    one: controls.askedBy(object)
  let:
    servers: traefikProviders.compatibleFor(classes.ownRoute(object)).filter(server, traefikProviders.isKnown(server))
    server: servers[0]
    proxy: traefik.title(server)
    isRead: traefikProviders.reads(server, one.name)
    isProvided: controls.isProvided(one.control, successors.guardsOfIngress(object, 'traefik', request))
  when: servers.size() > 0 && !isProvided
  rules:
    - name: not-read
      action: warn
      let:
        control: controls.titles[one.control]
        advice: >-
          traefikProviders.reads({'line': ''}, one.name) && one.control != 'snippet'
          ? 'Upgrade it to 3.7, which reads this.'
          : successors.advice('traefik', one.control, object)
      when: '!isRead'
      field: object.metadata.annotations[one.key]
      message: ${proxy} serves this Ingress and ignores ${one.key}, so there it is not behind ${control}.
      fix: ${advice}

    - name: any-client-name
      action: warn
      let:
        key: prefixes.standardPrefix + 'auth-tls-match-cn'
      when: isRead && one.name == 'auth-tls-secret' && key in meta.annotations(object)
      field: object.metadata.annotations[key]
      message: ${proxy} serves this Ingress and ignores ${key}, so it admits every certificate of that CA.
      fix: Use a CA that signs only these clients, or check the name in the application.

    - name: missing-secret
      action: warn
      let:
        id: meta.qualifiedName(request.namespace, prefixes.standardValue(object, 'auth-secret'))
      when: >-
        one.name == 'auth-type' && prefixes.standardValue(object, 'auth-secret') != ''
        && traefikProviders.opensWithoutSecret(server) && secretSources.isMissing(id)
      field: object.metadata.annotations[prefixes.standardPrefix + 'auth-secret']
      message: There is no Secret ${id}, and without it ${proxy} asks for no password at all.
      fix: Create the Secret. From 3.7.5, Traefik keeps such a path closed.

    - name: shared-host
      action: warn
      let:
        other: >-
          ingress.hosts(object).map(host, cluster.seen('neighbours.byHost', host)).flatten()
            .findFirst(n, n.canaryUnder.size() == 0 && !n.name.startsWith('cm-acme-http-solver-')
              && server in traefikProviders.compatibleFor(n.route))
        id: other.value().id
      when: isRead && one.name == 'auth-tls-secret' && other.hasValue()
      field: object.metadata.annotations[one.key]
      message: Ingress ${id} shares a host with this one, so ${proxy} asks no client there for a certificate.
      symptom: Every client is admitted; Traefik logs that the host has routers with "different TLS options"
      fix: Put all the paths of that host into this Ingress, or give them hosts of their own.
