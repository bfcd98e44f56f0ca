apiVersion: portcullis/v1
kind: Library
metadata:
  name: annotation-repairs
spec:
  deprecated: true
  summary: What an invalid annotation value was plainly meant to be.
  imports: [annotation-repairs]
  let:
    switchWords: annotationRepairs.switchWords
    secondsPerUnit: annotationRepairs.secondsPerUnit
  functions:
    valueAdvice: { args: [name, written], return: 'annotationRepairs.advice(name, written)' }
    mendedAnnotationValue: { args: [name, written], return: 'annotationRepairs.mended(name, written)' }
