apiVersion: portcullis/v1
kind: Policy
metadata:
  name: issuer-secret
spec:
  summary: An Issuer reads Secrets from its own namespace, and a ClusterIssuer from cert-manager's.
  description: >-
    That is the namespace in --cluster-resource-namespace. The ACME account key is left out, since cert-manager creates
    it.
  symptom: >-
    The issuer is not Ready, or the Challenge stays pending, with 'secret "..." not found' or "Error getting keypair for
    CA issuer"
  imports: [certificates, issuer-secrets, meta, secret-sources, secrets, wording]
  let:
    ownName: meta.name(object)
    homes: "object.kind == 'Issuer' ? [request.namespace] : issuerSecrets.clusterIssuerNamespaces"
    home: homes[0]
  rules:
    - name: missing
      action: warn
      kinds: [Issuer, ClusterIssuer]
      for:
        use: issuerSecrets.uses(object)
      let:
        writer: cluster.seen('certificates.bySecretName', use.name).first()
        hint: >-
          writer.optMap(c, ' Certificate ' + c.name + ' writes it in namespace ' + c.namespace + '.')
            .orValue(secrets.hint(home + '/' + use.name))
        creation: >-
          use.field == 'secretName' ? 'tls ' + use.name + ' -n ' + home + ' --cert=tls.crt --key=tls.key'
          : 'generic ' + use.name + ' -n ' + home + ' --from-file=' + use.keys[?0].orValue('KEY') + '=FILE'
        advice: >-
          writer.hasValue() ? 'Move that Certificate to namespace ' + home + '.'
          : 'Correct the name, or run: kubectl create secret ' + creation
      when: homes.all(ns, secretSources.isMissing(ns + '/' + use.name))
      field: use.holder[use.field]
      message: This ${object.kind} reads Secret ${use.name} from namespace ${home}, where there is none.${hint}
      fix: ${advice}

    - name: missing-key
      action: warn
      kinds: [Issuer, ClusterIssuer]
      for:
        use: issuerSecrets.uses(object)
        secret: cluster.seen('secrets.byId', home + '/' + use.name)
      let:
        absent: use.keys.filter(key, !(key in secret.keys))
        key: absent[0]
        keysSeen: wording.keysTitle(secret.keys)
        orRename: >-
          use.field != 'name' || secret.keys.size() == 0 ? ''
          : ', or write "key: ' + nearest(key, secret.keys).orValue(secret.keys[0]) + '" here'
      when: absent.size() > 0 && cluster.seen('certificates.bySecret', home + '/' + use.name).size() == 0
      field: "use.field == 'name' ? use.holder.key : use.holder.secretName"
      message: Secret ${home}/${use.name} has no key ${key}; it has ${keysSeen}.
      symptom: The issuer is not Ready, or the Challenge stays pending, with "specified key" and "not found in secret"
      fix: Add the key ${key} to the Secret${orRename}.

    - name: wrong-namespace
      action: warn
      mirroredBy: [issuer-secret/missing]
      kinds: [Secret]
      let:
        readers: cluster.seen('issuerSecrets.clusterIssuersBySecret', ownName)
        reader: readers[0]
      when: >-
        readers.size() > 0 && !(request.namespace in homes)
        && homes.all(ns, secretSources.isMissing(ns + '/' + ownName))
      field: object.metadata.namespace
      message: >-
        ClusterIssuer ${reader} waits for a Secret ${ownName}, but reads it from namespace ${home}, not from
        ${request.namespace}.
      fix: 'If this Secret is meant for it, write "namespace: ${home}".'
