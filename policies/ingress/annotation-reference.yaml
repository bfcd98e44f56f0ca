apiVersion: portcullis/v1
kind: Policy
metadata:
  name: annotation-reference
spec:
  summary: The Secret, ConfigMap or Service that an annotation names must exist where the controller may read it.
  symptom: >-
    503 Service Temporarily Unavailable on every path, or 403 with auth-tls-secret; the controller logs "error reading
    Ingress annotation"
  kinds: [Ingress]
  # prettier-ignore
  imports:
    [annotation-names, annotations, config, config-maps, meta, nginx, releases, secret-sources, secrets, services,
     wording]
  for:
    annotation: annotations.names(object).filter(name, name in annotationNames.referringAnnotations)
  let:
    controller: nginx.controller(object)
    nginxTitle: nginx.title(object)
    key: annotations.prefix(object) + annotation
    annotationField: object.metadata.annotations[key]
    written: annotations.value(object, annotation)
    reference: annotationNames.referringAnnotations[annotation]
    id: meta.qualifiedName(request.namespace, written)
    unqualified: has(reference.needsNamespace) && !written.contains('/')
    crossSetting: config.setting(controller, 'allow-cross-namespace-resources')
    staysInNamespace: >-
      crossSetting == '' ? inVersions(controller.version, '1.12.0..')
      : !meta.isTrue(crossSetting) && releases.within(controller, '1.9.0..')
    outOfReach: has(reference.ownNamespace) && meta.keyPrefix(id) != request.namespace && staysInNamespace
    usable: '!unqualified && !outOfReach'
    secret: cluster.seen('secrets.byId', id)
    hasCompanion: '!has(reference.onlyWith) || reference.onlyWith in annotations.names(object)'
  when: >-
    written != '' && !(annotation in annotations.invalidNames(object)) && hasCompanion
    && annotationNames.isReadBy(controller, annotation)
  rules:
    - name: needs-namespace
      action: warn
      when: unqualified
      field: annotationField
      value: ${id}
      message: ${annotation} is "${written}", but must be NAMESPACE/NAME, even within one namespace.
      symptom: Every path fails; the controller logs "invalid format (namespace/name) found in"
      fix: Set it to "${id}".
    - name: other-namespace
      action: warn
      let:
        copy: request.namespace + '/' + meta.keyName(id)
      when: outOfReach
      field: annotationField
      message: ${annotation} names ${id}, but ${nginxTitle} reads it only from the namespace of the Ingress.
      symptom: >-
        Every path fails; the controller logs "cross namespace usage of secrets is not allowed" or "cross namespace
        secrets are not supported"
      fix: Copy the ${reference.kind} to namespace ${request.namespace}, and set this to "${copy}".
    - name: missing-secret
      action: warn
      let:
        hint: secrets.hint(id)
        advice: secrets.advice(id)
        secretNamespace: meta.keyPrefix(id)
        secretName: meta.keyName(id)
        secretKey: >-
          annotation == 'auth-secret' ? 'auth' : 'ca.crt'
      when: reference.kind == 'Secret' && usable && secretSources.isMissing(id)
      field: annotationField
      message: ${annotation} names Secret ${id}, which does not exist.${hint}
      fix: >-
        ${advice}: kubectl -n ${secretNamespace} create secret generic ${secretName}
        --from-file=${secretKey}=FILE
    - name: missing-ca
      action: warn
      let:
        keysSeen: wording.keysTitle(secret[0].keys)
      when: annotation == 'auth-tls-secret' && usable && secret.size() > 0 && !('ca.crt' in secret[0].keys)
      field: annotationField
      message: Client certificates are checked against the key ca.crt, but Secret ${id} has ${keysSeen}.
      symptom: Client certificates are never asked for, or every request gets 403
      fix: >-
        Run: kubectl -n ${request.namespace} create secret generic client-ca --from-file=ca.crt=FILE, and set this to
        "${request.namespace}/client-ca".
    - name: missing-config-map
      action: warn
      let:
        mapNamespace: meta.keyPrefix(id)
        mapName: meta.keyName(id)
      when: >-
        reference.kind == 'ConfigMap' && usable && cluster.find('configMaps.byId', id, meta.keyPrefix(id)).size() == 0
      field: annotationField
      message: ${annotation} names ConfigMap ${id}, which does not exist.
      fix: 'Correct the name, or run: kubectl -n ${mapNamespace} create configmap ${mapName} --from-literal=KEY=VALUE'
    - name: missing-service
      action: warn
      let:
        hint: services.hint(request.namespace, written)
        advice: >-
          wording.likeliestName(written, cluster.seen('services.byNamespace', request.namespace))
            .optMap(other, 'Set it to "' + other + '"').orValue('Remove the annotation')
      when: reference.kind == 'Service' && cluster.find('services.byId', id, request.namespace).size() == 0
      field: annotationField
      message: ${annotation} names Service ${id}, which does not exist, so it is ignored.${hint}
      symptom: Errors are answered by the controller's own default backend
      fix: ${advice}, or create Service ${id}.
