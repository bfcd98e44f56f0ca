apiVersion: portcullis/v1
kind: Test
stateFiles: [../../gateway/traefik.state.yaml]
cases:
  - name: the ports of the entry points
    expression: entryPorts(all[0])
    value: [8000, 8443]
  - name: an option of a provider switches it on, unless it is switched off
    setState:
      Deployment/traefik:
        spec.template.spec.containers[0].args:
          [--providers.kubernetesIngress.ingressClass=a, --providers.kubernetescrd=false]
    expression: "['kubernetesingress', 'kubernetescrd', 'kubernetesingressnginx'].map(name, hasProvider(all[0], name))"
    value: [true, false, false]
  - name: variables count as options
    setState:
      Deployment/traefik:
        { 'spec.template.spec.containers[0].env': [{ name: TRAEFIK_ENTRYPOINTS_SSH_ADDRESS, value: ':2222' }] }
    expression: entryPorts(all[0])
    value: [8000, 8443, 2222]
