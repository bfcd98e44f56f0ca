apiVersion: portcullis/v1
kind: Test
stateFiles: [cluster.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs }
  spec:
    ingressClassName: nginx
    rules:
      - host: wiki.docs.io
        http:
          paths: [{ path: /, pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } }]
cases:
  - name: a port by number
    expect: []
  - name: a port by name
    set: { 'spec.rules[0].http.paths[0].backend.service.port': { name: web } }
    expect: []
  - name: ingress-nginx also takes the targetPort
    set: { 'spec.rules[0].http.paths[0].backend.service.port.number': 3000 }
    expect: []
  - name: a misspelt Service, reported once for two paths
    set:
      spec.rules[0].http.paths:
        - { path: /a, pathType: Prefix, backend: { service: { name: wikki, port: { number: 80 } } } }
        - { path: /b, pathType: Prefix, backend: { service: { name: wikki, port: { number: 80 } } } }
    expect:
      [
        {
          rule: missing-service,
          field: 'spec.rules[0].http.paths[0].backend.service.name',
          message: Did you mean "wiki"?,
        },
      ]
  - name: a Service of another namespace, as the default backend
    set: { spec.defaultBackend: { service: { name: entrance, port: { number: 80 } } } }
    expect: [{ rule: missing-service, field: spec.defaultBackend.service.name, message: in namespace edge }]
  - name: the nodePort instead of the port
    set: { 'spec.rules[0].http.paths[0].backend.service.port.number': 31000 }
    setState: { Service/wiki: { spec.type: NodePort, 'spec.ports[0].nodePort': 31000 } }
    expect: [{ rule: missing-port, message: is its nodePort, value: 80 }]
  - name: a port name that the Service lacks
    set: { 'spec.rules[0].http.paths[0].backend.service.port': { name: webb } }
    expect: [{ rule: missing-port, message: Did you mean "web"? }]
  - name: an ExternalName Service needs no ports
    setState: { Service/wiki: { spec: { type: ExternalName, externalName: wiki.docs.net } } }
    expect: []
  - name: unless the controller forbids it
    setState:
      Service/wiki: { spec: { type: ExternalName, externalName: wiki.docs.net } }
      Deployment/controller: { 'spec.template.spec.containers[0].args[1]': '--disable-svc-external-name' }
    expect: [external-name-disabled]
  - name: a resource backend
    set: { 'spec.rules[0].http.paths[0].backend': { resource: { apiGroup: a.io, kind: Bucket, name: files } } }
    expect: []
  - name: an action of the AWS controller
    set: { 'spec.rules[0].http.paths[0].backend.service': { name: to-https, port: { name: use-annotation } } }
    expect: []
  - name: a redirect with a dummy backend
    set:
      {
        'spec.rules[0].http.paths[0].backend.service.name': none,
        metadata.annotations: { nginx.ingress.kubernetes.io/permanent-redirect: 'https://docs.io' },
      }
    expect: []
  - name: a challenge path, whose Service may not have been seen yet
    set:
      {
        'spec.rules[0].http.paths[0]':
          {
            path: /.well-known/acme-challenge/x,
            pathType: Exact,
            backend: { service: { name: cm-acme-http-solver-x, port: { number: 80 } } },
          },
      }
    expect: []
  - name: unknown Services
    unknown: [Service]
    expect: []
    skipped: [missing-service]
  - name: a UDP port
    setState: { Service/wiki: { 'spec.ports[0].protocol': UDP } }
    expect: [{ rule: missing-port, message: 80/UDP, fix: Give the Service a TCP port }]
  - name: the fix reaches a Service of another namespace
    set: { 'spec.rules[0].http.paths[0].backend.service.name': entrance }
    expect: [{ rule: missing-service, fix: --external-name entrance.edge.svc.cluster.local }]
  - name: a rewrite to a whole URL is a redirect, and needs no Service
    set:
      spec.rules[0].http.paths[0].backend.service.name: unused
      metadata.annotations: { nginx.ingress.kubernetes.io/rewrite-target: 'https://docs.example.org/$1' }
    expect: []
  - name: another controller does not go by the targetPort
    set: { spec.ingressClassName: traefik, 'spec.rules[0].http.paths[0].backend.service.port.number': 3000 }
    expect: [{ rule: missing-port, value: 80, message: 3000 is its targetPort }]
  - name: nor does Traefik in the place of ingress-nginx
    set: { 'spec.rules[0].http.paths[0].backend.service.port.number': 3000 }
    stateFiles: [cluster.state.yaml, traefik.state.yaml]
    setState: { Deployment/controller: null }
    expect: [missing-port]
  - name: HAProxy Ingress does
    set: { spec.ingressClassName: haproxy, 'spec.rules[0].http.paths[0].backend.service.port.number': 3000 }
    state:
      - apiVersion: networking.k8s.io/v1
        kind: IngressClass
        metadata: { name: haproxy }
        spec: { controller: haproxy-ingress.github.io/controller }
    expect: []
  - name: and a controller that is not known may
    set: { spec.ingressClassName: public, 'spec.rules[0].http.paths[0].backend.service.port.number': 3000 }
    expect: []
---
apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: v1
  kind: Service
  metadata: { name: wiki }
  spec: { ports: [{ name: web, port: 80 }] }
state:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: { name: wiki }
    spec:
      {
        rules:
          [
            {
              http:
                { paths: [{ path: /, pathType: Prefix, backend: { service: { name: wiki, port: { name: web } } } }] },
            },
          ],
      }
cases:
  - name: the port is there
    expect: []
    breaks: []
  - name: the port is renamed
    set: { 'spec.ports[0].name': http }
    expect: []
    breaks: [{ rule: missing-port, object: Ingress/wiki, message: has no TCP port web }]
  - name: no Ingress uses the Service
    set: { metadata.name: other, 'spec.ports[0].name': http }
    expect: []
    breaks: []
  - name: the Service is deleted
    operation: DELETE
    expect: []
    breaks: [{ rule: missing-service, object: Ingress/default/wiki }]
