apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-capabilities
spec:
  summary: The ingress-nginx controller needs NET_BIND_SERVICE, even on high ports.
  description: >-
    Its programs carry that capability as a file attribute, and Linux refuses to run such a file in a container that has
    dropped it. The chroot image needs SYS_CHROOT in the same way.
  consequence: would not start
  kinds: [Workload]
  imports: [command-lines, controllers, images]
  for:
    controller: controllers.containers(object)
  let:
    container: controller.container
    security: effectiveSecurity(podSpec, container)
    filesCarryCapability: >-
      inVersions(controller.version, controller.family == 'bitnami' ? ['0.32.0..'] : ['0.16.0..0.17.1', '0.20.0..'])
    required: "['NET_BIND_SERVICE'] + (controller.chroot ? ['SYS_CHROOT'] : [])"
    lacking: required.filter(name, name in security.droppedCapabilities)
    needed: container.?securityContext.capabilities.add.orValue([]) + lacking
    neededList: needed.join(', ')
    sysctls: podSpec.?securityContext.sysctls.orValue([]).filter(s, s.name == 'net.ipv4.ip_unprivileged_port_start')
    firstOpenPort: sysctls.map(s, commandLines.portIn(s.value)).flatten().first().orValue(1024)
    closedPorts: controller.boundPorts.filter(port, port < firstOpenPort)
    lowPorts: closedPorts.map(port, string(port)).join(' and ')
  when: controller.published || controller.untagged
  rules:
    - name: dropped
      action: deny
      let:
        capabilities: lacking.join(' and ')
      when: size(lacking) > 0 && filesCarryCapability
      doubt: ${images.rebuildDoubt(controller)}
      field: container.securityContext.capabilities.add
      value: ${needed}
      message: >-
        The container drops ${capabilities}, without which the programs of controller ${controller.version} cannot be
        executed, whatever ports they would use.
      symptom: >-
        CrashLoopBackOff, "exec /usr/bin/dumb-init: operation not permitted" or "/nginx-ingress-controller: Operation
        not permitted"
      fix: Set capabilities.add to [${neededList}].

    # Some runtimes open the low ports to everyone, so these two are not certain.
    - name: low-ports
      action: warn
      when: size(lacking) > 0 && !filesCarryCapability && size(closedPorts) > 0
      field: container.securityContext.capabilities.add
      value: ${needed}
      message: The container drops NET_BIND_SERVICE, which it needs to listen on ${lowPorts}.
      symptom: 'CrashLoopBackOff, "Port 80 is already in use. Please check the flag --http-port"'
      fix: Set capabilities.add to [${neededList}].

    - name: no-privilege-escalation
      action: warn
      let:
        user: forVersion(controller.version, images.controllerUsers).value().user
        asRoot: "has(security.runAsUser) ? security.runAsUser == 0 : user == 'root' && controller.family != 'bitnami'"
      when: >-
        !security.allowPrivilegeEscalation && inVersions(controller.version, '0.16.0..0.48.1')
        && !asRoot && size(lacking) == 0 && size(closedPorts) > 0
      field: container.securityContext.allowPrivilegeEscalation
      message: >-
        allowPrivilegeEscalation is false, but controller ${controller.version} has to gain NET_BIND_SERVICE as it
        starts in order to listen on ${lowPorts}.
      symptom: 'CrashLoopBackOff, "bind() to 0.0.0.0:80 failed (13: Permission denied)"'
      fix: Set allowPrivilegeEscalation to true, or use controller 0.49.0 or later.
