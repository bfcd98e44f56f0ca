apiVersion: portcullis/v1
kind: Policy
metadata:
  name: tls-offload
spec:
  summary: Where TLS ends at the load balancer, the controller gets plain HTTP and must be told what the client used.
  description: >-
    The certificate annotations of AWS, DigitalOcean, Hetzner and Oracle Cloud are known. A redirect is judged behind
    any balancer, by port 443 of the controller's Service leading to its HTTP port.
  imports: [annotations, certificates, entrances, ingress, meta, nginx, services]
  rules:
    - name: plain-to-https-port
      action: warn
      kinds: [Service]
      for:
        port: "services.typeOf(object) == 'LoadBalancer' ? object.spec.?ports.orValue([]) : []"
      let:
        key: entrances.tlsEndedBy(object, port)
        fronted: entrances.frontedControllers(object)
        reachesTls: >-
          fronted.size() > 0 ? fronted.all(c, entrances.leadsTo(port, c, 'https'))
          : entrances.frontsController(object) && services.targetOf(port) in ['https', 443]
      when: key != '' && reachesTls
      field: port.targetPort
      message: >-
        With ${key} the load balancer ends TLS on port ${port.port}, and sends plain HTTP on to the controller's HTTPS
        port.
      symptom: 400 "The plain HTTP request was sent to HTTPS port"
      fix: Set targetPort to http (chart value controller.service.targetPorts.https).

    - name: redirect-loop
      action: warn
      kinds: [Ingress]
      let:
        controller: nginx.controller(object)
        nginxPrefix: annotations.prefix(object)
        doors: entrances.offloadingEntrances(controller)
        entrance: doors[0]
        isForced: meta.isTrue(annotations.switchOf(object, 'force-ssl-redirect').orValue('false'))
        followsTls: >-
          ingress.namedHosts(object).size() > 0 && ingress.tlsEntries(object).size() > 0
          && meta.isTrue(annotations.switchOf(object, 'ssl-redirect').orValue('true'))
        cause: "isForced ? 'force-ssl-redirect' : 'The tls entry'"
        setting: >-
          entrances.addsNoHeaders(entrance) ? 'Switch the PROXY protocol on at the balancer, and set use-proxy-protocol'
          : 'Set use-forwarded-headers'
        switch: "isForced ? 'force-ssl-redirect' : 'ssl-redirect'"
        redirects: (isForced || followsTls) && !annotations.isCanary(object) && !certificates.isSolver(object)
        learnsScheme: doors.exists(service, entrances.learnsScheme(controller, service))
      when: nginx.isInSight(object) && doors.size() > 0 && redirects && !learnsScheme
      field: >-
        isForced ? object.metadata.annotations[nginxPrefix + 'force-ssl-redirect'] : object.spec.tls
      message: >-
        ${cause} makes nginx redirect HTTP to HTTPS, but Service ${entrance.namespace}/${entrance.name} brings HTTPS in
        as plain HTTP and nothing tells nginx so. Every request is redirected again.
      symptom: ERR_TOO_MANY_REDIRECTS, an endless 308 Permanent Redirect
      fix: >-
        ${setting}: "true" in the controller's ConfigMap. Or redirect at the balancer, and set ${nginxPrefix}${switch}:
        "false".
