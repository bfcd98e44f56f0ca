apiVersion: portcullis/v1
kind: Library
metadata:
  name: annotations
spec:
  deprecated: true
  summary: The annotations of an Ingress, as its controller reads them.
  imports: [annotation-names, annotations, hazards, meta, prefixes]
  let:
    standardPrefix: prefixes.standardPrefix
    trueWords: meta.trueWords
    vendorPrefixes: prefixes.vendorPrefixes
    googleAnnotations: prefixes.googleAnnotations
    externalAuthBreakers: hazards.externalAuthBreakers
    uncheckedSizes: hazards.uncheckedSizes
    dependentAnnotations: annotationNames.dependentAnnotations
    singleDirectives: annotationNames.singleDirectives
    symptomsWithout: annotationNames.symptomsWithout
    referringAnnotations: annotationNames.referringAnnotations
    annotations: meta.annotations(object)
    knownAnnotationNames: annotationNames.names
    annotationKeys: meta.annotationKeys(object)
    nginxPrefix: annotations.prefix(object)
    nginxNames: annotations.names(object)
    intendedNames: annotations.intendedNames(object)
    isCanary: annotations.isCanary(object)
    asksForPassthrough: annotations.asksForPassthrough(object)
    invalidNames: annotations.invalidNames(object)
    annotationsApply: hazards.annotationsApply(object)
    reloadBreakingNames: hazards.reloadBreakingNames(object)
    authBreakingNames: hazards.authBreakingNames(object)
    standardNames: prefixes.standardNames(object)
  functions:
    isTrue: { args: [text], return: meta.isTrue(text) }
    namesUnder: { args: [prefix], return: 'prefixes.namesUnder(object, prefix)' }
    nginxValue: { args: [name], return: 'annotations.value(object, name)' }
    standardValue: { args: [name], return: 'prefixes.standardValue(object, name)' }
    annotationName: { args: [key], return: meta.keyName(key) }
    annotationPrefix: { args: [key], return: meta.keyPrefix(key) }
    vendorOf: { args: [key], return: prefixes.vendorOf(key) }
    meantAnnotation: { args: [name], return: annotationNames.meant(name) }
    counterpart: { args: [name], return: annotationNames.counterpart(name) }
    misplacedName: { args: [key], return: annotationNames.misplacedName(key) }
    symptomWithout: { args: [name], return: annotationNames.symptomWithout(name) }
    restrictsSources: { args: [key], return: 'prefixes.restrictsSources(object, key)' }
