apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-environment
spec:
  summary: The ingress-nginx controller looks up its own Pod as it starts.
  description: It needs the Pod's name and namespace in its environment, and a token for the API server.
  consequence: would not start
  kinds: [Workload]
  imports: [controllers, pods]
  for:
    controller: controllers.containers(object)
  let:
    container: controller.container
    env: container.?env.orValue([])
    sources: "{'POD_NAME': 'metadata.name', 'POD_NAMESPACE': 'metadata.namespace'}"
    defined: env.filter(e, has(e.valueFrom) || e.?value.orValue('') != '').map(e, e.name)
    missing: "['POD_NAME', 'POD_NAMESPACE'].filter(name, !(name in defined))"
    additions: "missing.map(name, {'name': name, 'valueFrom': {'fieldRef': {'fieldPath': sources[name]}}})"
    lacksIdentity: >-
      size(missing) > 0 && size(container.?envFrom.orValue([])) == 0
      && !(inVersions(controller.version, '..0.21.0') && !controller.flags['update-status'])
    certain: controller.published && (controller.flagsKnown || inVersions(controller.version, '0.22.0..'))
    mendedEnv: env.filter(e, !(e.name in missing)) + additions
    variables: missing.join(' or ')
    others: defined.filter(name, !(name in sources))
    hint: missing.map(name, nearest(name, others).optMap(other, ' It has ' + other + '.').orValue('')).join('')
    entries: >-
      missing.map(name, '{name: ' + name + ', valueFrom: {fieldRef: {fieldPath: ' + sources[name] + '}}}').join(' and ')
  when: controller.start == 'direct'
  rules:
    - name: missing-pod-identity
      action: deny
      when: lacksIdentity && certain
      field: container.env
      value: &identity-value ${mendedEnv}
      message: &identity-message env does not set ${variables}, by which the controller finds its own Pod.${hint}
      symptom: &identity-symptom >-
        CrashLoopBackOff, "unable to get POD information (missing POD_NAME or POD_NAMESPACE environment variable"
      fix: &identity-fix >-
        Add to env: ${entries}

    - name: probably-missing-pod-identity
      action: warn
      when: lacksIdentity && !certain
      field: container.env
      value: *identity-value
      message: *identity-message
      symptom: *identity-symptom
      fix: *identity-fix

    - name: wrong-pod-identity
      action: warn
      for:
        variable: env.filter(e, e.name in sources)
      let:
        source: variable.?valueFrom.?fieldRef.?fieldPath.orValue('')
        literal: variable.?value.orValue('')
        actual: "variable.name == 'POD_NAMESPACE' ? request.namespace : object.kind == 'Pod' ? request.name : ''"
        wrongSource: >-
          source in ['metadata.name', 'metadata.namespace', 'metadata.uid', 'spec.nodeName']
          && source != sources[variable.name]
        wrongLiteral: literal != '' && !literal.contains('$(') && literal != actual && object.kind != 'StatefulSet'
        found: >-
          wrongSource ? 'taken from ' + source : '"' + literal + '"'
        fieldPath: sources[variable.name]
      when: inVersions(controller.version, '0.42.0..') && (wrongSource || wrongLiteral)
      field: variable
      value: { name: '${variable.name}', valueFrom: { fieldRef: { fieldPath: '${fieldPath}' } } }
      message: ${variable.name} is ${found}, so the controller will look for a Pod that does not exist.
      symptom: 'CrashLoopBackOff, "Unexpected error obtaining ingress-nginx pod: unable to get POD information"'
      fix: >-
        Set it with valueFrom: {fieldRef: {fieldPath: ${fieldPath}}}

    - name: missing-labels
      action: deny
      let:
        absent: >-
          ['name', 'instance', 'component'].map(part, 'app.kubernetes.io/' + part)
            .filter(key, !(key in pods.labels(object)))
        labels: absent.join(', ')
      when: controller.published && controller.version == '0.42.0' && size(absent) > 0
      field: podMeta.labels
      message: Controller 0.42.0, alone among releases, insists on the pod labels ${labels}.
      symptom: CrashLoopBackOff, "label app.kubernetes.io/name is missing. Please do not remove"
      fix: Add those labels to the pod, or use controller 0.43.0 or later.

    # Another webhook may yet mount a token, so this is not certain.
    - name: no-token
      action: warn
      let:
        token: "'/run/secrets/kubernetes.io/serviceaccount/token'"
        mountsToken: "['/var' + token, token].exists(path, mountAt(podSpec, container, path).hasValue())"
        connectsOtherwise: controller.arguments.exists(a, a.name in ['kubeconfig', 'apiserver-host'])
      when: '!podSpec.?automountServiceAccountToken.orValue(true) && !mountsToken && !connectsOtherwise'
      field: podSpec.automountServiceAccountToken
      value: true
      message: >-
        automountServiceAccountToken is false and no other token is mounted, so the controller cannot read the cluster.
      symptom: CrashLoopBackOff, "Error while initiating a connection to the Kubernetes API server"
      fix: Set automountServiceAccountToken to true.
