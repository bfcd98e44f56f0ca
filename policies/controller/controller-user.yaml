apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-user
spec:
  summary: The ingress-nginx controller must run as the user that owns its files.
  description: >-
    That is UID 33 from 0.16.0 to 0.26.2 and 101 since, so a manifest and an image of different ages do not mix.
    Bitnami's image and tags that name no version are not judged. A private image or a vendor's rebuild may have a user
    of its own, so the clear sign there is a mix-up of those two: 33 where its version needs 101, or the reverse.
    OpenShift supplies a UID that is left out.
  consequence: would not start
  kinds: [Workload]
  imports: [controllers, images, platforms]
  for:
    controller: controllers.containers(object)
  let:
    container: controller.container
    judged: images.hasUpstreamFiles(controller)
    security: effectiveSecurity(podSpec, container)
    owner: forVersion(controller.version, images.controllerUsers).value()
    setOnContainer: container.?securityContext.runAsUser.hasValue()
    uidField: 'setOnContainer ? container.securityContext.runAsUser : podSpec.securityContext.runAsUser'
    # Anyone may write to /tmp.
    lockedOut: images.pathsWrittenInImage(object, controller).exists(path, path != '/tmp')
    asRoot: security.?runAsUser == optional.of(0)
    rootStandsIn: judged && asRoot && !security.runAsNonRoot && owner.uid != 0 && lockedOut
    rootLacks: "['DAC_OVERRIDE', 'CHOWN', 'SETUID', 'SETGID'].filter(name, name in security.droppedCapabilities)"
    # It runs as 33 where its version needs 101, or the reverse.
    mixesUpUids: security.?runAsUser.orValue(0) in [33, 101] && security.runAsUser != owner.uid
    lacksUid: security.runAsNonRoot && !has(security.runAsUser) && !platforms.onOpenShift(object)
    rootLacksList: rootLacks.join(', ')
    # The pod's UID is also that of its other containers.
    affectsNoOther: setOnContainer || size(podSpec.containers + podSpec.?initContainers.orValue([])) == 1
    safeUid: 'affectsNoOther && (owner.uid != 0 || !security.runAsNonRoot) ? optional.of(owner.uid) : optional.none()'
    remedy: >-
      owner.uid != 0
      ? 'Set runAsUser to ' + string(owner.uid) + (setOnContainer ? '.' : " in the container's securityContext.")
      : 'Remove runAsUser and runAsNonRoot, or use a newer image.'
  rules:
    - name: wrong-uid
      action: deny
      when: judged && has(security.runAsUser) && !(security.runAsUser in [0, owner.uid]) && lockedOut
      doubt: "${mixesUpUids ? '' : images.rebuildDoubt(controller)}"
      field: uidField
      value: ${safeUid}
      message: ${controller.title} keeps its files under UID ${owner.uid}, but runs as ${security.runAsUser} here.
      symptom: >-
        CrashLoopBackOff, "unexpected error storing fake SSL Cert: could not create PEM certificate file
        /etc/ingress-controller/ssl/default-fake-certificate.pem: ... permission denied" (before 0.24.0, "Error
        generating self-signed certificate")
      fix: ${remedy}

    # Many registries flatten a mirrored path, so the name does not prove whose build it is.
    - name: probably-wrong-uid
      action: warn
      when: >-
        controller.family == 'other' && controller.version != '' && controller.taggedLikeUpstream
        && owner.uid != 0 && mixesUpUids && lockedOut
      field: uidField
      message: >-
        If this image is a copy of controller ${controller.version}, it keeps its files under UID ${owner.uid}, but runs
        as ${security.runAsUser} here.
      symptom: 'CrashLoopBackOff, "could not create PEM certificate file ... permission denied"'
      fix: ${remedy}

    - name: root-without-capabilities
      action: deny
      when: rootStandsIn && 'DAC_OVERRIDE' in rootLacks
      doubt: >-
        ${controller.start == 'script' ? 'That holds unless its script changes user.' : images.rebuildDoubt(controller)}
      field: uidField
      value: ${safeUid}
      message: >-
        ${controller.title} keeps its files under UID ${owner.uid}, but runs as 0 here, and root cannot stand in for
        that user without ${rootLacksList}.
      symptom: 'CrashLoopBackOff, "could not create PEM certificate file ... permission denied"'
      fix: ${remedy}

    # A template of one's own may keep nginx's workers as root, so this is not certain.
    - name: root-cannot-start-workers
      action: warn
      when: rootStandsIn && size(rootLacks) > 0 && !('DAC_OVERRIDE' in rootLacks)
      field: uidField
      value: ${safeUid}
      message: >-
        runAsUser is 0, so nginx has to hand its workers to UID ${owner.uid}, and cannot without ${rootLacksList}.
      symptom: >-
        Never ready, and nginx logs that chown, setgid or setuid "failed (1: Operation not permitted)"
      fix: ${remedy}

    - name: root-forbidden
      action: deny
      when: judged && asRoot && security.runAsNonRoot
      field: uidField
      value: ${safeUid}
      message: runAsUser is 0, which runAsNonRoot forbids. ${controller.title} keeps its files under UID ${owner.uid}.
      symptom: CreateContainerConfigError, "container's runAsUser breaks non-root policy"
      fix: ${remedy}

    - name: non-root-without-uid
      action: deny
      let:
        nonRootUid: >-
          owner.uid == 0 ? optional.none() : optional.of(owner.uid)
      when: judged && lacksUid
      doubt: ${images.rebuildDoubt(controller)}
      field: container.securityContext.runAsUser
      value: ${nonRootUid}
      message: >-
        runAsNonRoot is set without runAsUser. The image of controller ${controller.version} names its user
        "${owner.user}", and the kubelet accepts only a UID other than 0.
      symptom: >-
        CreateContainerConfigError, "container has runAsNonRoot and image has non-numeric user (www-data), cannot verify
        user is non-root" or "container has runAsNonRoot and image will run as root"
      fix: ${remedy}

    # No release names its user by number, so this needs no version.
    - name: probably-non-root-without-uid
      action: warn
      when: controller.untagged && lacksUid
      field: container.securityContext.runAsUser
      message: runAsNonRoot is set without runAsUser, and the controller's image does not give its user as a UID.
      symptom: CreateContainerConfigError, "container has runAsNonRoot and image has non-numeric user (www-data)"
      fix: Set runAsUser to 101, or to 33 before release 0.27.0.
