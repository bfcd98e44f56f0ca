apiVersion: portcullis/v1
kind: Policy
metadata:
  name: basic-auth
spec:
  summary: Password authentication needs auth-type, auth-secret and a Secret with the key auth.
  symptom: 503 Service Temporarily Unavailable on every path
  kinds: [Ingress]
  imports: [annotations, meta, secrets, wording]
  let:
    nginxNames: annotations.names(object)
    nginxPrefix: annotations.prefix(object)
    intendedNames: annotations.intendedNames(object)
    authType: annotations.value(object, 'auth-type')
    secretName: annotations.value(object, 'auth-secret')
    secretType: annotations.value(object, 'auth-secret-type')
    id: meta.qualifiedName(request.namespace, secretName)
    secret: cluster.seen('secrets.byId', id)
  rules:
    - name: no-type
      action: warn
      when: "'auth-secret' in nginxNames && secretName != '' && !('auth-type' in intendedNames)"
      field: object.metadata.annotations[nginxPrefix + 'auth-type']
      value: basic
      message: auth-secret names ${secretName}, but without auth-type nobody is asked for a password.
      symptom: Everyone gets in without a password
      fix: 'Add the annotation "${nginxPrefix}auth-type: basic".'
    - name: no-secret
      action: warn
      let:
        lacksSecret: "'auth-secret' in nginxNames ? secretName == '' : !('auth-secret' in intendedNames)"
      when: >-
        'auth-type' in nginxNames && authType != '' && !('auth-type' in annotations.invalidNames(object)) && lacksSecret
      field: object.metadata.annotations[nginxPrefix + 'auth-secret']
      message: auth-type is ${authType}, but no auth-secret says where the passwords are.
      fix: >-
        Run: kubectl -n ${request.namespace} create secret generic passwords --from-file=auth=HTPASSWD_FILE, and add the
        annotation "${nginxPrefix}auth-secret: passwords". Or remove auth-type.
    - name: missing-key
      action: warn
      replaces: [basic-auth/secret-lacks-key]
      let:
        keysSeen: wording.keysTitle(secret[0].keys)
      when: >-
        'auth-secret' in nginxNames && 'auth-type' in nginxNames && secretType in ['', 'auth-file']
        && secret.size() > 0 && !('auth' in secret[0].keys)
      field: object.metadata.annotations[nginxPrefix + 'auth-secret']
      message: The controller reads the password file from the key "auth", but Secret ${id} has ${keysSeen}.
      symptom: 503 on every path; the controller logs "does not contain a key with value auth"
      fix: >-
        Delete the Secret, and run: kubectl -n ${secret[0].namespace} create secret generic ${secret[0].name}
        --from-file=auth=HTPASSWD_FILE. If each key is a user, add "${nginxPrefix}auth-secret-type: auth-map" instead.
    - name: file-read-as-map
      action: warn
      when: >-
        'auth-secret-type' in nginxNames && secretType == 'auth-map' && secret.size() > 0 && secret[0].keys == ['auth']
      field: object.metadata.annotations[nginxPrefix + 'auth-secret-type']
      value: auth-file
      message: With auth-map each key is a user, but the only key of Secret ${id} is "auth", as for a password file.
      symptom: 401 Authorization Required, whatever the password
      fix: Set it to "auth-file".
