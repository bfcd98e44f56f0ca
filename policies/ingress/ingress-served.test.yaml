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
  - name: a served class
    expect: []
  - name: a misspelt class
    set: { spec.ingressClassName: ngnix }
    expect:
      [
        {
          rule: unserved-class,
          field: spec.ingressClassName,
          message: no IngressClass of that name,
          fix: Use class "nginx",
        },
      ]
  - name: an IngressClass for a controller class that nothing runs
    setState:
      { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': '--controller-class=k8s.io/other' } }
    expect: [{ rule: unserved-class, message: --controller-class is k8s.io/other }]
  - name: a class matched by name
    setState:
      IngressClass/nginx: { spec.controller: a.io/ingress-nginx }
      Deployment/controller: { 'spec.template.spec.containers[0].args[1]': '--ingress-class-by-name' }
    expect: []
  - name: a leftover IngressClass of F5's controller
    setState: { IngressClass/nginx: { spec.controller: nginx.org/ingress-controller } }
    expect: [unserved-class]
  - name: the annotation is compared with the flag, not with IngressClasses
    set: { spec.ingressClassName: null, metadata.annotations: { kubernetes.io/ingress.class: nginx } }
    setState: { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': '--ingress-class=outer' } }
    expect: [{ rule: unserved-class, fix: 'Replace the annotation with "ingressClassName: nginx"' }]
  - name: the annotation needs no IngressClass
    set: { spec.ingressClassName: null, metadata.annotations: { kubernetes.io/ingress.class: nginx } }
    setState: { IngressClass/nginx: null }
    expect: []
  - name: a cloud's class
    set: { spec.ingressClassName: null, metadata.annotations: { kubernetes.io/ingress.class: gce } }
    expect: []
  - name: a class for Traefik, which does not run here
    set: { spec.ingressClassName: null, metadata.annotations: { kubernetes.io/ingress.class: traefik } }
    expect: [unserved-class]
  - name: Traefik may answer to any annotation
    set: { spec.ingressClassName: null, metadata.annotations: { kubernetes.io/ingress.class: outer } }
    state:
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: { name: proxy }
        spec: { template: { spec: { containers: [{ name: proxy, image: 'traefik:v3' }] } } }
    expect: []
  - name: the IngressClass of a controller that is out of sight
    setState: { Deployment/controller: null }
    expect: []
  - name: another namespace is watched
    setState: { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': '--watch-namespace=blog' } }
    expect: [{ rule: unserved-class, message: does not watch namespace docs }]
  - name: the namespace lacks the label that is watched
    state: [{ apiVersion: v1, kind: Namespace, metadata: { name: docs } }]
    setState:
      { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': '--watch-namespace-selector=edge=yes' } }
    expect: [unserved-class]
  - name: the namespace has it
    state: [{ apiVersion: v1, kind: Namespace, metadata: { name: docs, labels: { edge: 'yes' } } }]
    setState:
      { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': '--watch-namespace-selector=edge=yes' } }
    expect: []
  - name: the controller is scaled to zero
    setState: { Deployment/controller: { spec.replicas: 0 } }
    expect: [{ rule: unserved-class, message: scaled to zero }]
  - name: 0.30 does not read the field, but takes what has no annotation
    setState:
      {
        Deployment/controller:
          { 'spec.template.spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v0.30.0' },
      }
    expect: []
  - name: an empty annotation
    set: { spec.ingressClassName: null, metadata.annotations: { kubernetes.io/ingress.class: '' } }
    expect: [empty-class]
  - name: a default backend where catch-alls are off
    set: { spec.defaultBackend: { service: { name: wiki, port: { number: 80 } } } }
    setState: { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': '--disable-catch-all' } }
    expect: [catch-all-disabled]
  - name: a controller that may not list IngressClasses goes by the annotation
    set: { metadata.annotations: { kubernetes.io/ingress.class: nginx } }
    setState: { IngressClass/nginx: null }
    expect: []
  - name: a class for a second installation that is not there
    setState: { IngressClass/nginx: { metadata.name: inner, spec.controller: k8s.io/inner } }
    set: { spec.ingressClassName: inner }
    expect: [{ rule: unserved-class, message: asks for k8s.io/inner }]
  - name: an annotation that names the IngressClass of a second installation
    set: { spec.ingressClassName: null, metadata.annotations: { kubernetes.io/ingress.class: inner } }
    state:
      - {
          apiVersion: networking.k8s.io/v1,
          kind: IngressClass,
          metadata: { name: inner },
          spec: { controller: a.io/inner },
        }
    setState: { Deployment/controller: { 'spec.template.spec.containers[0].args[1]': --controller-class=a.io/inner } }
    expect: [{ rule: unserved-class, fix: 'ingressClassName: inner' }]
  - name: or one of ingress-nginx, beside another controller
    set: { spec.ingressClassName: null, metadata.annotations: { kubernetes.io/ingress.class: public } }
    stateFiles: [cluster.state.yaml, traefik.state.yaml]
    state:
      - apiVersion: networking.k8s.io/v1
        kind: IngressClass
        metadata: { name: public }
        spec: { controller: k8s.io/ingress-nginx }
    expect: [{ rule: unserved-class, fix: 'ingressClassName: public' }]
  - name: Traefik has taken the class over from a controller that is scaled to zero
    stateFiles: [cluster.state.yaml, traefik.state.yaml]
    setState: { Deployment/controller: { spec.replicas: 0 } }
    expect: []
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [cluster.state.yaml]
origin: stored
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs, creationTimestamp: '2025-01-01T00:00:00Z' }
  spec: { ingressClassName: nginx }
  status: { loadBalancer: { ingress: [{ ip: 192.0.2.1 }] } }
cases:
  - name: an address that is left from before the class was deleted
    setState: { IngressClass/nginx: null }
    expect: [unserved-class]
  - name: or from before the controller was scaled to zero
    setState: { Deployment/controller: { spec.replicas: 0 } }
    expect: [{ rule: unserved-class, message: scaled to zero }]
  - name: an address from a controller that needs no IngressClass
    set: { spec.ingressClassName: cilium }
    expect: []
  - name: an address where no ingress-nginx is in sight
    setState: { IngressClass/nginx: null, Deployment/controller: null }
    expect: []
