apiVersion: portcullis/v1
kind: Policy
metadata:
  name: issuer-credentials
spec:
  summary: A DNS-01 solver without credentials of its own needs cert-manager's, which an Issuer may not use by default.
  description: >-
    Ambient credentials are those of cert-manager's pod or node, such as an IAM role or a workload identity. By default
    a ClusterIssuer may use them and an Issuer may not. Quiet where cert-manager has a configuration file.
  symptom: >-
    The Challenge stays pending, with "empty credentials; perhaps you meant to enable ambient credentials?" or "ClientID
    was omitted without providing one of"
  kinds: [Issuer, ClusterIssuer]
  imports: [cert-manager]
  for:
    solver: object.?spec.acme.solvers.orValue([])
    provider: solver.?dns01.orValue({}).filter(name, name in certManager.dnsCredentialFields)
  let:
    settings: solver.dns01[provider]
    fields: certManager.dnsCredentialFields[provider]
    flag: certManager.ambientFlags[object.kind].name
    installed: cluster.seen('certManager.ambientCredentialKinds')
    allowed: >-
      installed.size() > 0 ? installed.exists(kinds, object.kind in kinds)
      : certManager.ambientFlags[object.kind].default || cluster.find('certManager.ambientCredentialKinds').size() > 0
    alternative: "object.kind == 'Issuer' ? 'Make this a ClusterIssuer, give' : 'Give'"
    credentials: fields[0]
  rules:
    - name: ambient-not-allowed
      action: warn
      when: "!fields.exists(name, settings[?name].orValue('') != '') && !allowed"
      field: solver.dns01[provider]
      message: >-
        This ${provider} solver has no credentials, and cert-manager lends its own to no ${object.kind} unless it runs
        with --${flag}=true.
      fix: >-
        ${alternative} the solver credentials in its field ${credentials}, or start cert-manager with --${flag}=true if
        all who can write this kind may use its cloud identity.
