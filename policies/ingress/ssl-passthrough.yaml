apiVersion: portcullis/v1
kind: Policy
metadata:
  name: ssl-passthrough
spec:
  summary: ssl-passthrough needs a flag on the controller, and hands the connection on before nginx sees a request.
  kinds: [Ingress]
  imports: [annotation-names, annotations, backends, canaries, ingress, neighbours, nginx, protocols, serving]
  let:
    nginxPrefix: annotations.prefix(object)
    nginxTitle: nginx.title(object)
    annotation: object.metadata.annotations[nginxPrefix + 'ssl-passthrough']
    flagMissing: nginx.isInSight(object) && serving.controllersOf(object).all(c, !c.flags['enable-ssl-passthrough'])
    bypassed: >-
      annotations.names(object).filter(name,
        name in annotationNames.requestAnnotations && !(annotations.value(object, name) in ['', 'false', '0.0.0.0/0']))
  when: annotations.asksForPassthrough(object)
  rules:
    - name: flag-missing
      action: warn
      when: flagMissing
      field: annotation
      message: ssl-passthrough is ignored, because ${nginxTitle} runs without --enable-ssl-passthrough.
      symptom: >-
        Clients get nginx's certificate ("Kubernetes Ingress Controller Fake Certificate"), not the backend's; 400, 502
        or a redirect loop
      fix: >-
        Add --enable-ssl-passthrough to the controller's args. Or let nginx end TLS, with
        "${nginxPrefix}backend-protocol: HTTPS" in place of this annotation.
    - name: bypassed-annotations
      action: warn
      let:
        names: bypassed.join(', ')
      when: bypassed.size() > 0 && !flagMissing
      field: object.metadata.annotations[nginxPrefix + bypassed[0]]
      message: With ssl-passthrough nginx never sees an HTTPS request, so it cannot apply ${names}.
      symptom: No password prompt, allow-list, limit or rewrite applies over HTTPS
      fix: >-
        Replace ssl-passthrough with "${nginxPrefix}backend-protocol: HTTPS" and a tls entry, or do this in the backend.
    - name: path-ignored
      action: warn
      for:
        location: ingress.paths(object).filter(location, location.path != '/')
      let:
        roots: setOf(ingress.paths(object).filter(p, p.path == '/').map(p, p.host + ' ' + ingress.backendOf(p)))
        leadsWhereRootDoes: location.host + ' ' + ingress.backendOf(location) in roots
      when: "!flagMissing && !('rewrite-target' in bypassed) && !leadsWhereRootDoes"
      field: location.entry.path
      message: >-
        ssl-passthrough routes by host alone, to the backend of /, so it cannot apply to the path ${location.path}.
      symptom: The controller logs "Ignoring SSL Passthrough for location"
      fix: 'Give this backend a host of its own, with "path: /".'
    - name: no-host
      action: warn
      when: '!flagMissing && ingress.namedHosts(object).size() == 0'
      field: annotation
      message: ssl-passthrough picks connections by the host name that the client asks for, and no rule here has a host.
      symptom: Clients get nginx's certificate, not the backend's
      fix: Give the rule a host, and have clients connect by that name.
    - name: host-taken
      action: warn
      for:
        host: ingress.namedHosts(object)
      let:
        earlier: >-
          cluster.seen('neighbours.byHost', host)
            .filter(n, !neighbours.isOlderThan(object, n) && canaries.isPrimary(object, n))
        owner: earlier[0]
      when: '!flagMissing && earlier.size() > 0 && !earlier.exists(n, nginxPrefix in n.passthroughUnder)'
      field: annotation
      message: >-
        The oldest Ingress of a host decides on ssl-passthrough, and ${owner.id} has ${host} without it, so it is
        ignored here.
      symptom: Clients get nginx's certificate, not the backend's
      fix: Give this Ingress a host of its own.
    - name: plain-backend
      action: warn
      for:
        backend: backends.resolved(object)
      when: '!flagMissing && backend.ports.exists(port, protocols.speaksPlainHttp(port, backend.services[0]))'
      field: backend.written.port
      message: >-
        ssl-passthrough hands the client's TLS connection to port ${backend.port} of Service ${backend.name}, which
        looks like plain HTTP.
      symptom: ERR_SSL_PROTOCOL_ERROR in browsers, "wrong version number" in curl
      fix: >-
        Use the backend's TLS port, or remove the annotation and add a tls entry. If the port does speak TLS, give it
        "appProtocol: https".
