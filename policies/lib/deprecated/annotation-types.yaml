apiVersion: portcullis/v1
kind: Library
metadata:
  name: annotation-types
spec:
  deprecated: true
  summary: The values that each type of ingress-nginx annotation takes, and what a bad one does.
  imports: [annotation-names, annotation-values]
  let:
    annotationTypes: annotationValues.annotationTypes
    annotationShapes: annotationValues.annotationShapes
    invalidValueEffects: annotationValues.invalidValueEffects
    invalidValueSymptoms: annotationValues.invalidValueSymptoms
  functions:
    fitsAnnotationType: { args: [typeName, written], return: 'annotationValues.fitsType(typeName, written)' }
    isAddressOrBlock: { args: [text], return: annotationValues.isAddressOrBlock(text) }
    annotationTypeWants: { args: [typeName], return: annotationValues.wants(typeName) }
    isUnreadableSize: { args: [name, written], return: 'annotationNames.isUnreadableSize(name, written)' }
