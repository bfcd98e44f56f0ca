apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-ports
spec:
  summary: The ingress-nginx controller listens where its flags say, whatever ports the pod declares.
  kinds: [Workload]
  imports: [command-lines, controllers, flag-values]
  for:
    controller: controllers.containers(object)
  let:
    container: controller.container
    ports: container.?ports.orValue([])
  when: controller.flagsKnown
  rules:
    - name: web-port-closed
      action: warn
      for:
        port: ports.filter(p, p.?name.orValue('') in ['http', 'https'])
      let:
        listening: controller.flags[port.name + '-port']
      when: size(commandLines.portIn(listening)) > 0 && !(port.containerPort in controller.boundPorts)
      field: port.containerPort
      message: The port named ${port.name} is ${port.containerPort}, but the controller listens on ${listening}.
      symptom: Connection refused through the Service or the host port, although the pod is ready
      fix: Set containerPort to ${listening}, or pass --${port.name}-port=${port.containerPort}.

    - name: probe-port-closed
      action: warn
      let:
        healthPort: commandLines.portIn(commandLines.flagText(controller.arguments, 'healthz-port', '10254'))
        requests: >-
          [?container.?livenessProbe.httpGet, ?container.?readinessProbe.httpGet, ?container.?startupProbe.httpGet]
        probes: requests.filter(get, type(get.port) == int && !(get.port in controller.boundPorts) && !has(get.host))
        probedPort: probes[0].port
        listening: healthPort[0]
      when: size(healthPort) > 0 && size(probes) > 0 && size(podSpec.containers) == 1
      field: probes[0].port
      message: A probe asks port ${probedPort}, but the controller answers health checks on ${listening}.
      symptom: 'Never ready, or restarted, with "Liveness probe failed ... connect: connection refused"'
      fix: Set the port of each probe to ${listening}, or pass --healthz-port=${probedPort}.

    - name: port-used-twice
      action: warn
      let:
        bound: controller.boundPorts
        repeated: bound.filter(port, bound.indexOf(port) != bound.lastIndexOf(port))[0]
        claimants: >-
          flagValues.controllerPortFlags.filter(row, repeated in flagValues.portsOf(controller.arguments, row))
            .map(row, '--' + row.flag).distinct()
        flags: claimants.join(' and ')
        argument: controller.arguments.filter(a, '--' + a.name in claimants).last().value()
        colon: "argument.name == 'validating-webhook' ? ':' : ''"
        free: '[9443, 9444, 9445].filter(port, !(port in bound))[0]'
      when: size(bound.distinct()) < size(bound)
      field: container[argument.list][argument.index]
      message: ${flags} both take port ${repeated}, and only one can have it.
      symptom: '"port 8443 is already in use. Please check the flag" or "bind: address already in use"'
      fix: Write --${argument.name}=${colon}${free}, and change the containerPort that goes with it.
