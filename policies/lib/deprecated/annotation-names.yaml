apiVersion: portcullis/v1
kind: Library
metadata:
  name: annotation-names
spec:
  deprecated: true
  summary: The annotations of ingress-nginx 0.9.0 to 1.15.1, as its parsers read them.
  imports: [annotation-names]
  let:
    knownAnnotations: annotationNames.knownAnnotations
    removedAnnotations: annotationNames.removedAnnotations
    annotationSynonyms: annotationNames.annotationSynonyms
