apiVersion: portcullis/v1
kind: Library
metadata:
  name: cert-manager-annotations
spec:
  deprecated: true
  summary: The annotations that cert-manager reads on an Ingress, and the values that they take.
  imports: [certificate-annotations]
  let:
    certManagerAnnotations: certificateAnnotations.certManagerAnnotations
    keyUsages: certificateAnnotations.keyUsages
  functions:
    isCertManagerLike: { args: [key], return: certificateAnnotations.isCertManagerLike(key) }
    certManagerValueWanted: { args: [key, text], return: 'certificateAnnotations.valueWanted(object, key, text)' }
