apiVersion: portcullis/v1
kind: Test
operation: DELETE
stateFiles: [../ingress/cluster.state.yaml]
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: controller, namespace: edge }
  spec: &controller
    template:
      spec:
        containers: [{ name: controller, image: 'registry.k8s.io/ingress-nginx/controller:v1.15.1' }]
state:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: { name: wiki, namespace: docs }
    spec: { ingressClassName: nginx }
cases:
  - name: the only controller
    expect: [{ rule: last-controller, message: serve Ingress docs/wiki. }]
  - name: its successor runs already
    state: [{ apiVersion: apps/v1, kind: Deployment, metadata: { name: next, namespace: edge }, spec: *controller }]
    expect: []
  - name: it serves nothing
    setState: { Ingress/wiki: { spec.ingressClassName: other } }
    expect: []
  - name: it was scaled to zero before
    set: { spec.replicas: 0 }
    expect: []
  - name: its namespace is being emptied
    user: system:serviceaccount:kube-system:namespace-controller
    expect: []
