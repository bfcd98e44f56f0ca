apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-read-only-root
spec:
  summary: The ingress-nginx controller writes certificates and nginx.conf into its own file system.
  description: >-
    A read-only root works only with a writable volume over each such path. /etc/nginx also holds the template and the
    Lua code, so a volume there must be filled before the controller starts.
  consequence: would not start
  kinds: [Workload]
  imports: [controllers, images]
  for:
    controller: controllers.containers(object)
  let:
    container: controller.container
    readOnly: effectiveSecurity(podSpec, container).readOnlyRootFilesystem
    unwritable: images.pathsWrittenInImage(object, controller)
  when: images.hasUpstreamFiles(controller)
  rules:
    - name: nowhere-to-write
      action: deny
      let:
        paths: unwritable.join(', ')
      when: readOnly && size(unwritable) > 0
      doubt: ${images.rebuildDoubt(controller)}
      field: container.securityContext.readOnlyRootFilesystem
      value: false
      message: >-
        readOnlyRootFilesystem is true, but controller ${controller.version} writes to ${paths} as it starts, and no
        writable volume is mounted there.
      symptom: 'CrashLoopBackOff, "could not create PEM certificate file ... read-only file system"'
      fix: >-
        Set readOnlyRootFilesystem to false. Or mount emptyDir volumes at /etc/ingress-controller/ssl,
        /etc/ingress-controller/auth, /etc/ingress-controller/telemetry, /etc/nginx, /tmp and /tmp/nginx, and copy the
        image's /etc/nginx into its volume in an init container.

    - name: no-basic-auth
      action: warn
      when: readOnly && size(unwritable) == 0 && !images.onWritableVolume(object, controller, images.controllerAuthPath)
      field: container.volumeMounts
      message: >-
        The root file system is read-only and no volume covers ${images.controllerAuthPath}, where password files are
        written.
      symptom: >-
        503 for Ingresses with basic authentication, "unexpected error creating password file ... read-only file system"
      fix: Mount an emptyDir volume at ${images.controllerAuthPath}.

    - name: empty-etc-nginx
      action: warn
      let:
        found: mountAt(podSpec, container, '/etc/nginx/lua')
        mount: found.value()
        others: (podSpec.containers + podSpec.?initContainers.orValue([])).filter(c, c != container)
        isShared: others.exists(c, c.?volumeMounts.orValue([]).exists(m, m.name == mount.volume))
      when: controller.start == 'direct' && found.hasValue() && mount.source == 'emptyDir' && !isShared
      field: container.volumeMounts[mount.index]
      message: >-
        The empty volume ${mount.volume} at ${mount.mountPath} hides nginx's template and Lua code, and no other
        container fills it.
      symptom: 'CrashLoopBackOff, "Invalid NGINX configuration template ... no such file or directory"'
      fix: >-
        Add an init container of the same image that mounts ${mount.volume} at /seed and runs
        cp -R ${mount.mountPath}/. /seed/
