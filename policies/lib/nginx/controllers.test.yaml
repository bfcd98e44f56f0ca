apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: main, namespace: edge }
  spec:
    template:
      spec:
        containers:
          - name: controller
            image: registry.k8s.io/ingress-nginx/controller:v1.12.1
            args: [/nginx-ingress-controller, --ingress-class=edge]
cases:
  - name: the usual controller
    expression: >-
      containers(object).map(c, [c.start, c.version, c.flags['ingress-class']])
    value: [[direct, 1.12.1, edge]]
  - name: any image that runs the program
    set: { 'spec.template.spec.containers[0].image': corp.example/edge:7 }
    expression: >-
      containers(object).map(c, c.family)
    value: [other]
  - name: behind a shell, its flags are not known
    set: { 'spec.template.spec.containers[0].args': [sh, -c, exec /nginx-ingress-controller] }
    expression: >-
      containers(object).map(c, [c.start, c.flagsKnown])
    value: [[script, false]]
  - name: a container that only copies the program
    set: { 'spec.template.spec.containers[0].args': [cp, /nginx-ingress-controller, /out] }
    expression: >-
      containers(object)
    value: []
  - name: its title
    expression: >-
      title(summary(object, containers(object)[0]))
    value: controller edge/main (1.12.1)
