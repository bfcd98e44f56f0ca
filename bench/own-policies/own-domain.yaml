apiVersion: portcullis/v1
kind: Policy
metadata:
  name: own-domain
spec:
  kinds: [Ingress]
  imports: [ingress, nginx]
  for:
    path: ingress.paths(object)
  rules:
    - name: foreign-host
      action: deny
      when: nginx.serves(object) && path.host.endsWith('.invalid')
      field: path.entry.path
      message: ${path.host} is not ours.
